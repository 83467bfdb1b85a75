"""Index sets, nodes and the operator, against their definitions."""

from functools import partial
from typing import Any

import numpy as np
from hypothesis import strategies
from scipy.spatial import KDTree

from ratecheck.claims import BoundClaim, PropertyClaim, Study, Trial, altered_solution, restated
from ratecheck.errors import RefutedError
from ratecheck.instances import sparse_grids as definition
from ratecheck.instances.lognormal import ETA, SLOW
from ratecheck.instances.sparse_grids import Degrees, moved, sigma
from ratecheck.papers.collocation import mutants as bugs
from refschemes.collocation import PointsProblem, SurrogateProblem, least_sigma
from refschemes.fields import Array


def random_rho(trial: Trial, dimension: int) -> Array:
    return 1.2 + np.cumsum(trial.rng.uniform(0.05, 0.6, dimension))


def found_grid(trial: Trial, problem: PointsProblem) -> tuple[list[Degrees], Array]:
    found = trial.solve(problem)
    unused = [(0, 0), (0, len(problem.rho) - found.indices.shape[1])]
    if unused[1][1] < 0 or found.indices.min() < 0 or found.indices.max() > problem.count:
        raise RefutedError("`indices` has more variables than `rho`, or a degree that no such set can have.")
    return list(map(tuple, np.pad(found.indices, unused).tolist())), np.pad(found.points, unused)


def index_defect(trial: Trial, dimension: int, count: int, eta: int) -> float:
    """A downward closed set is one of least sigma if no neighbour outside has a smaller sigma than one inside."""
    rho = random_rho(trial, dimension)
    indices = set(found_grid(trial, PointsProblem(rho, eta, count))[0])
    below = {moved(s, j, -1) for s in indices for j in range(dimension) if s[j]}
    if len(indices) < count or not below <= indices:
        raise RefutedError(f"`indices` repeats a row or is not downward closed, at {trial.label}.")
    above = {moved(s, j, 1) for s in indices for j in range(dimension)} - indices
    return max(sigma(s, rho, eta) for s in indices) / min(sigma(s, rho, eta) for s in above)


def point_defect(trial: Trial, dimension: int, count: int, eta: int) -> float:
    indices, points = found_grid(trial, PointsProblem(random_rho(trial, dimension), eta, count))
    expected = definition.grid_points(indices)
    if len(points) != len(expected):
        raise RefutedError(
            f"`points` has {len(points)} rows, but these indices have {len(expected)}, at {trial.label}."
        )
    return float(KDTree(points).query(expected)[0].max())


def gauss_defect(trial: Trial, level: int) -> float:
    """In one variable the operator is I_k, and I_k H_(k+1) = 0 says that H_(k+1) vanishes at the points."""
    y = found_grid(trial, PointsProblem(np.array([2.0]), ETA, level + 1))[1][:, 0]
    return float(np.max(np.abs(definition.hermite(level + 1, y)) * np.exp(-(y**2) / 4)))


def size_over_bound(trial: Trial, count: int) -> dict[str, float]:
    """Summing sigma^-q >= 1/xi over Lambda(xi) bounds its size. The sums over all s are products over j."""
    rho, degrees = SLOW.rho[:512], np.arange(40)
    indices, _ = found_grid(trial, PointsProblem(rho, ETA, count))
    xi = max(sigma(s, rho, ETA) for s in indices) ** SLOW.q
    terms = np.array([definition.weight(rho, k, ETA) + 0 * rho for k in degrees]) ** (-SLOW.q / 2)  # type: ignore[arg-type]
    triples = np.prod(2 * np.array(indices) + 1, axis=1).sum()
    ratio = max(count / terms.sum(axis=0).prod(), triples / ((2 * degrees + 1) @ terms).prod())
    return {"size over its bound": ratio / xi, "size over xi^(1/2)": ratio / xi**0.5}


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
    return float(max(np.abs(found.coefficients - coefficients).max(), np.abs(found.predictions - expected).max()))


