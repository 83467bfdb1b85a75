"""The constraint lower <= a <= upper, kept by a primal-dual logarithmic barrier.

The barrier's weight is 0, which makes it vanish, until a step first runs into a bound.
"""

import numpy as np

from refschemes.fields import Array

NEARLY = 0.995  # of the way to a bound
TOUCHING = 1e-11  # a relative distance from a bound
FASTEST_FALL = 0.01  # of the duality gap in one step
INWARD = np.array([[1.0], [-1.0]])  # row 0 is the lower bound, row 1 the upper


class Box:
    def __init__(self, a: Array, lower: float, upper: float) -> None:
        self.lower, self.upper = lower, upper
        self.slack = np.array([a - lower, upper - a])  # kept apart from a, whose rounding it falls below
        self.multiplier = np.zeros_like(self.slack)
        self.weight = 0.0

    @property
    def gap(self) -> float:
        """The duality gap: how much of the objective the barrier may be holding back."""
        return float(np.sum(self.multiplier * self.slack))

    @property
    def gradient(self) -> Array:
        return -self.weight * np.sum(INWARD / self.slack, axis=0)

    @property
    def curvature(self) -> Array:
        return np.sum(self.multiplier / self.slack, axis=0)

    def change(self, step: Array) -> float:
        """Of the barrier's value."""
        return -self.weight * float(np.log1p(INWARD * step / self.slack).sum())

    def room(self, step: Array) -> float:
        """The fraction of the step that stays inside."""
        return _fraction_keeping_positive(self.slack, INWARD * step)

    def limit(self, step: Array) -> Array:
        """The step, with each node stopped just short of its bounds."""
        return np.clip(step, -NEARLY * self.slack[0], NEARLY * self.slack[1])

    def switch_on(self, gap: float) -> None:
        self.weight = gap / self.slack.size
        self.multiplier = self.weight / self.slack

    def advance(self, step: Array, length: float, least_gap: float) -> None:
        """Follow the step, then lower the weight: a hundredfold after a full step, hardly after a short one."""
        move = INWARD * self.limit(length * step)
        dual_step = (self.weight - self.multiplier * move / length) / self.slack - self.multiplier
        self.slack = self.slack + move
        if self.weight:
            dual_length = _fraction_keeping_positive(self.multiplier, dual_step)
            self.multiplier = self.multiplier + dual_length * dual_step
            centring = max((1 - min(length, dual_length)) ** 2, FASTEST_FALL)
            self.weight = min(self.weight, max(centring * self.gap, least_gap) / self.slack.size)

    def clip(self, a: Array) -> Array:
        return np.clip(a, self.lower, self.upper)

    def snap(self, a: Array) -> Array:
        """With the nodes that all but touch a bound set onto it."""
        touching = [a < self.lower * (1 + TOUCHING), a > self.upper * (1 - TOUCHING)]
        return np.select(touching, [self.lower, self.upper], a)


def _fraction_keeping_positive(values: Array, step: Array) -> float:
    return 1 / max(1.0, float(np.max(-step / values)) / NEARLY)
