"""Where the iteration begins: at the best constant, and then one step on towards the data."""

import numpy as np

from refschemes.solvers.gauss_newton.box import Box
from refschemes.solvers.gauss_newton.newton_system import NewtonSystem
from refschemes.solvers.gauss_newton.objective import Objective, Point

MOST_STEPS = 100
WORTHWHILE = 0.1  # the share of the objective that a step must promise
INSET = 0.01  # of a bound or of the box's width, since a barrier cannot start on a bound


def best_constant(objective: Objective, lower: float, upper: float, start: float) -> Point:
    """By Gauss-Newton steps from `start`. This sets the coefficient's scale, whatever the units and the penalty."""
    point = constant(objective, start)
    for _ in range(MOST_STEPS):
        better = _better_constant(point, lower, upper)
        if better is None:
            break
        point = better
    return point


def _better_constant(point: Point, lower: float, upper: float) -> Point | None:
    a, slope, curvature = point.a[0], point.gradient.sum(), point.response_to_constant.sum()
    if point.is_exact or curvature <= 0 or slope**2 / (2 * curvature) < WORTHWHILE * point.value:
        return None
    step = -slope / curvature
    # The same step in 1/a comes first: it is exact for a state that is proportional to 1/a.
    candidates = [a / (1 - step / a), a + step] if step < a else [a + step]
    trials = (constant(point.objective, value) for value in np.clip(candidates, lower, upper) if value != a)
    return next((trial for trial in trials if trial.value < point.value), None)


def inside(point: Point, lower: float, upper: float, start: float) -> Point:
    """The constant itself, or `start` if the constant is near a bound."""
    least = lower + INSET * min(upper - lower, lower)
    most = upper - INSET * min(upper - lower, upper)
    return point if least <= point.a[0] <= most else constant(point.objective, np.clip(start, least, most))


def constant(objective: Objective, value: float) -> Point:
    return objective.at(np.full(objective.size, float(value)))


def towards_the_data(point: Point, box: Box, newton: NewtonSystem) -> Point:
    """A first step whose factors, unlike those at a constant coefficient, precondition all later ones."""
    if fit := point.fit.guided_by_data():
        guide = Point(point.objective, point.a, fit)
        step = newton.gauss_newton_step(guide, box.curvature, -guide.gradient)
        if box.room(step) == 1 and (trial := point.objective.at(point.a + step)).value < point.value:
            box.advance(step, 1, least_gap=0)
            return trial
        newton.forget_factors()
    return point
