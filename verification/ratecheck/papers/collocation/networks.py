"""The collocation networks: properties (i) to (iv), and the error (1.6)."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from ratecheck.claims import BoundClaim, Claim, Mutant, RateClaim, Study, Trial, restated
from ratecheck.errors import RefutedError
from ratecheck.instances.lognormal import ETA, FAST, SLOW, Field, FreeEnd, peaks, weighted_maximum
from ratecheck.instances.networks import depth, evaluate, reads, size
from ratecheck.papers.collocation import mutants as bugs
from ratecheck.papers.collocation.rates import FINITE
from refschemes.collocation import LognormalInterval, MonomialProblem, NetworkProblem, SparseGrid, least_sigma

PROPERTIES, ERROR = ["collocation/(i)-(iv)"], ["collocation/(1.6)"]
RATIO = "network's error over the polynomial's"


def build(trial: Trial, n: int, field: Field) -> Any:
    fields = field.rho, ETA, n
    network = trial.solve(
        MonomialProblem(*fields, field.q) if trial.scheme == "monomial_network" else NetworkProblem(*fields)
    )
    if network.points.shape != tuple(network.widths[[-1, 0]]) or network.widths[0] > field.dimension:
        raise RefutedError("`points` must have one row per output and one column per input, at most one per rho.")
    if not 1 <= network.count <= len(network.points):
        raise RefutedError(f"`count` is {network.count}, for {len(network.points)} points.")
    return network


def measure(trial: Trial, n: int, field: Field) -> dict[str, float]:
    network, y = build(trial, n, field), trial.common_rng.standard_normal((200, field.dimension))
    d, grid = network.widths[0], SparseGrid(least_sigma(field.rho, network.count, ETA))
    outputs, ratios = evaluate(network, y[:, :d]), []
    free_end, fixed_ends = FreeEnd(field.psi, max(128, d)), LognormalInterval(field.psi, max(128, d))
    for model in (fixed_ends, free_end):  # one network, two problems
        polynomial, truth = grid.interpolate(model(grid.sparse_points)), model(y)
        ratios.append(np.linalg.norm(outputs @ model(network.points) - truth) / np.linalg.norm(polynomial(y) - truth))
    return support(trial, network) | {
        "n": n,
        "m": len(network.points),
        # The polynomial's exact error is a control variate: only the ratio to it is sampled.
        "error": ratios[1] * free_end.exact_error(grid.indices, polynomial.coefficients),
        RATIO: max(ratios),
        "size over n": size(network) / n,
        "depth over n": depth(network) / n,
        "outputs over n": len(network.points) / n,
        "half-width over n": network.half_width / n,
    }


def support(trial: Trial, network: Any) -> dict[str, float]:
    """Each of up to 100 variables in turn goes to the edge of the cube, and far beyond."""
    d = network.widths[0]
    moved = np.repeat(trial.rng.permutation(d)[:100], 2)
    y = trial.rng.standard_normal((len(moved), d))
    y[np.arange(len(moved)), moved] = np.resize([1 + 1e-9, -1e9], len(moved)) * network.half_width
    if trial.scheme != "monomial_network":
        return {"largest value outside the cube": np.abs(evaluate(network, y)).max()}
    uses = reads(network)
    return {
        "largest value outside the cube": np.abs(evaluate(network, y) * uses[moved]).max(),
        "variables of an output over log2 of 2 count": uses.sum(axis=0).max() / np.log2(2 * network.count),
    }


def uniformly(trial: Trial, n: int) -> dict[str, float]:
    network, model = build(trial, n, FINITE), LognormalInterval(FINITE.psi, 128)
    scans = np.kron(np.eye(FINITE.dimension)[:4], np.linspace(-1.1, 1.1, 45)[:, None] * network.half_width)
    y = np.vstack([peaks(least_sigma(FINITE.rho, 2 * network.count, ETA)), scans])
    difference = evaluate(network, y[:, : network.widths[0]]) @ model(network.points) - model(y)
    return {"m": len(network.points), "weighted maximum error": weighted_maximum(y, difference)}


bound = partial(BoundClaim, covers=PROPERTIES, role="as_printed")
rate = partial(RateClaim, role="as_printed", x="n", variable="n", floor=0)


def claims_for(study: Study, field: Field, inaccurate: list[Mutant], slightly: list[Mutant]) -> Iterator[Claim]:
    error_rate = partial(rate, covers=ERROR, study=study)
    yield bound(
        id=f"{study.name}.close_to_polynomial",
        statement="Built without u, one network serves two problems, each within 1% of the polynomial's error.",
        covers=PROPERTIES + ERROR,
        study=study,
        quantity=RATIO,
        limit=1.01,
        mutants=inaccurate + slightly,
    )
    yield error_rate(
        id=f"{study.name}.error_in_m",
        statement="The network's error in L2(gamma; V) falls at least as m^-(1/q - 1/2).",
        x="m",
        order=field.rate,
        mutants=inaccurate,
    )
    shared = study.scheme == "collocation_network"
    yield error_rate(
        id=f"{study.name}.error_in_n",
        statement="In its size n it falls at least as n^-((1 - delta)(1/q - 1/2)), "
        + ("even for delta = 0." if shared else "for delta = 1/4."),
        order=field.rate * (1 if shared else 3 / 4),
        mutants=inaccurate,
    )
    yield bound(
        id=f"{study.name}.size",
        statement="The size is at most n.",
        study=study,
        quantity="size over n",
        limit=1,
        mutants=[bugs.OVER_BUDGET],
    )
    yield rate(
        id=f"{study.name}.depth",
        statement="The depth is O(n^delta) for delta = 1/4. Smaller delta are out of reach at these sizes.",
        covers=PROPERTIES,
        study=study,
        error="depth over n",
        order=3 / 4,
        mutants=[restated("bounded depth", order=1, margin=0.1)],
    )
    yield bound(
        id=f"{study.name}.compact_support",
        statement=f"Each output is exactly 0 once {'any active variable' if shared else 'a variable of its own'} "
        "has modulus T or more.",
        study=study,
        quantity="largest value outside the cube",
        limit=0,
        mutants=[bugs.SUPPORT_HALVED],
    )


def study(name: str, field: Field, scheme: str, sizes: list[int], short: int | None = 6) -> Study:
    measured, instance = partial(measure, field=field), f"{field}; n from {sizes[0]} to {sizes[-1]}"
    return Study(f"collocation.network.{name}", measured, sizes, instance, short=short, scheme=scheme, finest=sizes[-1])


SIZES = [3125 * 2**k for k in range(8)]
MONOMIAL = study("monomial", FAST, "monomial_network", [4000 * 2**k for k in range(8)], short=None)
GROSS, SUBTLE = [bugs.FIXED_TOLERANCE, bugs.FIXED_RADIUS], [bugs.LOOSE_TOLERANCE, bugs.SINGLE_PRECISION]

CLAIMS = [
    *claims_for(
        study("shared.slow_decay", SLOW, "collocation_network", SIZES), SLOW, [bugs.FIXED_TOLERANCE], SUBTLE[:1]
    ),
    *claims_for(study("shared.fast_decay", FAST, "collocation_network", SIZES), FAST, GROSS, SUBTLE),
    *claims_for(MONOMIAL, FAST, [bugs.MONOMIALS_UNSCALED], []),
    rate(
        id=f"{MONOMIAL.name}.outputs",
        statement="The number of outputs is O(n^(1 - delta)) for delta = 1/8.",
        covers=PROPERTIES,
        study=MONOMIAL,
        error="outputs over n",
        order=1 / 8,
        mutants=[restated("delta = 1/2", order=1 / 2)],
    ),
    rate(
        id=f"{MONOMIAL.name}.half_width",
        statement="The half-width T of the supports is O(n^(1 - delta)) for delta = 1/4.",
        covers=PROPERTIES,
        study=MONOMIAL,
        error="half-width over n",
        order=1 / 4,
        mutants=[restated("a fixed cube", order=1)],
    ),
    bound(
        id=f"{MONOMIAL.name}.few_variables",
        statement="An output reads at most 1 + log2(count) variables, which is O(n^delta) for every delta.",
        study=MONOMIAL,
        quantity="variables of an output over log2 of 2 count",
        limit=1,
        mutants=[bugs.SHARED_INSTEAD],
    ),
    rate(
        id="collocation.network.shared.uniform",
        statement="In finitely many variables the network's weighted maximum error has the order 1/q - 1/2 in m too.",
        covers=["collocation/weighted uniform rate"],
        study=Study(
            "collocation.network.uniform",
            uniformly,
            SIZES[:6],
            f"{FINITE}; the peaks of the H_s, and scans along four axes to beyond the support",
            scheme="collocation_network",
        ),
        x="m",
        error="weighted maximum error",
        order=FINITE.rate,
        mutants=GROSS,
    ),
]
