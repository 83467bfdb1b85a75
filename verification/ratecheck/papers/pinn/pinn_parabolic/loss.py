"""The checker's own reading of (5.15), on an interval."""

from typing import Any

import numpy as np

from ratecheck.instances.domains import Rule
from ratecheck.instances.loss_terms import Term, square, weighted
from ratecheck.instances.validation import Validation


def terms(p: Any, u: Any, rim: Any, first: Any, last: Any) -> list[Term]:
    """From the answer inside, on the side, and at the two `ends`."""
    r = u.state_gradient[:, 1] - u.state_laplacian - u.source * p.profile
    r_t = u.state_tt - u.state_laplacian_t - u.source * p.profile_rate
    boundary = [
        square("value on the boundary", p.boundary_weights, rim.state),
        square("first time derivative on the boundary", p.boundary_weights, rim.state_gradient[:, 1]),
        square("second time derivative on the boundary", p.boundary_weights, rim.state_tt),
    ]
    initial = [
        square("initial value", p.space_weights, first.state),
        square("initial gradient", p.space_weights, first.state_gradient[:, 0]),
        square("initial Laplacian", p.space_weights, first.state_laplacian),
    ]
    return [
        square("data misfit", p.space_weights, last.state_laplacian - p.data_laplacian),
        *weighted(p, "gamma_d", square("equation", p.weights, r), square("equation's time derivative", p.weights, r_t)),
        *weighted(p, "gamma_b", *boundary),
        *weighted(p, "gamma_i", *initial),
    ]


def ends(space: Rule, final_time: float) -> list[Rule]:
    """The rule at the times 0 and T."""
    return [Rule(np.insert(space.points, 1, time, axis=1), space.weights, space.normals) for time in (0, final_time)]


def cross_check(validation: Validation, solution: Any) -> None:
    gradient = solution.state_gradient
    for name, claimed, values, axis in [
        ("state_gradient", gradient[:, 0], solution.state, 0),
        ("state_gradient", gradient[:, 1], solution.state, 1),
        ("state_laplacian", solution.state_laplacian, gradient[:, 0], 0),
        ("state_tt", solution.state_tt, gradient[:, 1], 1),
        ("state_laplacian_t", solution.state_laplacian_t, solution.state_laplacian, 1),
    ]:
        validation.compare(name, claimed, values[:, None], [axis])
