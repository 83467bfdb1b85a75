"""Step 3: the order that the levels tend to, with an interval."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.special import chdtri, exprel, fdtri, stdtrit

from ratecheck.rates.levels import Array, Levels

CONFIDENCE = 0.95
CONFIDENCE_OF_SINGLE_DRAWS = 0.99
LEAST_SCATTER_OF_SINGLE_DRAWS = 0.05
MOST_STARTS = 32  # first levels to try, so that long tables cost no more than short ones
HORIZON = np.log(10)  # drift is followed through one more decade of refinement
GROWTH_IF_UNKNOWN, FASTEST_GROWTH = -0.5, 0.7  # the drift goes as h^-growth


@dataclass(frozen=True)
class Estimate:
    order: float
    low: float
    high: float
    first: int  # the coarsest level that was used
    method: str


def estimate_order(levels: Levels, random: bool) -> Estimate:
    if levels.scatter.sum() > 1e-20:
        return _from_replicates(levels)
    estimate = _from_single_errors(levels)
    if not random:
        return estimate
    wide = _regression(levels, 0, CONFIDENCE_OF_SINGLE_DRAWS, LEAST_SCATTER_OF_SINGLE_DRAWS)
    return _stretch(wide, estimate.low, estimate.high)


def _from_single_errors(levels: Levels) -> Estimate:
    slopes = levels.slopes
    if _outruns_every_power(levels):
        return Estimate(max(_line(levels)[0], slopes[-3]), slopes[-3], slopes.max(), 0, "ever steeper")
    drift = np.diff(slopes)
    if _is_smooth(drift):
        return _from_drift(levels)
    line = _regression(levels, _asymptotic_start(levels), CONFIDENCE)
    return _stretch(line, *_ways_off_the_line(slopes))


def _ways_off_the_line(slopes: Array) -> list[float]:
    """Orders that the fine end may be heading for, which the coarse levels would outvote in a regression."""
    drift = np.diff(slopes)
    size, turns, orders = np.abs(drift), drift[1:] * drift[:-1] < 0, []
    if turns.mean() <= 0.5 and not turns[-1]:  # scatter would zigzag more
        orders += [slopes[-1], slopes[-1] + drift[-1]]
    if size[-1] > 2 * size[-5:-1].max():  # a jump at the very end, which counts downward either way
        orders += [slopes[-1], slopes[-1] + drift[-1], slopes[-2] - size[-1]]
    if len(size) > 6 and size[-3:].max() > 5 * np.median(size[:-3]):  # a straight start and a ragged end
        orders += [slopes[-2:].mean(), slopes[-3:].mean()]
    return orders


def _outruns_every_power(levels: Levels) -> bool:
    """Slopes that multiply over many decades, as in spectral convergence. Two terms that cancel cannot."""
    slopes, deep = levels.slopes[-3:], levels.error[-1] < 1e-5 * levels.error[0]
    return bool(deep and len(slopes) == 3 and slopes[0] > 0 and np.all(slopes[1:] > 1.4 * slopes[:-1]))


def _is_smooth(drift: Array) -> bool:
    """Whether the last changes of slope go one way, or are dying out."""
    recent, size = drift[-3:], np.abs(drift)
    if len(recent) == 3 and size[-3] < size[-2:].min() / 6:
        recent = recent[1:]
    dying = len(size) > 2 and max(np.sqrt(size[-1] * size[-2]), size[-1]) < size[-4:-2].max() / 6
    return bool(np.all(recent >= 0) or np.all(recent <= 0) or dying)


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
    reach = min(HORIZON, 4 * (places[-1] - places[-2])) if growing else HORIZON
    to_come = speed[-1] * reach * exprel(growth * reach)
    doubt = max(steps[-1], steps[0] / 4 if len(levels) == 4 else 0)
    # Drift that grows is a slower term taking over, even while it rises: that term then has the other sign.
    if growing or not rising:
        low = last - max(doubt, min(to_come, last))
    else:  # the faster a rise dies out, the less it looks like scatter, and the less it can fall back
        low = last - doubt * (min(1, 2 * steps[-1] / steps[0]) ** 2 if len(levels) > 4 and steps[0] else 1)
    high = last + max(doubt, 1.5 * to_come if rising else 0)
    trend = "drifting ever faster" if growing and doubt > 0.01 * abs(last) else "settling"
    return Estimate(last, low, high, len(levels) - len(tail), f"local slopes {trend}")


def _asymptotic_start(levels: Levels) -> int:
    """The first level from which no shorter run of four or more is significantly straighter (F test)."""
    starts = _starts(len(levels) - 4)
    variances = np.array([_line(levels[start:])[2] ** 2 for start in starts])
    freedom = len(levels) - starts - 2
    for index, start in enumerate(starts[:-1]):
        later = slice(index + 1, None)
        if np.all(variances[index] <= variances[later] * fdtri(freedom[index], freedom[later], 0.99)):
            return start
    return starts[-1]


def _from_replicates(levels: Levels) -> Estimate:
    """Regression on the longest run of fine levels that is straight within the replicates' scatter."""
    for first in _starts(len(levels) - 3):
        tail = levels[first:]
        slope, leverage, deviation = _line(tail)
        freedom, line_freedom = (tail.count - 1).sum(), len(tail) - 2
        scatter, misfit = tail.scatter.sum(), deviation**2 * line_freedom
        if freedom and misfit <= scatter / freedom * chdtri(line_freedom, 0.001) * (1 + 4 / freedom):
            pooled = np.sqrt((scatter + misfit) / (freedom + line_freedom))
            half = stdtrit(freedom + line_freedom, (1 + CONFIDENCE) / 2) * max(pooled, deviation) * leverage
            return Estimate(slope, slope - half, slope + half, first, "regression on replicates")
    return _from_single_errors(levels)


def _regression(levels: Levels, first: int, confidence: float, least_scatter: float = 0) -> Estimate:
    slope, leverage, deviation = _line(levels[first:])
    quantile = stdtrit(len(levels) - first - 2, (1 + confidence) / 2)
    half = quantile * max(deviation, least_scatter) * leverage
    return Estimate(slope, slope - half, slope + half, first, "regression")


def _line(levels: Levels) -> tuple[float, float, float]:
    """Weighted least squares: the order, its standard error per unit scatter, and the scatter."""
    weights = levels.count
    t, y = (v - np.average(v, weights=weights) for v in (levels.refinement, -np.log(levels.error)))
    spread = float(weights @ t**2)
    slope = float((weights * t) @ y) / spread
    return slope, spread**-0.5, float(weights @ (y - slope * t) ** 2 / (len(levels) - 2)) ** 0.5


def _stretch(estimate: Estimate, *orders: float) -> Estimate:
    return replace(estimate, low=min([estimate.low, *orders]), high=max([estimate.high, *orders]))


def _starts(last: int) -> NDArray[np.int_]:
    return np.unique(np.linspace(0, last, MOST_STARTS).astype(int))


def _midpoints(values: Array) -> Array:
    return (values[1:] + values[:-1]) / 2
