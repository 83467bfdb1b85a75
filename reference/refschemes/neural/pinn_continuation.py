"""The physics-informed network (5.25) for unique continuation."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from refschemes.fields import Array, real
from refschemes.neural.records import InteriorProblem, SmoothState
from refschemes.solvers.networks import Loss, Square, Workbench, lowest_eigenvalue, train


@dataclass(frozen=True, eq=False)
class ContinuationProblem(InteriorProblem):
    """Minimise (5.25) over networks u, which continue the data u_d from a subdomain to the whole domain.

          |u - u_d|^2                 in the subdomain
        + gamma |Laplace u + f|^2     in the domain

    Each squared norm is the sum over the quadrature points, with their weights. There is no boundary condition and
    no penalty, so only stopping at the `target` keeps u from growing with the noise.
    """

    source: Array = real("f at the points", "N")
    data_points: Array = real("quadrature points in the subdomain", "S", "d")
    data_weights: Array = real("their weights", "S")
    data: Array = real("u_d at the data points", "S")
    gamma: float = real("the weight of the equation")


def loss(problem: ContinuationProblem, bench: Workbench) -> Loss:
    p = bench.fields(problem)
    sizes = np.append(problem.data, problem.source / lowest_eigenvalue(problem.points))
    u_theta = bench.network(problem.points, like=sizes, steepness=0.4)

    def terms() -> Iterator[Square]:
        yield Square(p.data_weights, p.data - u_theta(p.data_points).value)  # (5.25)
        yield Square(p.gamma * p.weights, u_theta(p.points, order=2).laplacian + p.source)

    return Loss(terms, [u_theta])


def pinn_continuation(problem: ContinuationProblem, device: str = "cpu") -> SmoothState:
    trained = train(loss, problem, device)
    u = trained.networks[0](trained.validation_points, order=2)
    return trained.solution(SmoothState, u.value, u.gradient, u.laplacian)
