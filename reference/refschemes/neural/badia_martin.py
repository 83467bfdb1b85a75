"""Badia and Martin's scheme: both networks are interpolated into the finite element space."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from skfem.models import mass

from refschemes.fem.identification import ObservedState
from refschemes.fem.tikhonov import diffusion
from refschemes.fields import Array, real
from refschemes.neural.records import NetworkCoefficient, TrainingProblem
from refschemes.solvers.elements import State, linear_elements
from refschemes.solvers.factors import dual_root, root
from refschemes.solvers.networks import Coupled, Loss, Workbench, train


@dataclass(frozen=True, eq=False)
class BadiaMartinProblem(TrainingProblem, ObservedState):
    """Minimise |u_h - z|^2 + gamma |R|^2 over networks a and u, where R(v) = (f, v) - (a_h grad u_h, grad v).

    Here a_h and u_h are the networks' piecewise linear interpolants, except that u_h is 0 at the boundary nodes. Both
    f and z are piecewise linear, and the first norm is L2. |R| is the largest R(v) / |grad v| over all piecewise
    linear v that are 0 at the boundary nodes. The survey prints |R| without the square.
    """

    start: float = real("the constant coefficient to start near")
    gamma: float = real("the weight of the residual")


@dataclass(frozen=True, eq=False)
class BadiaMartinSolution(NetworkCoefficient):
    state: Array = real("the network u at the validation points", "V")


def loss(problem: BadiaMartinProblem, bench: Workbench) -> Loss:
    V = linear_elements(problem.points, problem.cells)
    M = mass.assemble(V)
    state = State(diffusion, V, load=M @ problem.source, zero_at=problem.boundary)
    norm, dual = root(M), dual_root(state.stiffness(np.ones(V.N)))
    free_norm, weight = norm[:, state.free], problem.gamma**0.5
    nodes, free_nodes = bench.tensor(problem.points), bench.tensor(problem.points[state.free])
    a_theta = bench.coefficient(problem.points, problem.start)
    u_kappa = bench.network(problem.points, like=problem.data)

    def terms() -> Iterator[Coupled]:
        a_h, u_h = a_theta(nodes).value, u_kappa(free_nodes).value
        a, u = a_h.numpy(force=True), u_h.numpy(force=True)

        def derivative(da: Array, du: Array) -> Array:
            return weight * dual(state.coupling(u) @ da + state.stiffness(a) @ du)

        yield Coupled(norm @ (state.extend(u) - problem.data), [u_h], free_norm.dot)  # |u_h - z|^2
        yield Coupled(weight * dual(state.apply(a, u) - state.load), [a_h, u_h], derivative)  # gamma |R|^2

    return Loss(terms, [a_theta, u_kappa])


def badia_martin(problem: BadiaMartinProblem, device: str = "cpu") -> BadiaMartinSolution:
    trained = train(loss, problem, device)
    a, u = (network(trained.validation_points) for network in trained.networks)
    return trained.solution(BadiaMartinSolution, a.value, u.value)
