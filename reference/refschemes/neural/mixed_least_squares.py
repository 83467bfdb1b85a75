"""Mixed least squares (5.3): networks for the coefficient and for the flux."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from refschemes.fields import Array, real
from refschemes.neural.records import CoefficientProblem, SmoothCoefficient
from refschemes.solvers.networks import Loss, Network, Penalty, Square, Tensor, Workbench, cut_off, train
from refschemes.solvers.networks import backend as torch


@dataclass(frozen=True, eq=False)
class MixedProblem(CoefficientProblem):
    """Minimise (5.3) over networks for the coefficient a and the flux sigma. P clips a to [lower, upper].

          |sigma - P(a) grad z|^2 + gamma_sigma |div sigma + f|^2 + gamma_a |grad a|^2    in the domain
        + gamma_b |sigma - boundary_flux|^2                                               on the boundary

    Each squared norm is the sum over the quadrature points, with their weights.
    """

    boundary_flux: Array = real("the true coefficient times grad z, at the boundary points", "B", "d")
    gamma_sigma: float = real("the weight of the term with div sigma")


@dataclass(frozen=True, eq=False)
class MixedSolution(SmoothCoefficient):
    flux: Array = real("sigma at the validation points", "V", "d")
    flux_divergence: Array = real("its divergence", "V")


def flux(components: Sequence[Network], points: Tensor) -> tuple[list[Tensor], Tensor]:
    """sigma and its divergence, from one network per component as in Lemma 5.2."""
    jets = [component.jet(points, (axis,)) for axis, component in enumerate(components)]
    return [jet.value for jet in jets], sum(jet[axis] for axis, jet in enumerate(jets))


def loss(problem: MixedProblem, bench: Workbench) -> Loss:
    p, axes = bench.fields(problem), range(problem.points.shape[1])
    a_theta = bench.coefficient(problem.points, problem.start, problem.lower, problem.upper)
    outflow = problem.weights @ np.abs(problem.source) / problem.boundary_weights.sum()
    sigma_kappa = [bench.network(problem.points, like=np.append(problem.boundary_flux, outflow)) for _ in axes]

    def terms() -> Iterator[Square]:
        a = a_theta(p.points, order=1)
        admissible = cut_off(a, p.lower, p.upper).value
        sigma, divergence = flux(sigma_kappa, p.points)
        rim = [component(p.boundary_points).value for component in sigma_kappa]
        yield Square(p.weights, *(sigma[i] - admissible * p.data_gradient[:, i] for i in axes))  # E_d of (5.3)
        yield Square(p.gamma_sigma * p.weights, divergence + p.source)  # E_sigma
        yield Square(p.gamma_b * p.boundary_weights, *(rim[i] - p.boundary_flux[:, i] for i in axes))  # E_b
        yield Penalty(p.gamma_a * p.weights, a.gradient)  # E_a

    return Loss(terms, [a_theta, *sigma_kappa])


def mixed_least_squares(problem: MixedProblem, device: str = "cpu") -> MixedSolution:
    trained = train(loss, problem, device)
    a_theta, *sigma_kappa = trained.networks
    a = a_theta(trained.validation_points, order=1)
    sigma, divergence = flux(sigma_kappa, trained.validation_points)
    return trained.solution(MixedSolution, a.value, a.gradient, torch.stack(sigma, dim=1), divergence)
