"""The four steps together: a table of errors, and perhaps a claimed order, become a `Fit`."""

import math
from dataclasses import dataclass, replace

from numpy.typing import ArrayLike

from ratecheck.errors import counted
from ratecheck.rates.comparison import ClaimedOrder, RateVerdict, claimed_order
from ratecheck.rates.estimate import EXPONENTIAL, estimate_order
from ratecheck.rates.floor import ROUND_OFF, Floor, find_floor, stated_floor
from ratecheck.rates.levels import Levels, merge_levels

STATE_THE_FLOOR = "state it with --floor (in Python, floor=)"


@dataclass(frozen=True)
class Fit:
    """What a table says about its order. Without three usable levels there is no order or interval."""

    verdict: RateVerdict | None  # None where an order was measured, and none claimed
    order: float | None
    interval: tuple[float, float] | None
    reason: str
    levels: tuple[float, ...]  # the x that the order was read from, coarse to fine
    margin: float | None
    floor: float | None = None  # the height of the floor that was cut
    exponential: bool = False  # the errors fall faster than any power; `order` is then a local slope


def fit_rate(
    x: ArrayLike,
    error: ArrayLike,
    order: float | None = None,
    *,
    variable: str | None = None,
    dim: float | None = None,
    sharp: bool = False,
    margin: float | None = None,
    floor: float | None = None,
    random: bool = False,
) -> Fit:
    """Judge whether `error` falls with at least the given `order`, or with exactly that if `sharp`.

    order: without it, the order is measured and there is no verdict.
    variable: "h" (the default) if the error should fall as x falls, "n" if as x grows.
    dim: x counts cells or unknowns, and the order is in h = x^(-1/dim). Implies "n".
    margin: the smallest departure from `order` that must never pass; by default min(order/4, 1/2).
    floor: the height of a known floor, or 0 to allow none; by default it is found from the data.
    random: each error is one random draw. Repeated x are replicates and need no flag.

    >>> fit = fit_rate([0.4, 0.2, 0.1, 0.05], [0.17, 0.041, 0.0101, 0.00251], order=2)
    >>> fit.verdict, round(fit.order, 2)
    ('pass', 2.01)
    """
    if floor is not None and not 0 <= floor < math.inf:
        raise ValueError(f"floor must be finite and not negative, not {floor}")
    judge = _Judge(None if order is None else claimed_order(order, margin, sharp), random)
    table = merge_levels(x, error, variable, dim)
    if len(table) and table.error.max() <= (ROUND_OFF if floor is None else floor):
        reason = "All errors are zero or at round-off: the solution is reproduced exactly and tests nothing."
        if floor is None and table.error.any():
            reason += " If their unit is merely small, say so with --floor 0 (in Python, floor=0)."
        return judge.undecided(reason, table[:0])

    levels = table[table.error > 0]
    if floor is None:
        fit = judge.with_any_floor(levels)
    else:
        cut = stated_floor(levels, floor)
        fit = judge.above(levels, cut) if cut else judge.whole(levels)
    if len(levels) < len(table):
        fit = _adding(fit, f"The fit leaves out {counted(len(table) - len(levels), 'level')} of zero error.")
    return fit


def assert_rate(x: ArrayLike, error: ArrayLike, order: float, **options: object) -> Fit:
    """`fit_rate`, raising AssertionError unless the verdict is `pass`."""
    __tracebackhide__ = True
    fit = fit_rate(x, error, order, **options)  # type: ignore[arg-type]
    if fit.verdict != "pass":
        raise AssertionError(f"{fit.verdict}: {fit.reason}")
    return fit


@dataclass(frozen=True)
class _Judge:
    claim: ClaimedOrder | None
    random: bool

    @property
    def margin(self) -> float | None:
        return self.claim.margin if self.claim else None

    def undecided(self, reason: str, levels: Levels) -> Fit:
        return Fit("inconclusive", None, None, reason, tuple(levels.x.tolist()), self.margin)

    def whole(self, levels: Levels) -> Fit:
        if len(levels) < 3:
            return self.undecided(f"An order needs three usable levels, and this table has {len(levels)}.", levels)
        found = estimate_order(levels, self.random)
        exponential, span = found.method == EXPONENTIAL, f"{found.low:.3g} to {found.high:.3g}"
        if exponential:
            reason = f"The decay is exponential rather than algebraic: the local order has grown to {found.high:.3g}"
        else:
            reason = f"The table shows order {found.order:.3g} (interval {span}, from {found.method})"
        verdict = None
        if self.claim:
            verdict, finding = self.claim.compare(found)
            reason += f", which {finding}"
        return Fit(
            verdict,
            float(found.order),
            (float(found.low), float(found.high)),
            f"{reason}.",
            levels=tuple(levels.x[found.first :].tolist()),
            margin=self.margin,
            exponential=exponential,
        )

    def above(self, levels: Levels, cut: Floor) -> Fit:
        fit = replace(self.whole(levels[: cut.levels_above]), floor=cut.height)
        on_the_floor = counted(len(levels) - cut.levels_above, "level")
        return _adding(fit, f"The fit leaves out {on_the_floor} at a floor near {cut.height:.1e}.")

    def with_any_floor(self, levels: Levels) -> Fit:
        whole, cut = self.whole(levels), find_floor(levels)
        if cut is None:
            return whole
        above = self.above(levels, cut)
        # Scatter can look like a floor. A table that stands whole, about as tightly, has none.
        as_tight = _width(whole) <= 2 * _width(above)
        if whole.verdict == "pass" and (as_tight or cut.kind != "floor"):
            return whole
        if whole.verdict is None and as_tight:
            return whole
        if cut.kind == "stall":
            if above.verdict not in ("pass", None) or _reaches(whole, above):
                return whole
            return _adding(whole, f"The errors leave their line near {cut.height:.1e}, too early for round-off. "
                           f"If that is a known floor, such as a solver's tolerance, {STATE_THE_FLOOR}.")  # fmt: skip
        if cut.kind == "doubtful" and above.verdict != "fail":
            doubt = f"That could also be a stall or a slower term; if it is a floor, {STATE_THE_FLOOR}."
            return _adding(replace(above, verdict=above.verdict and "inconclusive"), doubt)
        return above


def _adding(fit: Fit, sentence: str) -> Fit:
    return replace(fit, reason=f"{fit.reason} {sentence}")


def _reaches(fit: Fit, other: Fit) -> bool:
    """Whether an order that is merely measured may be as high as the other."""
    return bool(fit.verdict is None and fit.interval and other.order and fit.interval[1] >= other.order)


def _width(fit: Fit) -> float:
    return fit.interval[1] - fit.interval[0] if fit.interval else math.inf
