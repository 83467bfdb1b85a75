"""Index sets and nodes, against their definitions."""

from functools import partial

import numpy as np
from hypothesis import strategies
from scipy.spatial import KDTree

from ratecheck.claims import BoundClaim, Mutant, Study, Trial, altered_problem, edited, restated
from ratecheck.errors import RefutedError
from ratecheck.instances import sparse_grids as definition
from ratecheck.instances.lognormal import ETA, SLOW
from ratecheck.instances.sparse_grids import Degrees, moved, sigma
from ratecheck.papers.collocation.small_sets import EXACTNESS, EXAMPLES, on_small_sets, random_rho
from refschemes.collocation import PointsProblem
from refschemes.fields import Array
from refschemes.solvers.polynomials import hermite

ROOTS = "roots_hermitenorm(level + 1)[0]"


def found_grid(trial: Trial, problem: PointsProblem) -> tuple[list[Degrees], Array]:
    found = trial.solve(problem)
    unused = [(0, 0), (0, len(problem.rho) - found.indices.shape[1])]
    if unused[1][1] < 0 or found.indices.min() < 0 or found.indices.max() > problem.count:
        raise RefutedError("`indices` has more variables than `rho`, or a degree that no such set can have.")
    return list(map(tuple, np.pad(found.indices, unused).tolist())), np.pad(found.points, unused)


def index_defect(trial: Trial, dimension: int, count: int, eta: int) -> float:
    return sigma_ratio(trial, random_rho(trial, dimension), count, eta)


def index_defect_in_any_order(trial: Trial, dimension: int, count: int, eta: int) -> float:
    return sigma_ratio(trial, trial.rng.permutation(random_rho(trial, dimension) - 0.5), count, eta)


def sigma_ratio(trial: Trial, rho: Array, count: int, eta: int) -> float:
    """A downward closed set is one of least sigma if no neighbour outside has a smaller sigma than one inside."""
    dimension = len(rho)
    indices = set(found_grid(trial, PointsProblem(rho, eta, count))[0])
    below = {moved(s, j, -1) for s in indices for j in range(dimension) if s[j]}
    if len(indices) < count or not below <= indices:
        raise RefutedError(f"`indices` repeats a row or is not downward closed, at {trial.label}.")
    above = {moved(s, j, 1) for s in indices for j in range(dimension)} - indices
    weight = partial(sigma, rho=rho, eta=eta)
    inside, outside = max(indices, key=weight), min(above, key=weight)
    trial.remark(f"It takes the index {in_words(inside)}, but leaves out {in_words(outside)}.")
    return weight(inside) / weight(outside)


def in_words(s: Degrees) -> str:
    return "with " + ", ".join(f"s[{j}] = {k}" for j, k in enumerate(s) if k) if any(s) else "0"


def point_defect(trial: Trial, dimension: int, count: int, eta: int) -> float:
    indices, points = found_grid(trial, PointsProblem(random_rho(trial, dimension), eta, count))
    expected = definition.grid_points(indices)
    if len(points) != len(expected):
        raise RefutedError(
            f"`points` has {len(points)} rows, but these indices have {len(expected)}, at {trial.label}."
        )
    distances = KDTree(points).query(expected)[0]
    missed = ", ".join(f"y[{j}] = {y:.6g}" for j, y in enumerate(expected[distances.argmax()]) if y) or "y = 0"
    trial.remark(f"The point that it misses by most is the one with {missed}.")
    return float(distances.max())


def gauss_defect(trial: Trial, level: int) -> float:
    """In one variable the operator is I_k, and I_k H_(k+1) = 0 says that H_(k+1) vanishes at the points."""
    y = found_grid(trial, PointsProblem(np.array([2.0]), ETA, level + 1))[1][:, 0]
    return float(np.max(np.abs(definition.hermite(level + 1, y)) * np.exp(-(y**2) / 4)))


