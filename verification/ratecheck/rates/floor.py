"""Step 2: find where the error stops falling for reasons other than the method."""

from dataclasses import dataclass

import numpy as np

from ratecheck.rates.levels import Array, Levels

ROUND_OFF = 1e-12
DEEP, SHALLOW = 1.05e-5, 0.95e-4  # relative to the first error: a floor, and a stall
STEEPEST_ROUNDING = 5  # rounding errors grow as h^-4 in a fourth derivative; instabilities grow faster
CLEARANCE = 10  # a level this far above a floor is within 10% of its true error
STRAIGHT = 0.005  # a relative change of slope that counts as none


@dataclass(frozen=True)
class Floor:
    height: float
    levels_above: int
    certain: bool  # False where it may as well be a stall, or a slower term


def stated_floor(levels: Levels, height: float) -> Floor | None:
    if not np.any(levels.error <= CLEARANCE * height):
        return None
    return Floor(height, _levels_above(levels, height), certain=True)


def find_floor(levels: Levels) -> Floor | None:
    """The floor, if the table bends away from its line far below its first error."""
    if len(levels) < 3 or _still_falling(levels):
        return None
    height = _height(levels)
    depth = 0 if height <= ROUND_OFF else min(height, levels.error[0]) / levels.error[0]
    above = _levels_above(levels, height)
    if depth > SHALLOW or _blows_up(levels, above):
        return None
    may_be_slower_term = levels.error[-1] > ROUND_OFF and _slowing_less(levels.slopes)
    return Floor(height, above, certain=bool(depth <= DEEP and not may_be_slower_term))


def _height(levels: Levels) -> float:
    """An end that levels out shows the floor itself; the lowest error may be a dip where two terms cancel."""
    lowest, (previous, last), slopes = levels.error.min(), levels.error[-2:], levels.slopes
    flat = 0.8 * previous < last < min(1.25 * previous, 1000 * lowest)
    rebounding = 2 * slopes[-1] > slopes[-2] and slopes[-1] < 0 and last < 50 * lowest
    return float(last if flat or rebounding else lowest)


def _blows_up(levels: Levels, above: int) -> bool:
    """Whether the error climbs as rounding cannot explain: too steeply, or without having fallen first."""
    ends = levels[np.isin(np.arange(len(levels)), [int(levels.error.argmin()), len(levels) - 1])]
    if ends.error[-1] <= 1000 * max(ends.error[0], ROUND_OFF):
        return False
    return bool(above == 0 or ends.slopes[0] < -STEEPEST_ROUNDING)


def _slowing_less(slopes: Array) -> bool:
    """On the way to a floor each slope is a fraction of the last; on the way to a slower term it levels off."""
    return len(slopes) > 2 and 0 < slopes[-2] - slopes[-1] < min(slopes[-1] / 2, (slopes[-3] - slopes[-2]) / 2)


def _still_falling(levels: Levels) -> bool:
    """Whether the last slopes settle on a positive order, which no floor does."""
    slopes = levels.slopes
    earlier, change = np.diff(slopes[-3:])[[0, -1]]
    if abs(change) < STRAIGHT * slopes[-1]:
        return True
    if levels.error[-1] <= ROUND_OFF or abs(change) >= abs(earlier) / 1.5:
        return False
    recovering = earlier > 0 and 0 < change < slopes[-2] and slopes[-1] > np.median(slopes) / 3
    return bool(recovering or abs(change) < slopes[-1] / 10)


def _levels_above(levels: Levels, height: float) -> int:
    """How many levels the floor leaves unbent."""
    slopes = levels.slopes
    last = int(np.argmax(levels.error <= CLEARANCE * height)) - 1
    # A level near the floor stays if it is on the line; one further up goes if the bend starts there.
    while 1 <= last < len(levels) - 2 and abs(slopes[last] - slopes[last - 1]) < slopes[last] / 20:
        last += 1
    while last > 2 and _bends_away(slopes[:last]) and levels.error[last] < 1000 * height:
        last -= 1
    return last + 1


def _bends_away(slopes: Array) -> bool:
    earlier, change = np.diff(slopes[-3:])
    return bool(abs(change) > STRAIGHT * abs(slopes[-1]) and (abs(change) > abs(earlier) or change < 0 < earlier))
