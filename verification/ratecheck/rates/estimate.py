"""Step 3: the order that the levels tend to, with an interval."""

from dataclasses import dataclass, replace

import numpy as np

from ratecheck.rates.levels import Array, Levels
from ratecheck.rates.regression import CONFIDENCE, Line, fit_line, straight_run, straight_run_of_replicates
from ratecheck.rates.two_terms import slower_term

CONFIDENCE_OF_SINGLE_DRAWS = 0.99
LEAST_SCATTER_OF_SINGLE_DRAWS = 0.05
HORIZON = np.log(10)  # drift is followed through one more decade of refinement
GROWTH_IF_UNKNOWN, FASTEST_GROWTH = -0.5, 0.7  # the drift goes as h^-growth
NOTICEABLE = 0.02  # a relative change of slope that rounded errors do not explain
DWARFED = 6  # a change of slope this many times smaller than another counts as none beside it
EXPONENTIAL_FALL = 1e-4  # two terms that cancel can imitate an exponential, but not this far
EXPONENTIAL = "exponential"


@dataclass(frozen=True)
class Estimate:
    order: float
    low: float
    high: float
    first: int  # the coarsest level that was used
    method: str
    headroom: float = 0  # how far above the interval a rise, or chance, could still carry the order


def estimate_order(levels: Levels, random: bool) -> Estimate:
    if falls_exponentially(levels):
        latest, steepest = levels.slopes[-2:].mean(), levels.slopes[-2:].max()  # odd and even levels may differ
        return Estimate(latest, latest, steepest, 0, EXPONENTIAL, headroom=np.inf)
    if levels.scatter.sum() > 1e-20:
        return _from_replicates(levels)
    estimate = _from_single_errors(levels)
    if random:
        return _stretch(_from_single_draws(levels), [estimate.low, estimate.high])
    # Before and just after a slower term of the other sign cancels the leading one, its order could be anything.
    if len(levels) > 4 and (_rises_ever_faster(levels.slopes) or _rises_ever_faster(levels.slopes[:-1])):
        return _stretch(estimate, [0])
    return estimate


def falls_exponentially(levels: Levels) -> bool:
    """Whether exp(-c n^k), with n = 1/h and k = 1/2, 1 or 2, is far closer to the errors than any power of n."""
    if len(levels) < 4 or levels.error[-1] > EXPONENTIAL_FALL * levels.error[0]:
        return False
    if levels.slopes[-2:].mean() < np.median(levels.slopes):  # it has stopped getting steeper
        return False
    n = np.exp(levels.refinement - levels.refinement[-1])
    closest = min(fit_line(levels, n**k).deviation for k in (1 / 2, 1, 2))
    return 3 * closest < fit_line(levels).deviation


def _from_replicates(levels: Levels) -> Estimate:
    run = straight_run_of_replicates(levels)
    if run is None:
        return _from_single_errors(levels)
    estimate = _from_line(*run, "a regression on replicates")
    hidden_rise = NOTICEABLE * abs(estimate.order)  # a line averages over a pre-asymptotic start that scatter hides
    return replace(estimate, headroom=estimate.headroom + hidden_rise)


def _from_single_errors(levels: Levels) -> Estimate:
    slopes = levels.slopes
    if _is_smooth(slopes):
        return _from_drift(levels)
    first, line = straight_run(levels)
    estimate = _from_a_slower_term(levels, line.slope)
    if estimate:
        return estimate
    estimate = _stretch(_from_line(first, line, "a regression"), _ways_off_the_line(slopes))
    if slopes[-1] == slopes.max():  # it may be the true one, and three slopes cannot show that the rise is scatter
        reach = slopes[-1] + (slopes[-1] - slopes[-2] if len(slopes) == 3 else 0)
        return replace(estimate, headroom=max(estimate.headroom, reach - estimate.high))
    return replace(estimate, headroom=0) if slopes[-1] == slopes.min() else estimate


def _from_a_slower_term(levels: Levels, overall_slope: float) -> Estimate | None:
    """Where a ragged end is two terms that cancel: their fit is close, or the slopes soar and then collapse."""
    slopes, peak = levels.slopes, levels.slopes.argmax()
    ragged_end = np.ptp(slopes[-4:]) > abs(overall_slope) / 4
    term = slower_term(levels) if ragged_end else None
    collapsed = peak > 1 and _rises_ever_faster(slopes[: peak + 1]) and slopes[-1] < slopes[0] / 2
    if not (term and (term.convincing or collapsed) and term.order < overall_slope):
        return None
    doubt = abs(slopes[term.first] - term.order) / 4
    return Estimate(term.order, term.order - doubt, term.order + doubt, term.first, "a slower term that takes over")


