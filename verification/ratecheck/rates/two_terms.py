"""The finest levels as |A h^p + B h^q|: is a slower term, of order q, taking over?"""

from dataclasses import dataclass

import numpy as np
import scipy

from ratecheck.rates.levels import Array, Levels
from ratecheck.rates.regression import fit_line

WINDOW = 5  # levels: one more than the model has parameters
CONVINCING = 10  # how many times closer than a line the two terms must come to the errors
TIE_BREAK = 1e-3  # four levels have several exact fits; prefer the one whose p is the first slope


@dataclass(frozen=True)
class SlowerTerm:
    order: float
    convincing: bool  # False where the fit is only the best of poor ones, or may be chance
    first: int  # the coarsest level that was used


def slower_term(levels: Levels) -> SlowerTerm | None:
    """None without four levels that start by falling."""
    first = max(len(levels) - WINDOW, 0)
    tail = levels[first:]
    if len(tail) < WINDOW - 1 or tail.slopes[0] <= 0:
        return None
    # Errors are moduli, so terms of opposite sign may have crossed after any level.
    signs = [np.where(np.arange(len(tail)) <= last, 1.0, -1.0) for last in range(len(tail))]
    misfit, order = min(_fit(tail, sign) for sign in signs)
    close = len(tail) == WINDOW and CONVINCING * misfit < fit_line(tail).deviation
    return SlowerTerm(order, bool(close), first)


def _fit(levels: Levels, signs: Array) -> tuple[float, float]:
    """The relative misfit, and q. The amplitudes are linear, so only the two orders are searched for."""
    t, log_error = levels.refinement - levels.refinement[0], np.log(levels.error)
    first_slope = levels.slopes[0]

    def misfits(orders: Array) -> Array:
        log_terms = -np.outer(t, orders) - log_error[:, None]
        terms = np.exp(log_terms - log_terms.max(axis=0))
        amplitudes = np.linalg.lstsq(terms, signs)[0]
        return np.append(terms @ amplitudes - signs, TIE_BREAK * (orders.max() - first_slope))

    orders = scipy.optimize.leastsq(misfits, [first_slope, first_slope / 4], full_output=True)[0]
    return float(np.linalg.norm(misfits(orders))), float(orders.min())
