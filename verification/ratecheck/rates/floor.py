"""Step 2: find where the error stops falling for reasons other than the method."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from ratecheck.rates.estimate import NOTICEABLE, falls_exponentially
from ratecheck.rates.levels import Levels
from ratecheck.rates.two_terms import slower_term

ROUND_OFF = 1e-12
DEEP, SHALLOW = 1.05e-5, 0.95e-4  # relative to the first error: a floor, and a stall
STEEPEST_ROUNDING = 5  # rounding errors grow as h^-4 in a fourth derivative; instabilities grow faster
CLEARANCE = 10  # a level this far above a floor is within 10% of its true error
FAR_ABOVE = 1000  # more than any dip, or the scatter of rounding, explains
STRAIGHT = 0.005  # a relative change of slope that counts as none
FLAT = 1 / 8  # a second term is constant if its order is under this share of the first's


@dataclass(frozen=True)
class Floor:
    height: float
    levels_above: int
    kind: Literal["floor", "doubtful", "stall"]  # doubtful: it may as well be a stall, or a slower term


def stated_floor(levels: Levels, height: float) -> Floor | None:
    if not np.any(levels.error <= CLEARANCE * height):
        return None
    return Floor(height, _levels_above(levels, height), "floor")


def find_floor(levels: Levels) -> Floor | None:
    """Where the table ends by bending away from its line, and not towards another positive order."""
    if len(levels) < 3 or _still_falling(levels) or falls_exponentially(levels):
        return None
    height = _height(levels)
    depth, above = min(height, levels.error[0]) / levels.error[0], _levels_above(levels, height)
    near_round_off = height <= CLEARANCE * ROUND_OFF
    if _blows_up(levels, above):
        return None
    if depth > SHALLOW and not near_round_off:
        return Floor(height, above, "stall")
    term = slower_term(levels)
    if term and term.order > FLAT * np.median(levels.slopes):
        if term.convincing and not near_round_off:
            return None
        if term.convincing or height > ROUND_OFF:
            return Floor(height, above, "doubtful")
    return Floor(height, above, "floor" if depth <= DEEP else "doubtful")


def _height(levels: Levels) -> float:
    """An end that levels out shows the floor itself; the lowest error may be a dip where two terms cancel."""
    lowest, last = levels.error.min(), levels.error[-1]
    levels_out = abs(levels.slopes[-1]) < FLAT * levels.slopes[0]
    return float(last if levels_out and last < FAR_ABOVE * lowest else lowest)


def _blows_up(levels: Levels, above: int) -> bool:
    """Whether the error climbs as rounding cannot explain: too steeply, or without having fallen first."""
    ends = levels[np.isin(np.arange(len(levels)), [int(levels.error.argmin()), len(levels) - 1])]
    if ends.error[-1] <= FAR_ABOVE * max(ends.error[0], ROUND_OFF):
        return False
    return bool(above == 0 or ends.slopes[0] < -STEEPEST_ROUNDING)


def _still_falling(levels: Levels) -> bool:
    """Whether the last slopes settle on a positive order, which no floor does."""
    slopes = levels.slopes
    earlier, change = np.abs(np.diff(slopes[-3:]))[[0, -1]]
    settling = levels.error[-1] > ROUND_OFF and change < min(earlier, slopes[-1] / CLEARANCE)
    return bool(change < STRAIGHT * slopes[-1] or settling)


def _levels_above(levels: Levels, height: float) -> int:
    """How many levels the floor leaves unbent."""
    slopes = levels.slopes
    last = int(np.argmax(levels.error <= CLEARANCE * height)) - 1
    # A level near the floor stays if it is on the line; one further up goes if the floor bends it.
    while 1 <= last < len(levels) - 2 and abs(slopes[last] - slopes[last - 1]) < NOTICEABLE * slopes[last]:
        last += 1
    lowest = levels.error.argmin()
    noise = max(height, levels.error[lowest : lowest + 2].max())
    while last > 2 and _bent_by(levels[: last + 1], noise):
        last -= 1
    return last + 1


def _bent_by(levels: Levels, height: float) -> bool:
    """Whether a bend starts at the last level, and is no larger than a floor of this height can make it."""
    slopes = levels.slopes
    earlier, change = np.diff(slopes[-3:])
    starts = abs(change) > abs(earlier) or change < 0 < earlier
    largest = CLEARANCE * height / levels.error[-1] / np.diff(levels.refinement)[-1]
    return bool(starts and STRAIGHT * abs(slopes[-1]) < abs(change) < largest)