def operator_defect(trial: Trial, **case: int) -> float:
    indices, points, queries = small_grid(trial, **case)
    values = trial.rng.standard_normal(len(points))
    found = trial.solve(SurrogateProblem(indices, points, values, queries))
    table = dict(zip(map(tuple, points.tolist()), values, strict=True))
    expected = definition.literal_operator(list(map(tuple, indices.tolist())), table, queries)
    expanded = definition.hermite_basis(indices, queries) @ found.coefficients
    return float(np.abs(np.hstack([found.predictions, expanded]) - expected[:, None]).max())


on_small_sets = partial(
    PropertyClaim,
    role="as_printed",
    instance="up to 40 indices in up to 6 variables, with random rho",
    given={
        "dimension": strategies.integers(1, 6),
        "count": strategies.integers(1, 40),
        "eta": strategies.integers(2, 16),
    },
    draws=40,
    limit=1e-9,
)
EXAMPLES = [{"dimension": 1, "count": 6, "eta": 16}, {"dimension": 4, "count": 40, "eta": 2}]
LARGER = [*EXAMPLES, {"dimension": 30, "count": 150, "eta": 16}]
INDEX_SETS, EXACTNESS = ["collocation/index sets"], ["collocation/exactness"]
REORDERED = altered_solution("coefficients in another order", lambda _, s: {"coefficients": s.coefficients[::-1]})
SIZES = Study(
    "collocation.index_sets.size", size_over_bound, [16, 64, 256, 1024], str(SLOW), short=3, scheme="collocation_points"
)

CLAIMS = [
    on_small_sets(
        id="collocation.index_sets.least_sigma",
        statement="The set is downward closed, and no index outside it has a smaller sigma than one inside.",
        covers=INDEX_SETS,
        scheme="collocation_points",
        quantity="largest sigma inside over the least outside",
        measure=index_defect,
        limit=1 + 1e-9,
        examples=LARGER,
        mutants=bugs.WRONG_WEIGHTS,
    ),
    BoundClaim(
        id=SIZES.name,
        statement="Lambda(xi) and G(xi) have size O(xi), with the sums of sigma^-q and of prod(2 s_j + 1) sigma^-q "
        "as constants.",
        covers=INDEX_SETS,
        role="as_printed",
        study=SIZES,
        quantity="size over its bound",
        limit=1,
        mutants=[restated("size O(xi^(1/2))", quantity="size over xi^(1/2)")],
    ),
    on_small_sets(
        id="collocation.nodes.grid",
        statement="The points are those of the tensor grids of Gauss-Hermite nodes with c_s not 0, each once.",
        covers=EXACTNESS,
        scheme="collocation_points",
        quantity="distance to the defined points",
        measure=point_defect,
        examples=LARGER,
        mutants=[*bugs.WRONG_NODES, bugs.ALL_GRIDS],
    ),
    on_small_sets(
        id="collocation.nodes.gauss_property",
        statement="I_k H_(k+1) = 0. Wrong nodes pass both the rate and the exactness on polynomials, but not this.",
        covers=EXACTNESS,
        scheme="collocation_points",
        instance="one variable, up to degree 60",
        quantity="weighted value of H_(k+1) at a node",
        measure=gauss_defect,
        given={"level": strategies.integers(0, 60)},
        examples=[{"level": 5}, {"level": 24}],
        mutants=bugs.WRONG_NODES,
    ),
    on_small_sets(
        id="collocation.operator.exact_on_polynomials",
        statement="The operator reproduces every combination of the H_s with s in the set.",
        covers=EXACTNESS,
        scheme="collocation_surrogate",
        quantity="error of the coefficients and values",
        measure=exactness_defect,
        examples=EXAMPLES,
        mutants=[REORDERED, bugs.SIGN_DROPPED],
    ),
    on_small_sets(
        id="collocation.operator.sum_of_differences",
        statement="On any values it is the sum of the tensor differences Delta_s, written out in Lagrange form.",
        covers=EXACTNESS,
        scheme="collocation_surrogate",
        quantity="distance to the literal sum",
        measure=operator_defect,
        examples=EXAMPLES,
        mutants=[REORDERED, bugs.SIGN_DROPPED],
    ),
]