def size_over_bound(trial: Trial, count: int) -> dict[str, float]:
    """Summing sigma^-q >= 1/xi over Lambda(xi) bounds its size. The sums over all s are products over j."""
    rho, degrees = SLOW.rho[:512], np.arange(40)
    indices, _ = found_grid(trial, PointsProblem(rho, ETA, count))
    xi = max(sigma(s, rho, ETA) for s in indices) ** SLOW.q
    weights = [definition.weight(rho, k, ETA) + 0 * rho for k in degrees]  # type: ignore[arg-type]
    terms = np.array(weights) ** (-SLOW.q / 2)
    triples = np.prod(2 * np.array(indices) + 1, axis=1).sum()
    ratio = max(count / terms.sum(axis=0).prod(), triples / ((2 * degrees + 1) @ terms).prod())
    return {"ratio of the size to its bound": ratio / xi, "size over xi^(1/2)": ratio / xi**0.5}


def equispaced(level: int, end: float) -> Array:
    return end * (2 * np.arange(level + 1) - level) / max(level, 1)


def with_nodes(name: str, expression: str) -> Mutant:
    return edited(name, {ROOTS: expression}, hermite, equispaced=equispaced)


ALL_GRIDS = edited("sign (-1)^|e| dropped from c_s", {"(-1.0) ** e": "1.0 ** e"})
WRONG_NODES = [
    with_nodes("physicists' nodes", f"{ROOTS} / 2**0.5"),
    with_nodes("equispaced nodes on the same range", f"equispaced(level, {ROOTS}[-1])"),
    with_nodes("equispaced nodes on [-1, 1]", "equispaced(level, 1)"),
]
WRONG_WEIGHTS = [
    altered_problem("rho squared", lambda problem: {"rho": problem.rho**2}),
    altered_problem("rho square-rooted", lambda problem: {"rho": problem.rho**0.5}),
    altered_problem("isotropic set", lambda problem: {"rho": np.full_like(problem.rho, problem.rho[0])}),
    altered_problem("dimension cap 20", lambda problem: {"rho": problem.rho[:20]}),
    altered_problem("eta ignored", lambda problem: {"eta": 1000}),
]

LARGER = [*EXAMPLES, {"dimension": 30, "count": 150, "eta": 16}]
INDEX_SETS = ["collocation/index sets"]
SIZES = Study(
    "collocation.index_sets.size", size_over_bound, [16, 64, 256, 1024], str(SLOW), short=3, scheme="collocation_points"
)

CLAIMS = [
    on_small_sets(
        id="collocation.index_sets.least_sigma",
        statement="The set is downward closed, and no index outside it has a smaller sigma than one inside.",
        covers=INDEX_SETS,
        scheme="collocation_points",
        quantity="ratio of the largest sigma in the set to the least outside it",
        measure=index_defect,
        limit=1 + 1e-9,
        examples=LARGER,
        mutants=WRONG_WEIGHTS,
    ),
    on_small_sets(
        id="collocation.index_sets.any_order",
        statement="The set is one of least sigma also where rho is not sorted, or is below 1.",
        covers=INDEX_SETS,
        scheme="collocation_points",
        quantity="ratio of the largest sigma in the set to the least outside it",
        measure=index_defect_in_any_order,
        limit=1 + 1e-9,
        examples=[{"dimension": 5, "count": 30, "eta": 3}, {"dimension": 12, "count": 40, "eta": 16}],
        mutants=[altered_problem("rho taken to be sorted", lambda problem: {"rho": np.sort(problem.rho)})],
    ),
    BoundClaim(
        id=SIZES.name,
        statement="Lambda(xi) and G(xi) have size O(xi), with the sums of sigma^-q and of prod(2 s_j + 1) sigma^-q "
        "as constants.",
        covers=INDEX_SETS,
        role="reconstructed",
        study=SIZES,
        quantity="ratio of the size to its bound",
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
        mutants=[*WRONG_NODES, ALL_GRIDS],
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
        mutants=WRONG_NODES,
    ),
]
