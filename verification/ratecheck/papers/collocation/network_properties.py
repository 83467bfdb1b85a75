"""What both collocation networks must have: properties (i) to (iv), and the error (1.6)."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from ratecheck.claims import (
    BoundClaim,
    Claim,
    Mutant,
    RateClaim,
    Study,
    Trial,
    altered_problem,
    altered_solution,
    restated,
)
from ratecheck.errors import RefutedError
from ratecheck.instances.lognormal import ETA, Field, FreeEnd
from ratecheck.instances.networks import depth, evaluate, size
from refschemes.collocation import (
    LognormalInterval,
    SparseGrid,
    least_sigma,
)
from refschemes.collocation.collocation_network import LARGEST_SIZE
from refschemes.fields import Array, Indices, Record

PROPERTIES, ERROR = ["collocation/(i)-(iv)"], ["collocation/(1.6)"]
RATIO = "ratio of the network's error to the polynomial's"
CLOSE_UP_TO = 512_000  # the size; beyond it, the errors of the many products add up to more than 1%
OUTSIDE = "largest value outside the cube"
OVER_BUDGET = altered_problem("a quarter over the size", lambda problem: {"size": int(1.25 * problem.size)})
SUPPORT_HALVED = altered_solution("support given as [-R, R]", lambda _, network: {"half_width": network.half_width / 2})


@dataclass(frozen=True)
class NetworkKind:
    scheme: str
    pose: Callable[[Field, int], Record]  # the problem of a size
    support: Callable[[Any, Array, Indices], dict[str, float]]  # from the network and `outside_the_cube`
    cut_off_in: str  # which variables, in words
    delta: Fraction  # of the error in terms of the size

    def study(self, name: str, field: Field, sizes: list[int], short: int | None = None) -> Study:
        return Study(
            f"collocation.network.{name}",
            partial(measure, kind=self, field=field),
            sizes,
            instance=f"{field}; n from {sizes[0]} to {sizes[-1]}",
            short=short,
            scheme=self.scheme,
            finest=LARGEST_SIZE,
            why_finest="That is the largest size that the reference builds.",
        )


def build(trial: Trial, problem: Any, field: Field) -> Any:
    network = trial.solve(problem)
    if network.points.shape != tuple(network.widths[[-1, 0]]) or network.widths[0] > field.dimension:
        raise RefutedError(
            "`points` needs a row per output and a column per input, and no more columns than `rho` has."
        )
    if not 1 <= network.count <= len(network.points):
        raise RefutedError(f"`count` is {network.count}, but must be from 1 to the {len(network.points)} points.")
    return network


def measure(trial: Trial, n: int, kind: NetworkKind, field: Field) -> dict[str, float]:
    network = build(trial, kind.pose(field, n), field)
    y = trial.common_rng.standard_normal((200, field.dimension))
    d, grid = network.widths[0], SparseGrid(least_sigma(field.rho, network.count, ETA))
    outputs, ratios = evaluate(network, y[:, :d]), []
    free_end, fixed_ends = FreeEnd(field.psi, max(128, d)), LognormalInterval(field.psi, max(128, d))
    for model in (fixed_ends, free_end):  # one network, two problems
        polynomial, truth = grid.interpolate(model(grid.sparse_points)), model(y)
        ratios.append(np.linalg.norm(outputs @ model(network.points) - truth) / np.linalg.norm(polynomial(y) - truth))
    return kind.support(network, *outside_the_cube(trial, network)) | {
        **closeness(trial, n, float(max(ratios))),
        "n": n,
        "m": len(network.points),
        # The polynomial's exact error is a control variate: only the ratio to it is sampled.
        "error": ratios[1] * free_end.exact_error(grid.indices, polynomial.coefficients),
        "ratio of the size to n": size(network) / n,
        "ratio of the depth to n": depth(network) / n,
        "ratio of the outputs to n": len(network.points) / n,
        "ratio of the half-width to n": network.half_width / n,
    }


def closeness(trial: Trial, n: int, ratio: float) -> dict[str, float]:
    """The rates go on to larger sizes. There the ratio is reported, since no limit for it is claimed."""
    if n <= CLOSE_UP_TO:
        return {RATIO: ratio}
    trial.leave_unchecked(
        f"No closeness to the polynomial is claimed beyond the size {CLOSE_UP_TO}. "
        f"At {trial.label} the {RATIO} is {ratio:.3f}."
    )
    return {}


def outside_the_cube(trial: Trial, network: Any) -> tuple[Array, Indices]:
    """Each of up to 100 variables in turn goes to the edge of the cube, and far beyond."""
    d = network.widths[0]
    moved = np.repeat(trial.rng.permutation(d)[:100], 2)
    y = trial.rng.standard_normal((len(moved), d))
    y[np.arange(len(moved)), moved] = np.resize([1 + 1e-9, -1e9], len(moved)) * network.half_width
    return evaluate(network, y), moved


bound = partial(BoundClaim, covers=PROPERTIES, role="reconstructed")
rate = partial(RateClaim, role="reconstructed", x="n", variable="n", floor=0)


def claims_for(
    kind: NetworkKind, study: Study, field: Field, inaccurate: Sequence[Mutant], slightly: Sequence[Mutant] = ()
) -> Iterator[Claim]:
    """The `slightly` inaccurate mutants keep the rate."""
    error_rate = partial(rate, covers=ERROR, study=study)
    yield bound(
        id=f"{study.name}.close_to_polynomial",
        statement=f"Built without u, one network of size up to {CLOSE_UP_TO} serves two problems, each within 1% of "
        "the polynomial's error.",
        covers=PROPERTIES + ERROR,
        role="observed",
        study=study,
        quantity=RATIO,
        limit=1.01,
        mutants=[*inaccurate, *slightly],
    )
    yield error_rate(
        id=f"{study.name}.error_in_m",
        statement="The network's error in L2(gamma; V) falls at least as m^-(1/q - 1/2).",
        x="m",
        order=field.rate,
        mutants=inaccurate,
    )
    yield error_rate(
        id=f"{study.name}.error_in_n",
        statement=f"In its size n it falls at least as n^-((1 - delta)(1/q - 1/2)), for delta = {kind.delta}.",
        role="observed",  # the paper has one delta for all of (i) to (v), and these sizes show none
        order=field.rate * float(1 - kind.delta),
        mutants=inaccurate,
    )
    yield bound(
        id=f"{study.name}.size",
        statement="The size is at most n.",
        study=study,
        quantity="ratio of the size to n",
        limit=1,
        mutants=[OVER_BUDGET],
    )
    yield rate(
        id=f"{study.name}.depth",
        statement="The depth is O(n^delta) for delta = 1/4, which is set from observation at these sizes.",
        role="observed",
        covers=PROPERTIES,
        study=study,
        error="ratio of the depth to n",
        order=3 / 4,
        mutants=[restated("bounded depth", order=1, margin=0.1)],
    )
    yield bound(
        id=f"{study.name}.compact_support",
        statement=f"Each output is exactly 0 once {kind.cut_off_in} has modulus T or more.",
        study=study,
        quantity=OUTSIDE,
        limit=0,
        mutants=[SUPPORT_HALVED],
    )