def _from_single_draws(levels: Levels) -> Estimate:
    line = fit_line(levels)
    line = replace(line, deviation=max(line.deviation, LEAST_SCATTER_OF_SINGLE_DRAWS))
    half = line.half_width(CONFIDENCE_OF_SINGLE_DRAWS)
    return Estimate(line.slope, line.slope - half, line.slope + half, 0, "a regression")


def _from_line(first: int, line: Line, method: str) -> Estimate:
    """A pass rests on the lower end alone, so that end is one-sided."""
    below, above = line.half_width(2 * CONFIDENCE - 1), line.half_width(CONFIDENCE)
    return Estimate(line.slope, line.slope - below, line.slope + above, first, method, headroom=above / 2)


def _ways_off_the_line(slopes: Array) -> list[float]:
    """Orders that the fine end may be heading for, which the coarse levels would outvote in a regression."""
    drift = np.diff(slopes)
    size, turns, orders = np.abs(drift), drift[1:] * drift[:-1] < 0, []
    if turns.mean() <= 0.5 and not turns[-1]:  # scatter would zigzag more
        orders += [slopes[-1], slopes[-1] + drift[-1]]
    if size[-1] > 2 * size[-5:-1].max():  # a jump at the very end, which counts downward either way
        orders += [slopes[-1] + drift[-1], slopes[-1] - 2 * size[-1]]
    if len(size) > 6 and size[-3:].max() > DWARFED * np.median(size[:-3]):  # a straight start and a ragged end
        orders += [slopes[-2:].mean(), slopes[-3:].mean()]
    return orders


def _is_smooth(slopes: Array) -> bool:
    """Whether the last changes of slope go one way, or are dying out in a table that does not zigzag."""
    drift = np.diff(slopes)
    recent, size = drift[-3:], np.abs(drift)
    one_way = np.all(recent >= 0) or np.all(recent <= 0)
    dying = len(size) > 2 and DWARFED * max(np.sqrt(size[-1] * size[-2]), size[-1]) < size[-4:-2].max()
    zigzags = size.sum() > 3 * np.ptp(slopes)
    return bool(one_way or (dying and not zigzags))


def _from_drift(levels: Levels) -> Estimate:
    """Continue the drift of the local slopes, shrinking or growing as it last did."""
    tail = levels[-4:]
    slopes, places = tail.slopes, _midpoints(tail.refinement)
    steps = np.abs(np.diff(slopes))
    speed = steps / np.diff(places) + 1e-12
    growth = GROWTH_IF_UNKNOWN
    if len(speed) == 2:
        growth = min(np.log(speed[1] / speed[0]) / np.diff(_midpoints(places))[0], FASTEST_GROWTH)
    last, rising, growing = slopes[-1], slopes[-1] > slopes[-2], growth > 0
    horizon = min(HORIZON, 4 * (places[-1] - places[-2])) if growing else HORIZON
    to_come = speed[-1] * (np.expm1(growth * horizon) / growth if growth else horizon)
    is_long = len(levels) > len(tail)
    doubt = steps[-1] if is_long else max(steps[-1], steps[0] / 4)  # on a short ladder it may be small by chance

    # Drift that grows is a slower term taking over, even while it rises: that term then has the other sign.
    if growing or not rising:
        low = last - max(doubt, min(to_come, last))
    elif is_long and steps[-1] < steps[0]:  # a rise that dies out is no scatter, and hardly falls back
        low = last - doubt * min(1, 2 * steps[-1] / steps[0]) ** 2
    else:
        low = last - doubt
    high = last + max(doubt, 1.5 * min(to_come, speed[-1] * horizon) if rising else 0)

    headroom = 0
    if rising:
        headroom = (high - last) / 2
    elif is_long and not growing:  # a long descent that has died out may have overshot a little
        headroom = (levels.slopes.max() - last) / 10
    trend = "drift ever faster" if growing and doubt > NOTICEABLE * abs(last) else "settle"
    return Estimate(last, low, high, len(levels) - len(tail), f"local slopes that {trend}", headroom)


def _rises_ever_faster(slopes: Array) -> bool:
    drift = np.diff(slopes[-4:])
    return bool(np.all(np.diff(drift, prepend=0) > 0) and drift[-1] > NOTICEABLE * abs(slopes[-1]))


def _stretch(estimate: Estimate, orders: list[float]) -> Estimate:
    return replace(estimate, low=min([estimate.low, *orders]), high=max([estimate.high, *orders]))


def _midpoints(values: Array) -> Array:
    return (values[1:] + values[:-1]) / 2
