"""The physics-informed network (5.11) for the diffusion coefficient."""

from collections.abc import Iterator
from dataclasses import dataclass

from refschemes.fields import Array, real
from refschemes.neural.backend import Tensor
from refschemes.neural.loss import Loss
from refschemes.neural.network import cut_off
from refschemes.neural.problem import CoefficientProblem, NormalsProblem
from refschemes.neural.solution import SmoothCoefficient, SmoothState, solution_of
from refschemes.neural.start import Workbench
from refschemes.neural.trainer import train


@dataclass(frozen=True, eq=False)
class PinnDiffusionProblem(CoefficientProblem, NormalsProblem):
    """Minimise (5.11) over networks a and u, where P cuts off at the box:

    |u - z|^2 in H1 + gamma_d |div(P(a) grad u) + f|^2 + gamma_b |u|^2 in H1 of the boundary + gamma_a |grad P(a)|^2.
    The boundary's norm has the tangential derivative only.
    """

    data: Array = real("z at the points", "N")
    gamma_d: float = real("the weight of the equation")


@dataclass(frozen=True, eq=False)
class PinnDiffusionSolution(SmoothState, SmoothCoefficient):
    pass


def tangential(gradient: Tensor, normals: Tensor) -> Tensor:
    return gradient - normals * (gradient * normals).sum(dim=1, keepdim=True)


def pinn_diffusion(problem: PinnDiffusionProblem, device: str = "cpu") -> PinnDiffusionSolution:
    bench = Workbench(problem.seed, device)
    p, w, w_b = bench.fields(problem), bench.root(problem.weights), bench.root(problem.boundary_weights)
    a_theta = bench.network(problem.points, problem.hidden, value=problem.start)
    u_kappa = bench.network(problem.points, problem.hidden, like=problem.data)

    def residuals() -> Iterator[Tensor]:
        a, u = cut_off(a_theta(p.points, order=1), p.lower, p.upper), u_kappa(p.points, order=2)
        rim = u_kappa(p.boundary_points, order=1)
        yield w * (u.value - p.data)
        yield w[:, None] * (u.gradient - p.data_gradient)
        yield p.gamma_d**0.5 * w * ((a.gradient * u.gradient).sum(dim=1) + a.value * u.laplacian + p.source)
        yield p.gamma_b**0.5 * w_b * rim.value
        yield p.gamma_b**0.5 * w_b[:, None] * tangential(rim.gradient, p.boundary_normals)
        if p.gamma_a:
            yield p.gamma_a**0.5 * w[:, None] * a.gradient

    loss = Loss(residuals, a_theta, u_kappa)
    start, training = loss.theta, train(loss, problem.target)
    if (a := a_theta(p.points)).value.ne(cut_off(a, p.lower, p.upper).value).any():
        # Outside the box, a has no gradient and may be stuck. Try again, with u fitted before a moves.
        first = training, loss.theta
        loss(start)
        train(Loss(residuals, u_kappa), steps=10)
        training, theta = min(first, (train(loss, problem.target), loss.theta), key=lambda run: run[0].losses[-1])
        loss(theta)
    a, u = a_theta(p.validation_points, order=1), u_kappa(p.validation_points, order=2)
    return solution_of(training, PinnDiffusionSolution, a.value, a.gradient, u.value, u.gradient, u.laplacian)
