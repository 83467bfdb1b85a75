"""The physics-informed network (5.11) for the diffusion coefficient."""

from collections.abc import Iterator
from dataclasses import dataclass

from refschemes.fields import Array, real
from refschemes.neural.records import CoefficientProblem, NormalsProblem, SmoothCoefficient, SmoothState
from refschemes.solvers.networks import Loss, Penalty, Square, Tensor, Workbench, cut_off, train


@dataclass(frozen=True, eq=False)
class PinnDiffusionProblem(CoefficientProblem, NormalsProblem):
    """Minimise (5.11) over networks for the coefficient a and the state u. P clips a to [lower, upper].

          |u - z|^2 + |grad u - grad z|^2                                 in the domain
        + gamma_d |div(P(a) grad u) + f|^2 + gamma_a |grad P(a)|^2        in the domain
        + gamma_b (|u|^2 + |the tangential part of grad u|^2)             on the boundary

    Each squared norm is the sum over the quadrature points, with their weights.
    """

    data: Array = real("z at the points", "N")
    gamma_d: float = real("the weight of the equation")


@dataclass(frozen=True, eq=False)
class PinnDiffusionSolution(SmoothState, SmoothCoefficient):
    pass


def tangential(gradient: Tensor, normals: Tensor) -> Tensor:
    return gradient - normals * (gradient * normals).sum(dim=1, keepdim=True)


def loss(problem: PinnDiffusionProblem, bench: Workbench) -> Loss:
    p = bench.fields(problem)
    a_theta = bench.coefficient(problem.points, problem.start, problem.lower, problem.upper)
    u_kappa = bench.network(problem.points, like=problem.data)

    def terms() -> Iterator[Square]:
        a = cut_off(a_theta(p.points, order=1), p.lower, p.upper)
        u = u_kappa(p.points, order=2)
        rim = u_kappa(p.boundary_points, order=1)
        divergence = (a.gradient * u.gradient).sum(dim=1) + a.value * u.laplacian
        slope = tangential(rim.gradient, p.boundary_normals)
        yield Square(p.weights, u.value - p.data, u.gradient - p.data_gradient)  # E_u of (5.11)
        yield Square(p.gamma_d * p.weights, divergence + p.source)  # E_d
        yield Square(p.gamma_b * p.boundary_weights, rim.value, slope)  # E_b
        yield Penalty(p.gamma_a * p.weights, a.gradient)  # E_a

    return Loss(terms, [a_theta, u_kappa])


def pinn_diffusion(problem: PinnDiffusionProblem, device: str = "cpu") -> PinnDiffusionSolution:
    trained = train(loss, problem, device)
    a_theta, u_kappa = trained.networks
    a = a_theta(trained.validation_points, order=1)
    u = u_kappa(trained.validation_points, order=2)
    return trained.solution(PinnDiffusionSolution, a.value, a.gradient, u.value, u.gradient, u.laplacian)
