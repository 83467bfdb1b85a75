"""The energy arguments behind Theorem 2.4 and Remark 3.1, on coefficients that Hypothesis draws."""

from functools import cache, partial
from typing import Any

import numpy as np
import sympy
from hypothesis import strategies
from sympy import exp, pi, sin

from ratecheck.claims import PropertyClaim, Trial, restated
from ratecheck.instances.manufactured import DiffusionSolution, Function, x, y
from refschemes.fields import Array

Wave = tuple[float, float, float, float]  # amplitude, the two wave numbers, phase
WAVES = strategies.tuples(*(strategies.floats(*span) for span in [(0.05, 1), (-6, 6), (-6, 6), (0, 6)]))
FIRST, SECOND = sympy.symbols("p:4", real=True), sympy.symbols("q:4", real=True)
TRUE, OTHER = (middle + w[0] * sin(w[1] * x + w[2] * y + w[3]) for middle, w in [(2, FIRST), (2.25, SECOND)])
NODES, WEIGHTS = np.polynomial.legendre.leggauss(48)
LINE, DX = (NODES + 1) / 2, WEIGHTS / 2


@cache
def _compiled(expression: Any) -> Function:
    return Function(expression, (x, y, *FIRST, *SECOND))


def at(expression: Any, xs: Any, ys: Any, true: Wave, other: Wave) -> Array:
    return _compiled(expression)(np.array(np.broadcast_arrays(xs, ys, *true, *other)))


def over_square(expression: Any, true: Wave, other: Wave) -> float:
    return float(DX @ at(expression, LINE[:, None], LINE, true, other) @ DX)


def gradient_product(u: Any, v: Any) -> Any:
    return u.diff(x) * v.diff(x) + u.diff(y) * v.diff(y)


@cache
def weighted_identity() -> tuple[Any, Any]:
    u, relative = sin(pi * x) * sin(pi * y) * exp(x * y / 3), (TRUE - OTHER) / TRUE
    f = DiffusionSolution(TRUE, u, dim=2).f.expression
    return (TRUE - OTHER) * gradient_product(u, relative * u), relative**2 * (f * u + TRUE * gradient_product(u, u))


def weighted_defect(trial: Trial, true: Wave, other: Wave, factor: float = 1 / 2) -> float:
    left, right = (over_square(side, true, other) for side in weighted_identity())
    return abs(left / (factor * right) - 1)


@cache
def exponential_identity() -> tuple[Any, Any, Any, Any]:
    """With nu = (1, 0) and k = 1. The last two are the boundary term, as a flux along x and along y."""
    u, e, decay = x + y / 2 + sin(x + 2 * y) / 8, TRUE - OTHER, exp(-2 * x)
    left = e**2 * (u.diff(x) + (u.diff(x, 2) + u.diff(y, 2)) / 2) * decay
    return left, -e * gradient_product(u, e * decay), e**2 * decay * u.diff(x) / 2, e**2 * decay * u.diff(y) / 2


def exponential_defect(trial: Trial, true: Wave, other: Wave, with_boundary: bool) -> float:
    left, right, along_x, along_y = exponential_identity()
    sides = [at(along_x, end, LINE, true, other) + at(along_y, LINE, end, true, other) for end in (0, 1)]
    boundary = DX @ (sides[1] - sides[0]) if with_boundary else 0
    return abs(float(over_square(right, true, other) + boundary) / over_square(left, true, other) - 1)


def inequality_ratio(trial: Trial, true: Wave, other: Wave, constant: float = 1) -> float:
    """On (0, 1) with f = 1, where a u' = C - x. Sums over 4,000 midpoints."""
    xs = (np.arange(4000) + 0.5) / 4000
    a_true, a, steep_true, steep = (at(e, xs, 0, true, other) for e in (TRUE, OTHER, TRUE.diff(x), OTHER.diff(x)))
    slope_true, slope = ((np.sum(xs / c) / np.sum(1 / c) - xs) / c for c in (a_true, a))
    u, relative = (np.cumsum(slope_true) - slope_true / 2) / len(xs), (a_true - a) / a_true

    def norm(values: Array) -> float:
        return float(np.sqrt(np.mean(values**2)))

    rough = (norm(steep_true - steep) + np.abs(relative).max() * norm(steep_true)) / a_true.min()
    c = 2 * a.max() * (u.max() * rough + np.abs(relative).max() * norm(slope_true))
    return np.mean(relative**2 * (u + a_true * slope_true**2)) / (constant * c * norm(slope_true - slope))


drawn = partial(
    PropertyClaim,
    given={"true": WAVES, "other": WAVES},
    instance="a' = 2 + a plane wave and a = 2.25 + another, of amplitude up to 1 and wave numbers up to 6",
)
exponential = partial(drawn, covers=["survey/Remark 3.1"], quantity="relative defect", limit=1e-8)
PRINTED, COMPLETE = (partial(exponential_defect, with_boundary=flag) for flag in (False, True))

CLAIMS = [
    drawn(
        id="stability.positivity.identity",
        statement="With phi = (a' - a) u' / a', the form ((a' - a) grad u', grad phi) is half the weighted error.",
        covers=["survey/Theorem 2.4"],
        role="as_printed",
        quantity="relative defect",
        measure=weighted_defect,
        limit=1e-8,
        mutants=[restated("without the factor 1/2", measure=partial(weighted_defect, factor=1))],
    ),
    drawn(
        id="stability.positivity.inequality",
        statement="The weighted error is at most c |grad(u' - u)|, where, with e = (a' - a)/a', c = 2 max a "
        "(max u' (|grad(a' - a)| + max|e| |grad a'|) / min a' + max|e| |grad u'|).",
        covers=["survey/Theorem 2.4", "survey/Remark 2.5"],
        role="as_printed",
        quantity="ratio of the two sides",
        measure=inequality_ratio,
        limit=1 + 1e-6,  # the sums are good to 1e-7
        examples=[{"true": (0.05, 0, 0, 0), "other": (1, 0, 0, 1.5)}],  # for constants it is an equality
        mutants=[restated("9/10 of the constant", measure=partial(inequality_ratio, constant=0.9))],
    ),
    exponential(
        id="stability.non_vanishing_gradient.boundary_term_dropped",
        statement="The identity in Remark 3.1 drops a boundary term, and is false.",
        role="counterexample",
        measure=PRINTED,
        mutants=[restated("the same search with the boundary term", measure=COMPLETE)],
    ),
    exponential(
        id="stability.non_vanishing_gradient.identity",
        statement="It holds with half the boundary integral of (a' - a)^2 exp(-2 k x.nu) du'/dn added on the right.",
        role="corrected",
        measure=COMPLETE,
        mutants=[restated("without the boundary term", measure=PRINTED)],
    ),
]
