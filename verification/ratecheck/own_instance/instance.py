"""A user's instance, and what the schemes see of it at each noise level."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Literal

import numpy as np
from scipy.optimize import brentq

from ratecheck.instances.elements import Space
from ratecheck.own_instance.inputs import Field
from ratecheck.own_instance.methods import Observation
from ratecheck.own_instance.model import Meshes, Model, resolving_model
from ratecheck.own_instance.survey import Survey
from refschemes.fem import tikhonov
from refschemes.fields import Array

Rule = Callable[[float], float]  # of delta
DEFAULT_GAMMA, DEFAULT_WIDTH = 0.1, 3  # in the instance's own units, at delta = 1
DISCREPANCY = 1.05  # the misfit over delta
DECADES = 6  # of gamma on either side of the default, in which the discrepancy principle searches


def default_h(scales: Survey, delta: float) -> float:
    return DEFAULT_WIDTH * scales.length * (delta / scales.state_norm) ** 0.5


def _default_gamma(scales: Survey, delta: float) -> float:
    return DEFAULT_GAMMA * (delta * scales.length / scales.mean) ** 2 / scales.volume


@dataclass(frozen=True, eq=False)
class Instance:
    meshes: Meshes
    a: Field
    f: Field
    scales: Survey
    least_refinements: dict[float, int]  # by delta, the largest first
    gamma: Rule | Literal["discrepancy"] | None
    box: tuple[float, float]

    @cached_property
    def resolved(self) -> tuple[Model, dict[float, int]]:
        return resolving_model(self.meshes, self.a, self.f, self.least_refinements)

    @property
    def order(self) -> float | None:
        """Of Theorem 3.4."""
        return None if self.scales.beta is None else 1 / (4 * (1 + self.scales.beta))

    @property
    def summary(self) -> str:
        if self.order is None:
            return "The positivity condition fails on this instance, so Theorem 3.4 implies no rate."
        return (
            f"The positivity condition holds with beta = {self.scales.beta:g}, as measured on this instance. "
            f"For that, Theorem 3.4 implies the order {self.order:.3g} in delta."
        )

    def observation(self, delta: float, rng: np.random.Generator) -> Observation:
        model, refinements = self.resolved[0], self.resolved[1][delta]
        space = Space(model.meshes[refinements])
        gamma = self.gamma(delta) if callable(self.gamma) else _default_gamma(self.scales, delta)
        data = model.data(space, refinements, delta, rng)
        seen = Observation(space, data, delta, float(gamma), self.box, model.a, model.f, self.scales)
        return _by_discrepancy(seen) if self.gamma == "discrepancy" else seen

    def state_error(self, delta: float, state: Array) -> float:
        model, refinements = self.resolved
        return model.distance(refinements[delta], state)


def _by_discrepancy(seen: Observation) -> Observation:
    """With the gamma at which the misfit of `tikhonov` is just above delta, or the nearest that is searched."""

    @cache
    def excess(decades: float) -> float:
        misfit = tikhonov(replace(seen.problem, gamma=seen.gamma * 10**decades)).misfit or 0
        return misfit / seen.delta - DISCREPANCY

    step = 1 if excess(0) < 0 else -1
    decades: float = next((k for k in range(step, step * DECADES, step) if step * excess(k) >= 0), step * DECADES)
    if step * excess(decades) >= 0:
        decades = brentq(excess, decades - step, decades, xtol=0.01)
    return replace(seen, gamma=seen.gamma * 10**decades)
