"""Step 4: compare the interval with the claimed order."""

import math
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

from numpy.typing import ArrayLike

from ratecheck.rates.estimate import Estimate, estimate_order
from ratecheck.rates.floor import ROUND_OFF, Floor, find_floor, stated_floor
from ratecheck.rates.levels import Levels, merge_levels

RateVerdict = Literal["pass", "fail", "inconclusive"]
NOT_ALGEBRAIC = 10  # this far above the claim, a slope is no order


@dataclass(frozen=True)
class Fit:
    """What a table says about a claimed order. Without three usable levels there is no order or interval."""

    verdict: RateVerdict
    order: float | None
    interval: tuple[float, float] | None
    reason: str
    levels: tuple[float, ...]  # the x that the order was read from, coarse to fine
    margin: float
    floor: float | None = None  # the height of the floor that was cut


def fit_rate(
    x: ArrayLike,
    error: ArrayLike,
    order: float,
    *,
    variable: str | None = None,
    dim: float | None = None,
    sharp: bool = False,
    margin: float | None = None,
    floor: float | None = None,
    random: bool = False,
) -> Fit:
    """Judge whether `error` falls with at least the given `order`, or with exactly that if `sharp`.

    variable: "h" (the default) if the error should fall as x falls, "n" if as x grows.
    dim: x counts cells or unknowns, and the order is in h = x^(-1/dim). Implies "n".
    margin: the smallest departure from `order` that must never pass; by default min(order/4, 1/2).
    floor: the height of a known floor, or 0 to allow none; by default it is found from the data.
    random: each error is one random draw. Repeated x are replicates and need no flag.

    >>> fit = fit_rate([0.4, 0.2, 0.1, 0.05], [0.17, 0.041, 0.0101, 0.00251], order=2)
    >>> fit.verdict, round(fit.order, 2)
    ('pass', 2.01)
    """
    _check_options(order, variable, dim, margin, floor)
    margin = min(order / 4, 0.5) if margin is None else margin
    table = merge_levels(x, error, variable, dim)
    if len(table) and table.error.max() <= (ROUND_OFF if floor is None else floor):
        reason = "All errors are zero or at round-off: the solution is reproduced exactly and tests nothing."
        return Fit("inconclusive", None, None, reason, (), margin)

    levels = table[table.error > 0]
    judge = partial(_judge, order=order, margin=margin, sharp=sharp, random=random)
    fit = judge(levels)
    cut = find_floor(levels) if floor is None else stated_floor(levels, floor)
    if cut:
        above = judge(levels[: cut.levels_above])
        # Scatter can look like a floor. A table that passes whole, about as tightly, has none.
        harmless = fit.verdict == "pass" and (not cut.certain or _width(fit) <= 2 * _width(above))
        if floor is not None or not harmless:
            fit = _note_floor(above, cut, len(levels) - cut.levels_above)
    if len(levels) < len(table):
        fit = replace(fit, reason=f"{fit.reason} Left out {len(table) - len(levels)} level(s) of zero error.")
    return fit


def assert_rate(x: ArrayLike, error: ArrayLike, order: float, **options: object) -> Fit:
    """`fit_rate`, raising AssertionError unless the verdict is `pass`."""
    __tracebackhide__ = True
    fit = fit_rate(x, error, order, **options)  # type: ignore[arg-type]
    if fit.verdict != "pass":
        raise AssertionError(f"{fit.verdict}: {fit.reason}")
    return fit


def _judge(levels: Levels, order: float, margin: float, sharp: bool, random: bool) -> Fit:
    if len(levels) < 3:
        reason = f"An order needs three usable levels, and this table has {len(levels)}."
        return Fit("inconclusive", None, None, reason, tuple(levels.x.tolist()), margin)
    found = estimate_order(levels, random)
    verdict, finding = _compare(found, order, margin, sharp)
    reason = f"Order {found.order:.3g} ({found.low:.3g} to {found.high:.3g}, {found.method}) {finding}."
    used = tuple(levels.x[found.first :].tolist())
    return Fit(verdict, float(found.order), (float(found.low), float(found.high)), reason, used, margin)


def _note_floor(fit: Fit, cut: Floor, count: int) -> Fit:
    reason = f"{fit.reason} Cut {count} level(s) at a floor near {cut.height:.1e}."
    if fit.verdict == "pass" and not cut.certain:
        reason += " It may be a stall or a slower term instead; state the floor if it is known."
        fit = replace(fit, verdict="inconclusive")
    return replace(fit, reason=reason, floor=cut.height)


def _width(fit: Fit) -> float:
    return fit.interval[1] - fit.interval[0] if fit.interval else math.inf


def _compare(estimate: Estimate, order: float, margin: float, sharp: bool) -> tuple[RateVerdict, str]:
    low, high, claim = estimate.low - order, estimate.high - order, f"the claimed {order:.3g}"
    if estimate.order > order + NOT_ALGEBRAIC:
        return "fail" if sharp and low > 0 else "inconclusive", f"is too far above {claim} to be algebraic"
    margin *= 1 - 1e-9  # a departure of exactly the margin must not pass by rounding
    not_slower = low > -margin and high >= -margin / 2
    not_faster = high < margin and low <= margin / 2
    if not_slower and not_faster:
        return "pass", f"meets {claim}"
    if not_slower and not sharp:
        return "pass", f"is faster than claimed ({order:.3g})" if low > 0 else f"meets {claim}"
    if high < 0 and low + high < -margin:
        return "fail", f"falls short of {claim}" + (": the errors grow" if estimate.high < 0 else "")
    if sharp and low > 0 and low + high > margin:
        return "fail", f"is faster than claimed, and the claim of {order:.3g} is sharp"
    rival = order + margin if not_slower else order - margin
    return "inconclusive", f"cannot tell {claim} from {rival:.3g}; add finer levels or replicates"


def _check_options(
    order: float, variable: str | None, dim: float | None, margin: float | None, floor: float | None
) -> None:
    for name, value in {"order": order, "dim": dim, "margin": margin}.items():
        if value is not None and not 0 < value < math.inf:
            raise ValueError(f"{name} must be positive and finite, not {value}")
    if floor is not None and not 0 <= floor < math.inf:
        raise ValueError(f"floor must be finite and not negative, not {floor}")
    if variable not in (None, "h", "n"):
        raise ValueError(f"variable must be 'h' or 'n', not {variable!r}")
    if dim and variable == "h":
        raise ValueError("dim says that x counts cells or unknowns, which contradicts variable 'h'")
