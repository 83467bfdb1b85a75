"""Richardson's extrapolation: the limit L and the order p for which L + C h^p passes through three levels."""

from dataclasses import dataclass

import numpy as np
import scipy

from ratecheck.rates.levels import Array

STEEPEST = 100  # no order is searched for beyond this, either way
SAFETY_FACTOR = 1.25  # of the grid convergence index, for three or more levels


@dataclass(frozen=True)
class Triple:
    order: float  # of the changes' moduli, where they oscillate
    value: float  # on the finest of the three levels
    change: float  # from the level before
    step: float  # the logarithm of the last refinement ratio
    oscillates: bool

    @property
    def converges(self) -> bool:
        return self.order > 0 and not self.oscillates

    @property
    def changes_to_come(self) -> float:
        """The sum of all later changes, as a multiple of the last one: 1 / (r^p - 1)."""
        return float(np.exp(-self.order * self.step) / -np.expm1(-self.order * self.step))

    @property
    def correction(self) -> float:
        return self.change * self.changes_to_come

    @property
    def limit(self) -> float:
        return self.value + self.correction

    @property
    def grid_convergence_index(self) -> float | None:
        """Roache's estimate of the finest value's relative error."""
        if not (self.converges and self.value):
            return None
        return SAFETY_FACTOR * abs(self.correction / self.value)


def through(refinement: Array, values: Array) -> Triple:
    """For three levels, given as log(1/h), whose neighbouring values differ."""
    (coarse_step, step), (coarse_change, change) = np.diff(refinement), np.diff(values)
    shrinkage = np.log(abs(coarse_change)) - np.log(abs(change))

    def mismatch(order: float) -> float:
        """(h0^p - h1^p) / (h1^p - h2^p) against the ratio of the changes, in logarithms. It rises with p."""
        coarse, fine = (width * scipy.special.exprel(-abs(order) * width) for width in (coarse_step, step))
        return np.log(coarse / fine) + order * (coarse_step if order > 0 else step) - shrinkage

    if abs(coarse_step - step) < 1e-12:  # one ratio, and so a closed form
        order = shrinkage / step
    elif mismatch(-STEEPEST) < 0 < mismatch(STEEPEST):
        order = scipy.optimize.brentq(mismatch, -STEEPEST, STEEPEST, xtol=1e-14)
    else:
        order = -STEEPEST * np.sign(mismatch(0))
    oscillates = np.sign(coarse_change) != np.sign(change)
    return Triple(round(float(order), 12), float(values[-1]), float(change), float(step), bool(oscillates))
