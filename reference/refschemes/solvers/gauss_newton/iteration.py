"""Gauss-Newton in a box. A barrier keeps the bounds, because active-set updates cycle on these Hessians."""

import numpy as np

from refschemes.errors import NotConvergedError
from refschemes.fields import Array
from refschemes.solvers.gauss_newton.box import Box
from refschemes.solvers.gauss_newton.newton_system import NewtonSystem
from refschemes.solvers.gauss_newton.objective import ROUNDING, Objective, Point
from refschemes.solvers.gauss_newton.start import best_constant, inside, towards_the_data

MOST_STEPS = 500
MOST_HALVINGS = 25
# The next four are relative to the objective.
TOLERANCE = 1e-11  # on the decrease that a step promises
NEAR = 1e-3  # a promise below which the exact Hessian takes over: Gauss-Newton crawls if the misfit stays large
GAP_TOLERANCE = 1e-13  # on the duality gap
LEAST_GAP = GAP_TOLERANCE / 10
GAP_PER_PROMISE = 0.3  # the least gap after a hindered step, or the iterates would creep along the bounds
NEGLIGIBLE = 0.01  # of the tolerance: what the solution of a linear system may leave
KEPT_SHARE = 0.1  # of the promise, for a step to be accepted
BLOCKED = 0.5  # the barrier is switched on once less of a step fits into the box


def minimise(objective: Objective, lower: float, upper: float, start: float, tolerance: float | None = None) -> Array:
    """A local minimiser over 0 < lower <= a <= upper, or NotConvergedError, whose `last` is the last iterate."""
    tolerance = tolerance or TOLERANCE
    point = best_constant(objective, lower, upper, start)
    if point.is_exact:
        return point.a
    point = inside(point, lower, upper, start)
    box, newton = Box(point.a, lower, upper), NewtonSystem(tolerance * NEGLIGIBLE)
    point, promise, least_gap = towards_the_data(point, box, newton), np.inf, 0.0
    for _ in range(MOST_STEPS):
        size = point.value + point.rounding**2 / tolerance
        if box.is_on:
            newton.forget_factors()
            box.aim(newton.gauss_newton_step(point, box.curvature, -point.gradient), max(least_gap, LEAST_GAP * size))
        gradient = point.gradient + box.gradient
        newton_step = newton.exact_step if promise < NEAR * point.value else newton.gauss_newton_step
        step = newton_step(point, box.curvature, -gradient)
        promise = -float(gradient @ step)
        if abs(promise) <= tolerance * size and box.gap <= GAP_TOLERANCE * size:
            return box.land(point.a + step)
        if not box.is_on and box.room(step) < BLOCKED:
            box.switch_on(gap=min(abs(promise), point.value))
            continue
        point, length = line_search(point, box, step, promise)
        was_hindered = min(length, box.room(step)) <= BLOCKED
        box.advance(step, length)
        least_gap = min(GAP_PER_PROMISE * promise, box.gap) if was_hindered else 0
    raise NotConvergedError(f"no minimiser was found in {MOST_STEPS} Gauss-Newton steps", point.a)


def line_search(point: Point, box: Box, step: Array, promise: float) -> tuple[Point, float]:
    """Halve the step until a share of the promised decrease is kept, up to rounding."""
    rounding = point.rounding * np.sqrt(point.value) + ROUNDING * point.value
    if promise > 0:
        for length in 0.5 ** np.arange(MOST_HALVINGS):
            move = box.limit(length * step)
            trial = point.objective.at(box.clip(point.a + move))
            if trial.value + box.change(move) <= point.value - KEPT_SHARE * length * promise + rounding:
                return trial, length
    raise NotConvergedError(
        "no minimiser was found, because the Gauss-Newton step does not lower the objective", point.a
    )
