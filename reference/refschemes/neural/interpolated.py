"""Badia and Martin's scheme: both networks are interpolated into the finite element space."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from skfem.models import mass

from refschemes.fem.identification import ObservedState
from refschemes.fem.tikhonov import diffusion
from refschemes.fields import Array, real
from refschemes.neural.loss import Coupled, Loss
from refschemes.neural.problem import NetworkProblem
from refschemes.neural.solution import NetworkCoefficient, values_after_training
from refschemes.neural.start import Workbench
from refschemes.solvers.elements import Operator, linear_elements
from refschemes.solvers.factors import dual_root, root


@dataclass(frozen=True, eq=False)
class BadiaMartinProblem(NetworkProblem, ObservedState):
    """Minimise |u_h - z|^2 + gamma |R|^2 over networks a and u, where R(v) = (f, v) - (a_h grad u_h, grad v).

    a_h and u_h are their piecewise linear interpolants, and u_h is 0 at the boundary nodes. |R| is the dual
    norm of |grad v| over all such v. The survey prints it without the square.
    """

    start: float = real("the constant coefficient to start near")
    gamma: float = real("the weight of the residual")


@dataclass(frozen=True, eq=False)
class BadiaMartinSolution(NetworkCoefficient):
    state: Array = real("the network u there", "V")


def interpolated_loss(problem: BadiaMartinProblem, bench: Workbench) -> Loss:
    V = linear_elements(problem.points, problem.cells)
    model, M = Operator(diffusion, V, problem.boundary), mass.assemble(V)
    load, norm = model.restrict(M @ problem.source), root(M)
    dual, weight = dual_root(model.stiffness(np.ones(len(problem.points)))), problem.gamma**0.5
    nodes, interior = bench.tensor(problem.points), bench.tensor(problem.points[model.free])
    a_theta = bench.network(problem.points, problem.hidden, value=problem.start)
    u_kappa = bench.network(problem.points, problem.hidden, like=problem.data)

    def residuals() -> Iterator[Coupled]:
        values = a_theta(nodes).value, u_kappa(interior).value
        a, u = (nodal.numpy(force=True) for nodal in values)
        yield Coupled(norm @ (model.extend(u) - problem.data), values[1:], lambda du: norm[:, model.free] @ du)
        yield Coupled(
            weight * dual(model.apply(a, u) - load),
            values,
            lambda da, du: weight * dual(model.coupling(u) @ da + model.stiffness(a) @ du),
        )

    return Loss(residuals, a_theta, u_kappa)


def badia_martin(problem: BadiaMartinProblem, device: str = "cpu") -> BadiaMartinSolution:
    return values_after_training(interpolated_loss, problem, BadiaMartinSolution, device)
