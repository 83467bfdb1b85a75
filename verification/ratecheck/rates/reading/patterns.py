"""What a column's numbers say about it."""

import numpy as np

from ratecheck.rates.levels import Array

ROUGHLY, ROUNDING = 0.1, 0.005  # relative differences between a printed rate and the one that is derived here
MOST = 0.7  # of the rows
FALL = np.log(1.5)  # errors fall by this much from row to row, and rates do not
X_COLUMNS = 4  # x is among the first columns
DIMENSIONS = (1, 2, 3)


def is_whole(column: Array) -> bool:
    known = column[np.isfinite(column)]
    return bool(len(known) and np.all(known == np.round(known)))


def is_counter(column: Array) -> bool:
    """Whether it counts the rows, up or down, perhaps starting again for each block."""
    if len(column) < 2 or not (np.isfinite(column).all() and is_whole(column)):
        return False
    steps = np.diff(column)
    starts_again = column[1:] == column[0]
    counts_up = steps[0] == 1 and np.all((steps == 1) | starts_again)
    return bool(counts_up or np.all(steps == -1))


def steps_of(column: Array) -> Array:
    """The logarithm of the ratio between neighbouring rows; NaN where there is none."""
    with np.errstate(all="ignore"):
        steps = np.diff(np.log(np.abs(column)))
    return np.where(np.isfinite(steps), steps, np.nan)


def is_monotone(column: Array) -> bool:
    steps = steps_of(column)
    return bool(np.all(steps > 0) or np.all(steps < 0))


def keeps_falling(column: Array) -> bool:
    return len(column) > 2 and bool(np.all(steps_of(column) < -FALL))


def last_step(column: Array) -> float:
    """The logarithm of the ratio between the two largest numbers."""
    return float(steps_of(np.unique(column))[-1:].sum())


def irregularity(column: Array) -> float:
    """0 for a ladder with one ratio from level to level."""
    steps = steps_of(np.unique(column))
    return float(np.ptp(steps)) if len(steps) > 1 and not np.isnan(steps).any() else np.inf


def rate_columns(columns: Array) -> set[int]:
    """The columns that repeat another's orders or reduction factors from row to row."""
    if columns.ndim < 2 or columns.shape[1] < 2:
        return set()
    steps = np.array([steps_of(column) for column in columns])
    refinements = [np.log(2), *(np.abs(step) / dim for step in steps[:X_COLUMNS] for dim in DIMENSIONS)]
    fractional = np.array([not is_whole(column) for column in columns])
    found = set()
    with np.errstate(all="ignore"):
        derived = np.array([np.exp(steps), np.exp(-steps), *(np.abs(steps) / divisor for divisor in refinements)])
        for index, column in enumerate(np.abs(columns)):
            sources = fractional & (np.arange(len(columns)) != index)
            has_gap = not 0 < column[0] < np.inf or not 0 < column[-1] < np.inf
            may_be_rates = np.ptp(column) != 0 and not keeps_falling(column)
            if sources.any() and may_be_rates and _repeats(column, derived[:, sources], has_gap):
                found.add(index)
    return found


def _repeats(column: Array, derived: Array, has_gap: bool) -> bool:
    """A rate stands beside the finer or the coarser of its two levels, so its column has a gap at one end.

    Without that gap it might be an error that stalls near the same number, and must follow the rates' course too.
    """
    for printed in (column[1:], column[:-1]):
        known = (printed > 0) & (printed < np.inf)
        if known.sum() < (1 if has_gap else 2):
            continue
        printed, expected = printed[known], derived[..., known]
        tolerance = ROUGHLY * printed
        if not has_gap:
            course = np.ptp(expected, axis=-1, keepdims=True)
            follows = np.minimum(course / 4 + ROUNDING * printed, 2 * course + 1e-6)
            tolerance = np.minimum(tolerance, follows)
        share_that_agrees = np.mean(np.abs(expected - printed) <= tolerance, axis=-1).max()
        if share_that_agrees >= (MOST if has_gap else 1):
            return True
    return False
