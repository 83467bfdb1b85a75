"""Mixed least squares (5.3): networks for the coefficient and for the flux."""

from collections.abc import Iterator
from dataclasses import dataclass

from refschemes.fields import Array, real
from refschemes.neural import backend as torch
from refschemes.neural.backend import Tensor
from refschemes.neural.loss import Loss
from refschemes.neural.network import cut_off
from refschemes.neural.problem import CoefficientProblem
from refschemes.neural.solution import SmoothCoefficient, solution_of
from refschemes.neural.start import Workbench
from refschemes.neural.trainer import train


@dataclass(frozen=True, eq=False)
class MixedProblem(CoefficientProblem):
    """Minimise (5.3) over networks a and sigma, where P cuts off at the box and the norms are L2:

    |sigma - P(a) grad z|^2 + gamma_sigma |div sigma + f|^2 + gamma_a |grad a|^2 + gamma_b |sigma - flux|^2,
    the last on the boundary.
    """

    boundary_flux: Array = real("the true coefficient times grad z, at the boundary points", "B", "d")
    gamma_sigma: float = real("the weight of the divergence")


@dataclass(frozen=True, eq=False)
class MixedSolution(SmoothCoefficient):
    flux: Array = real("sigma", "V", "d")
    flux_divergence: Array = real("its divergence", "V")


def mixed_least_squares(problem: MixedProblem, device: str = "cpu") -> MixedSolution:
    bench = Workbench(problem.seed, device)
    p, w, w_b = bench.fields(problem), bench.root(problem.weights), bench.root(problem.boundary_weights)
    a_theta = bench.network(problem.points, problem.hidden, value=problem.start)
    # One network per component, as in Lemma 5.2.
    sigma_kappa = [bench.network(problem.points, problem.hidden, like=problem.boundary_flux) for _ in problem.points.T]

    def flux(points: Tensor) -> tuple[Tensor, Tensor]:
        jets = [component.jet(points, (axis,)) for axis, component in enumerate(sigma_kappa)]
        return [jet.value for jet in jets], sum(jet[axis] for axis, jet in enumerate(jets))

    def residuals() -> Iterator[Tensor]:
        a, (sigma, divergence) = a_theta(p.points, order=1), flux(p.points)
        admissible = cut_off(a, p.lower, p.upper).value
        for axis, component in enumerate(sigma_kappa):
            yield w * (sigma[axis] - admissible * p.data_gradient[:, axis])
            yield p.gamma_b**0.5 * w_b * (component(p.boundary_points).value - p.boundary_flux[:, axis])
        yield p.gamma_sigma**0.5 * w * (divergence + p.source)
        yield p.gamma_a**0.5 * w[:, None] * a.gradient

    training = train(Loss(residuals, a_theta, *sigma_kappa), problem.target)
    a, (sigma, divergence) = a_theta(p.validation_points, order=1), flux(p.validation_points)
    return solution_of(training, MixedSolution, a.value, a.gradient, torch.stack(sigma, dim=1), divergence)
