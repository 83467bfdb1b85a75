"""The error of sparse collocation falls as m^-(1/q - 1/2) in the number m of solves."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from ratecheck.claims import BoundClaim, Claim, Premise, RateClaim, Study, Trial, altered_problem, restated
from ratecheck.instances.lognormal import (
    ETA,
    FAST,
    SLOW,
    Field,
    FreeEnd,
    gaussian_samples,
    peaks,
    sampled_error,
    weighted_maximum,
)
from ratecheck.papers.collocation.collocation_surrogate.operator import SIGN_DROPPED
from refschemes.collocation import (
    IndexSet,
    LognormalInterval,
    LognormalSquare,
    SparseGrid,
    SurrogateProblem,
    least_sigma,
)
from refschemes.fields import Array

COUNTS = [32, 64, 128, 256, 512, 1024, 2048, 2800]  # of indices; the last has over 10,000 points
UNTRUNCATED = Premise(
    "the field has twice the variables in use", lambda table: table["variables in use"].max() <= 1 / 2
)
Weights = Callable[[Array], Array]  # the true rho -> the one that chooses the indices
LAST_VARIABLES_IGNORED = altered_problem(
    "queries cut to 10 variables",
    lambda problem: {"queries": problem.queries * (np.arange(problem.queries.shape[1]) < 10)},
)


def collocate(trial: Trial, indices: IndexSet, model: Callable[[Array], Array], y: Array) -> tuple[int, Any]:
    points = SparseGrid(indices).sparse_points[:, : indices.active].toarray()
    return len(points), trial.solve(SurrogateProblem(indices.to_array(), points, model(points), y[:, : indices.active]))


def in_the_mean(trial: Trial, count: int, field: Field, kind: Any, weights: Weights) -> dict[str, float]:
    indices, on_square = least_sigma(weights(field.rho), count, ETA), kind is LognormalSquare
    model = kind(field.psi, 24 if on_square else max(128, 3 * indices.active // 2))  # cells that resolve those in use
    y, importance = gaussian_samples(trial.common_rng, 300 if on_square else 600, field.dimension)
    m, found = collocate(trial, indices, model, y)
    values = {"m": m, "variables in use": indices.active / field.dimension}
    values |= sampled_error(found.predictions - model(y), importance)
    if kind is FreeEnd:
        exact = values["exact error"] = model.exact_error(indices, found.coefficients)
        values["factor between the sampled and the exact error"] = factor_between(values["sampled error"], exact)
        whole = replace(field, dimension=Field.dimension)
        best = FreeEnd(whole.psi, len(model.scale)).exact_error(least_sigma(whole.rho, count, ETA))
        values["factor between the error and the best possible"] = factor_between(exact, best)
    return values


def factor_between(first: float, second: float) -> float:
    return max(first / second, second / first)


def uniformly(trial: Trial, count: int, field: Field) -> dict[str, float]:
    model, y = LognormalInterval(field.psi, 128), peaks(least_sigma(field.rho, 2 * count, ETA))
    m, found = collocate(trial, least_sigma(field.rho, count, ETA), model, y)
    return {"m": m, "weighted maximum error": weighted_maximum(y, found.predictions - model(y))}


def study(name: str, field: Field, kind: Any, weights: Weights = np.copy, counts: list[int] = COUNTS) -> Study:
    domain = {FreeEnd: "(0, 1) with u'(1) = 0", LognormalInterval: "(0, 1)", LognormalSquare: "the square, 24^2 cells"}
    measured = partial(in_the_mean, field=field, kind=kind, weights=weights)
    if kind is LognormalSquare:
        finest, obstacle = counts[-1], "the mesh would not resolve many more"
    else:
        finest, obstacle = 4000, "with more of them the dense array of points would take several GB"
    return Study(
        name,
        measured,
        counts,
        f"{field}; f = 1 on {domain[kind]}",
        short=4,
        scheme="collocation_surrogate",
        finest=finest,
        why_finest=f"The next set uses over half of the field's variables, against the premise, and {obstacle}.",
    )


def capped(variables: int) -> Weights:
    return lambda rho: rho[:variables]


def isotropic(variables: int) -> Weights:
    return lambda rho: np.full(variables, rho[0])


rate = partial(RateClaim, covers=["collocation/rate in m"], role="reconstructed", x="m", variable="n", floor=0)
sampled_rate = partial(rate, error="sampled error", error_bar="standard error", random=True, premises=[UNTRUNCATED])


def claims_for(name: str, field: Field) -> Iterator[Claim]:
    exact, sampled = (f"collocation.rate.{name}.{method}" for method in ("parseval", "monte_carlo"))
    oracle, bound = study(exact, field, FreeEnd), f"m^-{field.rate:.3g}, which is m^-(1/q - 1/2) for q = {field.q:g}"

    def misled(words: str, weights: Weights, counts: list[int] = COUNTS) -> Any:
        return restated(words, study=study(exact, field, FreeEnd, weights, counts), premises=[])

    yield rate(
        id=f"{exact}.bound",
        statement=f"The exact error in L2(gamma; V) falls at least as {bound}.",
        study=oracle,
        error="exact error",
        order=field.rate,
        premises=[UNTRUNCATED],
        mutants=[
            SIGN_DROPPED,
            *(misled(f"isotropic set on {d} variables", isotropic(d), COUNTS[:6]) for d in (10, 50, 1024)),
            *(misled(f"dimension cap {d}", capped(d), COUNTS[:7]) for d in (20, 50, 100)),
        ],
    )
    yield BoundClaim(
        id=f"{exact}.near_best",
        statement="The bound is not sharp here, but this is: the error is within 2% of that of the best approximation "
        "on the indices of least sigma. A field that is cut off too early would beat it.",
        covers=["collocation/rate in m"],
        study=oracle,
        quantity="factor between the error and the best possible",
        limit=1.02,
        mutants=[
            misled("dimension cap 200", capped(200)),
            restated("the field itself cut to 50 variables", study=study(exact, replace(field, dimension=50), FreeEnd)),
        ],
    )
    yield BoundClaim(
        id=f"{exact}.agrees_with_sampling",
        statement="The error sampled from the predictions is within a quarter of the exact one from the coefficients.",
        covers=["collocation/rate in m"],
        study=oracle,
        quantity="factor between the sampled and the exact error",
        limit=1.25,
        mutants=[LAST_VARIABLES_IGNORED],
    )
    yield sampled_rate(
        id=f"{sampled}.bound",
        statement=f"With u = 0 at both ends, the sampled error falls at least as {bound}.",
        study=study(sampled, field, LognormalInterval),
        order=field.rate,
        mutants=[SIGN_DROPPED, LAST_VARIABLES_IGNORED],
    )


FINITE = replace(FAST, dimension=64)
CLAIMS = [
    *claims_for("slow_decay", SLOW),
    *claims_for("fast_decay", FAST),
    sampled_rate(
        id="collocation.rate.2d.bound",
        statement="With finite elements on a square, the sampled error falls at least as m^-(1/q - 1/2).",
        covers=["collocation/rate in 2D"],
        study=replace(
            study("collocation.rate.2d", replace(FAST, dimension=256), LognormalSquare, counts=[16, 32, 64, 128, 256]),
            short=5,
        ),
        order=FAST.rate,
        mutants=[SIGN_DROPPED],
    ),
    rate(
        id="collocation.rate.uniform.polynomial",
        statement="In finitely many variables, the largest error weighted by exp(-|y|^2/4) has the same order.",
        covers=["collocation/weighted uniform rate"],
        study=Study(
            "collocation.rate.uniform",
            partial(uniformly, field=FINITE),
            COUNTS[:6],
            f"{FINITE}; the maximum over the peaks of the H_s in and just outside the set, a lower estimate",
            short=5,
            scheme="collocation_surrogate",
        ),
        error="weighted maximum error",
        order=FINITE.rate,
        mutants=[SIGN_DROPPED],
    ),
]
