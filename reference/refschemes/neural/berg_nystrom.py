"""Berg and Nystrom's scheme: a network for the coefficient, and finite elements for the state."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from skfem.models import mass

from refschemes.fem.identification import ObservedState
from refschemes.fem.tikhonov import diffusion
from refschemes.fields import Array, integer, real, require
from refschemes.neural.records import NetworkCoefficient, TrainingProblem
from refschemes.solvers.elements import State, lagrange_elements
from refschemes.solvers.elements.vertex_rule import VertexRule, vertex_rule
from refschemes.solvers.factors import root
from refschemes.solvers.networks import Coupled, Loss, Tensor, Workbench, train

MOST_NODES = 2_000_000


@dataclass(frozen=True, eq=False)
class BergNystromProblem(TrainingProblem, ObservedState):
    """Minimise |u(a) - z|^2 / 2 over networks a, with neither bounds nor a penalty.

    The state u(a) is piecewise linear and 0 at the boundary nodes, and Q_h(a grad u . grad v) = (f, v) for every such
    v (4.10). The rule Q_h halves the edges of each cell n times, and adds up each part's volume times the mean at its
    vertices. In 3D the parts are those of Freudenthal's subdivision. Both f and z are piecewise linear. The norm is
    L2, and it and (f, v) are integrated exactly.
    """

    start: float = real("the constant coefficient to start near")
    subdivisions: int = integer("n: each cell is split into 2^(d n) parts")

    def __post_init__(self) -> None:
        super().__post_init__()
        require(self.start > 0, f"`start` must be positive, not {self.start}")
        most = np.log2(MOST_NODES / len(self.cells)) // self.points.shape[1]
        require(0 <= self.subdivisions <= most, f"`subdivisions` must be 0 to {most:.0f} on this mesh")


def state_misfit(problem: BergNystromProblem, Q_h: VertexRule) -> Callable[[Tensor], Coupled]:
    """a at the rule's nodes -> |u(a) - z|^2 / 2. Since grad u is constant on a cell, only a's mean there counts."""
    V, cellwise = lagrange_elements(problem.points, problem.cells, 1, 0)
    M = mass.assemble(V)
    state = State(diffusion, V, load=M @ problem.source, zero_at=problem.boundary, coefficients=cellwise)
    norm = root(M / 2)
    free_norm = norm[:, state.free]

    def misfit(a: Tensor) -> Coupled:
        solve = state.solver(Q_h.means @ a.numpy(force=True))
        u = solve(state.load)  # (4.10)

        def derivative(da: Array) -> Array:
            return free_norm @ solve(state.coupling(-u) @ Q_h.means @ da, refined=False)

        return Coupled(norm @ (state.extend(u) - problem.data), [a], derivative)

    return misfit


def loss(problem: BergNystromProblem, bench: Workbench) -> Loss:
    Q_h = vertex_rule(problem.points, problem.cells, problem.subdivisions)
    misfit, nodes = state_misfit(problem, Q_h), bench.tensor(Q_h.nodes)
    a_theta = bench.coefficient(Q_h.nodes, problem.start)

    def terms() -> Iterator[Coupled]:
        yield misfit(a_theta(nodes).value)

    return Loss(terms, [a_theta])


def berg_nystrom(problem: BergNystromProblem, device: str = "cpu") -> NetworkCoefficient:
    trained = train(loss, problem, device)
    return trained.solution(NetworkCoefficient, trained.networks[0](trained.validation_points).value)
