"""The hybrid DNN-FEM scheme (4.9)-(4.10), and Berg and Nystrom's, which has neither box nor penalty."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from skfem.models import mass

from refschemes.fem.identification import ObservedState, check_box
from refschemes.fem.tikhonov import diffusion
from refschemes.fields import integer, real, require
from refschemes.neural.backend import Tensor
from refschemes.neural.loss import Coupled, Loss
from refschemes.neural.network import cut_off
from refschemes.neural.problem import NetworkProblem
from refschemes.neural.quadrature import cell_means
from refschemes.neural.solution import NetworkCoefficient, SmoothCoefficient, solution_of, values_after_training
from refschemes.neural.start import Workbench
from refschemes.neural.trainer import train
from refschemes.solvers.elements import Operator, lagrange_elements
from refschemes.solvers.factors import root

MOST_NODES = 2_000_000


@dataclass(frozen=True, eq=False)
class BergNystromProblem(NetworkProblem, ObservedState):
    """Minimise |u(a) - z|^2 / 2 over networks a, with neither box nor penalty.

    u(a) is piecewise linear and 0 at the boundary nodes, and Q_h(a grad u . grad v) = (f, v) for every such v
    (4.10). Q_h is the vertex rule on cells that are subdivided n times; f and z are piecewise linear.
    """

    start: float = real("the constant coefficient to start near")
    subdivisions: int = integer("n: each cell is split into 2^(d n) parts")

    def __post_init__(self) -> None:
        super().__post_init__()
        require(self.start > 0, f"`start` must be positive, not {self.start}")
        most = np.log2(MOST_NODES / len(self.cells)) // self.points.shape[1]
        require(0 <= self.subdivisions <= most, f"`subdivisions` must be 0 to {most:.0f} on this mesh")


@dataclass(frozen=True, eq=False)
class HybridProblem(BergNystromProblem):
    """Minimise |u(P a) - z|^2 / 2 + gamma Q_h(|grad a|^2) / 2 over networks a (4.9), where P cuts off at the box.

    The state u, the rule Q_h, f and z are those of `berg_nystrom`.
    """

    gamma: float = real("the weight of the penalty")
    lower: float = real("the lower bound of the box")
    upper: float = real("its upper bound")

    def __post_init__(self) -> None:
        super().__post_init__()
        check_box(self.lower, self.upper, self.start)


def hybrid_loss(
    problem: BergNystromProblem, bench: Workbench, gamma: float = 0, lower: float = -np.inf, upper: float = np.inf
) -> Loss:
    V, A = lagrange_elements(problem.points, problem.cells, 1, 0)
    model, M = Operator(diffusion, V, problem.boundary, A), mass.assemble(V)
    load, norm = model.restrict(M @ problem.source), root(M / 2)
    nodes, means = cell_means(problem.points, problem.cells, problem.subdivisions)
    X, w = bench.tensor(nodes), bench.root(gamma / 2 * V.dx.sum(axis=1) @ means)
    a_theta, interior_norm = bench.network(nodes, problem.hidden, value=problem.start), norm[:, model.free]

    def residuals() -> Iterator[Tensor | Coupled]:
        a = a_theta(X, order=1 if gamma else 0)
        admissible = cut_off(a, lower, upper).value
        solve = model.solver(means @ admissible.numpy(force=True))  # (4.10)
        u = solve(load)
        misfit = norm @ (model.extend(u) - problem.data)
        yield Coupled(
            misfit, [admissible], lambda da: interior_norm @ solve(model.coupling(-u) @ means @ da, refined=False)
        )
        if gamma:
            yield w[:, None] * a.gradient

    return Loss(residuals, a_theta)


def hybrid_fem(problem: HybridProblem, device: str = "cpu") -> SmoothCoefficient:
    bench = Workbench(problem.seed, device)
    loss = hybrid_loss(problem, bench, problem.gamma, problem.lower, problem.upper)
    training = train(loss, problem.target)
    a = loss.networks[0](bench.tensor(problem.validation_points), order=1)
    return solution_of(training, SmoothCoefficient, a.value, a.gradient)


def berg_nystrom(problem: BergNystromProblem, device: str = "cpu") -> NetworkCoefficient:
    return values_after_training(hybrid_loss, problem, NetworkCoefficient, device)
