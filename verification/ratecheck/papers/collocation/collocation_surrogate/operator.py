"""The sparse operator, against its definition."""

from typing import Any

import numpy as np

from ratecheck.claims import Trial, altered_solution, edited
from ratecheck.instances import sparse_grids as definition
from ratecheck.papers.collocation.small_sets import EXACTNESS, EXAMPLES, on_small_sets, random_rho
from refschemes.collocation import SurrogateProblem, least_sigma
from refschemes.fields import Array

SIGN_DROPPED = edited("sign of c_s dropped", {"c = self.combination": "c = abs(self.combination)"})
REORDERED = altered_solution("coefficients in another order", lambda _, s: {"coefficients": s.coefficients[::-1]})


def small_grid(trial: Trial, dimension: int, count: int, eta: int) -> tuple[Any, Array, Array]:
    """Indices and points, each shuffled, and queries."""
    indices = trial.rng.permutation(least_sigma(random_rho(trial, dimension), count, eta).to_array())
    points = trial.rng.permutation(definition.grid_points(list(map(tuple, indices.tolist()))))
    return indices, points, trial.rng.standard_normal((5, indices.shape[1]))


def exactness_defect(trial: Trial, **case: int) -> float:
    indices, points, queries = small_grid(trial, **case)
    coefficients = trial.rng.standard_normal((len(indices), 2))
    values, expected = (definition.hermite_basis(indices, y) @ coefficients for y in (points, queries))
    found = trial.solve(SurrogateProblem(indices, points, values, queries))
    errors = np.abs(found.coefficients - coefficients).max(axis=1)
    worst = indices[errors.argmax()].tolist()
    trial.remark(f"The largest error of a coefficient is {errors.max():.3g}, at s = {worst}.")
    return float(max(errors.max(), np.abs(found.predictions - expected).max()))


def operator_defect(trial: Trial, **case: int) -> float:
    indices, points, queries = small_grid(trial, **case)
    values = trial.rng.standard_normal(len(points))
    found = trial.solve(SurrogateProblem(indices, points, values, queries))
    table = dict(zip(map(tuple, points.tolist()), values.tolist(), strict=True))
    expected = definition.literal_operator(list(map(tuple, indices.tolist())), table, queries)
    expanded = definition.hermite_basis(indices, queries) @ found.coefficients
    return float(np.abs(np.hstack([found.predictions, expanded]) - expected[:, None]).max())


CLAIMS = [
    on_small_sets(
        id="collocation.operator.exact_on_polynomials",
        statement="The operator reproduces every combination of the H_s with s in the set.",
        covers=EXACTNESS,
        scheme="collocation_surrogate",
        quantity="error of the coefficients and values",
        measure=exactness_defect,
        examples=EXAMPLES,
        mutants=[REORDERED, SIGN_DROPPED],
    ),
    on_small_sets(
        id="collocation.operator.sum_of_differences",
        statement="On any values it is the sum of the tensor differences Delta_s, written out in Lagrange form.",
        covers=EXACTNESS,
        scheme="collocation_surrogate",
        quantity="distance to the literal sum",
        measure=operator_defect,
        examples=EXAMPLES,
        mutants=[REORDERED, SIGN_DROPPED],
    ),
]
