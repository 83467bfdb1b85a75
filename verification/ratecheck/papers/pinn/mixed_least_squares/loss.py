"""The checker's own reading of (5.3)."""

from typing import Any

from ratecheck.instances.diffusion_data import Data, boundary_flux
from ratecheck.instances.domains import Rule
from ratecheck.instances.loss_terms import Term, square, weighted
from ratecheck.instances.validation import Validation
from ratecheck.papers.pinn.coefficient_studies import Formulation
from refschemes.neural import MixedProblem


def terms(p: Any, inside: Any, rim: Any) -> list[Term]:
    a = inside.coefficient.clip(p.lower, p.upper)
    return [
        square("data misfit", p.weights, inside.flux - a[:, None] * p.data_gradient),
        *weighted(p, "gamma_sigma", square("divergence", p.weights, inside.flux_divergence + p.source)),
        *weighted(p, "gamma_b", square("flux on the boundary", p.boundary_weights, rim.flux - p.boundary_flux)),
        *weighted(p, "gamma_a", square("penalty", p.weights, inside.coefficient_gradient)),
    ]


def pose(data: Data, domain: Rule, boundary: Rule, **shared: Any) -> MixedProblem:
    return MixedProblem(**shared, boundary_flux=boundary_flux(data, boundary), gamma_sigma=0.1)


def cross_check(validation: Validation, solution: Any) -> None:
    validation.cross_check(solution, "coefficient")
    validation.compare("flux_divergence", solution.flux_divergence, solution.flux)


MIXED = Formulation(
    scheme="mixed_least_squares",
    name="pinn.mixed",
    theorem="survey/Theorem 5.3",
    role="as_printed",
    smoothness=1.5,  # (5.2)
    hidden=lambda delta: [24] if delta >= 1e-3 else [36],  # Theorem 5.3 couples the networks' accuracy to delta
    pose=pose,
    terms=terms,
    cross_check=cross_check,
)
