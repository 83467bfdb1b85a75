"""The constraint lower <= a <= upper, kept by a primal-dual logarithmic barrier.

The barrier's weights are 0, which makes it vanish, until a step first runs into a bound.
"""

import numpy as np

from refschemes.fields import Array

NEARLY = 0.995  # of the way to a bound
MOST_OF_THE_WAY = 0.75  # a node on which the objective does not press goes half of the way
FASTEST_FALL = 1e-3  # of the duality gap in one step
INWARD = np.array([[1.0], [-1.0]])  # row 0 is the lower bound, row 1 the upper


class Box:
    def __init__(self, a: Array, lower: float, upper: float) -> None:
        self.lower, self.upper = lower, upper
        self.slack = np.array([a - lower, upper - a])  # kept apart from a, whose rounding it falls below
        self.multiplier = np.zeros_like(self.slack)
        self.weights = np.zeros_like(self.slack)
        self.is_arriving = np.zeros(self.slack.shape, dtype=bool)

    @property
    def is_on(self) -> bool:
        return bool(self.multiplier.any())

    @property
    def gap(self) -> float:
        """The duality gap: how much of the objective the barrier may be holding back."""
        return float(np.sum(self.multiplier * self.slack))

    @property
    def gradient(self) -> Array:
        return -np.sum(self.weights * INWARD / self.slack, axis=0)

    @property
    def curvature(self) -> Array:
        return np.sum(self.multiplier / self.slack, axis=0)

    def change(self, step: Array) -> float:
        """Of the barrier's value."""
        return -float(np.sum(self.weights * np.log1p(INWARD * step / self.slack)))

    def room(self, step: Array) -> float:
        """The fraction of the step that stays inside."""
        return _fraction_keeping_positive(self.slack, INWARD * step)

    def limit(self, step: Array) -> Array:
        """The step, with each node stopped just short of its bounds."""
        return np.clip(step, -NEARLY * self.slack[0], NEARLY * self.slack[1])

    def switch_on(self, gap: float) -> None:
        self.multiplier = gap / self.slack.size / self.slack

    def aim(self, free_step: Array, least_gap: float) -> None:
        """Set the weights by Mehrotra's rule, from the Newton step that has all of them 0.

        The further that step can go, the lower the next gap. Each weight also makes up for its second-order error.
        """
        move = INWARD * free_step
        self.is_arriving = -move > MOST_OF_THE_WAY * self.slack
        dual_move = self._dual_move(move, weights=0)
        length = _fraction_keeping_positive(self.slack, move)
        dual_length = _fraction_keeping_positive(self.multiplier, dual_move)
        reached = np.sum((self.slack + length * move) * (self.multiplier + dual_length * dual_move))
        fall = np.clip((reached / self.gap) ** 3, FASTEST_FALL, 1)
        self.weights = max(fall * self.gap, least_gap) / self.slack.size - length * move * dual_length * dual_move

    def advance(self, step: Array, length: float) -> None:
        """Follow this share of the step, with each slack and each multiplier stopped just short of 0."""
        move = INWARD * self.limit(length * step)
        dual_move = length * self._dual_move(move / length, self.weights)
        self.slack = self.slack + move
        self.multiplier = self.multiplier + np.maximum(dual_move, -NEARLY * self.multiplier)

    def _dual_move(self, move: Array, weights: Array | float) -> Array:
        """By Newton's method for multiplier * slack = weights."""
        return (weights - self.multiplier * move) / self.slack - self.multiplier

    def clip(self, a: Array) -> Array:
        return np.clip(a, self.lower, self.upper)

    def land(self, a: Array) -> Array:
        """With the nodes that are arriving at a bound set onto it."""
        return np.select(list(self.is_arriving), [self.lower, self.upper], self.clip(a))


def _fraction_keeping_positive(values: Array, step: Array) -> float:
    return 1 / max(1.0, float(np.max(-step / values)) / NEARLY)
