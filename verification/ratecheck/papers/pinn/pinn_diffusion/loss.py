"""The checker's own reading of (5.11)."""

from types import SimpleNamespace
from typing import Any

import numpy as np

from ratecheck.claims import edited
from ratecheck.instances.diffusion_data import Data
from ratecheck.instances.domains import Rule
from ratecheck.instances.loss_terms import Term, square, weighted
from ratecheck.instances.validation import Validation
from ratecheck.papers.pinn.coefficient_studies import Formulation
from refschemes.neural import PinnDiffusionProblem

WHOLE_GRADIENT = edited(
    "the whole gradient on the boundary", {"tangential(rim.gradient, p.boundary_normals)": "rim.gradient"}
)


def terms(p: Any, inside: Any, rim: Any) -> list[Term]:
    a = inside.coefficient.clip(p.lower, p.upper)
    da = inside.coefficient_gradient * (a == inside.coefficient)[:, None]
    residual = np.sum(da * inside.state_gradient, axis=1) + a * inside.state_laplacian + p.source
    across = np.sum(rim.state_gradient * p.boundary_normals, axis=1)
    along = rim.state_gradient - p.boundary_normals * across[:, None]
    return [
        square("misfit of the values", p.weights, inside.state - p.data),
        square("misfit of the gradient", p.weights, inside.state_gradient - p.data_gradient),
        *weighted(p, "gamma_d", square("equation", p.weights, residual)),
        *weighted(p, "gamma_b", square("value on the boundary", p.boundary_weights, rim.state)),
        *weighted(p, "gamma_b", square("derivative along the boundary", p.boundary_weights, along)),
        *weighted(p, "gamma_a", square("penalty", p.weights, da)),
    ]


def terms_as_printed(problem: Any, inside: Any, rim: Any) -> list[Term]:
    """With the whole gradient on the boundary: a normal of length 0 takes nothing from the gradient."""
    without_normals = SimpleNamespace(**vars(problem) | {"boundary_normals": 0 * problem.boundary_normals})
    return terms(without_normals, inside, rim)


def pose(data: Data, domain: Rule, boundary: Rule, **shared: Any) -> PinnDiffusionProblem:
    gamma_d = 0.01 if data.dim == 2 else 0.05
    return PinnDiffusionProblem(
        **shared, boundary_normals=boundary.normals, data=data.data(domain.x)[0], gamma_d=gamma_d
    )


def cross_check(validation: Validation, solution: Any) -> None:
    validation.cross_check(solution, "coefficient", "state")


PINN = Formulation(
    scheme="pinn_diffusion",
    name="pinn.diffusion",
    theorem="survey/(5.12)",
    role="corrected",
    smoothness=1,  # (5.10)
    hidden=lambda _: [10, 10],
    pose=pose,
    terms=terms,
    cross_check=cross_check,
)
