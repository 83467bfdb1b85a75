"""Gauss-Newton in a box. A barrier keeps the bounds, because active-set updates cycle on these Hessians."""

import numpy as np

from refschemes.errors import NotConvergedError
from refschemes.fem.box import Box
from refschemes.fem.newton_system import NewtonSystem
from refschemes.fem.objective import Objective, Point
from refschemes.fields import Array

MOST_STEPS = 500
TOLERANCE = 1e-11  # on the decrease that a step promises, relative to the objective
GAP_TOLERANCE = 1e-18  # on the duality gap; this small, active nodes land on their bound


def minimise(objective: Objective, lower: float, upper: float, start: float, tolerance: float | None = None) -> Array:
    """A minimiser over lower <= a <= upper, or NotConvergedError."""
    tolerance = tolerance or TOLERANCE
    inset = min(upper - lower, start) / 100
    point = objective.at(np.full(objective.size, np.clip(start, lower + inset, upper - inset)))
    box, newton = Box(point.a, lower, upper), NewtonSystem()
    point, promise = head_start(point, box, newton), np.inf
    for _ in range(MOST_STEPS):
        gradient = point.gradient + box.gradient
        # Near the minimiser the exact Hessian takes over: Gauss-Newton crawls if the misfit stays large.
        step = newton.solve(point, box.curvature, -gradient, exact=promise < point.value / 1000)
        promise = -float(gradient @ step)
        size = point.value + objective.rounding**2 / tolerance
        settled = abs(promise) <= tolerance * size
        if settled and box.gap <= 10 * GAP_TOLERANCE * size:
            return box.clip(point.a + box.limit(step), snap=1e-11)
        if not box.weight and box.room(step) < 0.5:
            box.switch_on(gap=min(abs(promise), point.value) / 10)
            continue
        point, length = line_search(point, box, step, promise)
        box.advance(step, length, least_gap=GAP_TOLERANCE * size if settled else promise)
    raise NotConvergedError(f"no minimiser after {MOST_STEPS} Gauss-Newton steps", point.a)


def head_start(point: Point, box: Box, newton: NewtonSystem) -> Point:
    """A first step whose factors, unlike those at a constant coefficient, precondition all later ones."""
    if guide := point.guided_by_data():
        step = newton.solve(guide, box.curvature, -guide.gradient, exact=False)
        if box.room(step) == 1 and (trial := point.objective.at(point.a + step)).value < point.value:
            box.advance(step, 1, least_gap=0)
            return trial
        newton.inverse = None
    return point


def line_search(point: Point, box: Box, step: Array, promise: float) -> tuple[Point, float]:
    """Halve the step until a tenth of the promised decrease is kept, up to rounding."""
    rounding = point.objective.rounding * np.sqrt(point.value) + 1e-14 * point.value
    for length in 0.5 ** np.arange(25 if promise > 0 else 0):
        move = box.limit(length * step)
        trial = point.objective.at(box.clip(point.a + move))
        if trial.value + box.change(move) <= point.value - length * promise / 10 + rounding:
            return trial, length
    raise NotConvergedError("no minimiser: the Gauss-Newton step does not lower the objective", point.a)
