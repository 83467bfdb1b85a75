"""Straight lines through the logarithms of the errors."""

from dataclasses import dataclass

import numpy as np
import scipy  # its subpackages load on first use, which keeps the start quick

from ratecheck.rates.levels import Array, Levels

CONFIDENCE = 0.95
CONFIDENCE_OF_A_BEND = 0.99
CONFIDENCE_OF_A_BEND_IN_REPLICATES = 0.999
MOST_STARTS = 32  # first levels to try, so that long tables cost no more than short ones


@dataclass(frozen=True)
class Line:
    slope: float
    leverage: float  # the slope's standard error per unit of deviation
    deviation: float  # of the levels from the line
    freedom: float

    def half_width(self, confidence: float) -> float:
        """Of Student's interval for the slope."""
        return float(scipy.special.stdtrit(self.freedom, (1 + confidence) / 2) * self.deviation * self.leverage)


def fit_line(levels: Levels, abscissa: Array | None = None) -> Line:
    """Least squares of -log(error) on log(1/h), or on another abscissa, weighted by the number of replicates."""
    weights, freedom = levels.count, len(levels) - 2
    t = levels.refinement if abscissa is None else abscissa
    y = -np.log(levels.error)
    t, y = t - np.average(t, weights=weights), y - np.average(y, weights=weights)
    spread = float(weights @ t**2)
    slope = float((weights * t) @ y) / spread
    variance = float(weights @ (y - slope * t) ** 2) / freedom
    return Line(slope, spread**-0.5, variance**0.5, freedom)


def straight_run(levels: Levels) -> tuple[int, Line]:
    """The first level from which no shorter run of four or more is significantly straighter (F test), and its line."""
    runs = [(first, fit_line(levels[first:])) for first in _starts(len(levels) - 4)]
    while any(_straighter(shorter, runs[0][1]) for _, shorter in runs[1:]):
        del runs[0]
    return runs[0]


def straight_run_of_replicates(levels: Levels) -> tuple[int, Line] | None:
    """The longest run of fine levels that is straight within the replicates' scatter (chi-squared test)."""
    for first in _starts(len(levels) - 3):
        tail = levels[first:]
        line, freedom = fit_line(tail), (tail.count - 1).sum()
        if not freedom:
            break
        scatter, misfit = tail.scatter.sum(), line.deviation**2 * line.freedom
        allowance = 1 + 4 / freedom  # few replicates may understate their variance
        quantile = scipy.special.chdtri(line.freedom, 1 - CONFIDENCE_OF_A_BEND_IN_REPLICATES)
        if misfit <= scatter / freedom * quantile * allowance:
            pooled = np.sqrt((scatter + misfit) / (freedom + line.freedom))
            return first, Line(line.slope, line.leverage, max(pooled, line.deviation), freedom + line.freedom)
    return None


def _straighter(line: Line, other: Line) -> bool:
    quantile = scipy.special.fdtri(other.freedom, line.freedom, CONFIDENCE_OF_A_BEND)
    return bool(other.deviation**2 > line.deviation**2 * quantile)


def _starts(last: int) -> list[int]:
    return sorted({int(first) for first in np.linspace(0, last, MOST_STARTS)})
