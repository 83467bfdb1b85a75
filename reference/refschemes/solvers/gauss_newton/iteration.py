"""Gauss-Newton in a box. A barrier keeps the bounds, because active-set updates cycle on these Hessians."""

import numpy as np

from refschemes.errors import NotConvergedError
from refschemes.fields import Array
from refschemes.solvers.gauss_newton.box import Box
from refschemes.solvers.gauss_newton.newton_system import NewtonSystem
from refschemes.solvers.gauss_newton.objective import ROUNDING, Objective, Point
from refschemes.solvers.gauss_newton.projected import along_the_bounds, is_crowded
from refschemes.solvers.gauss_newton.start import best_constant, inside, towards_the_data

MOST_STEPS = 500
MOST_HALVINGS = 25
# The next four are relative to the objective.
TOLERANCE = 1e-11  # on the decrease that a step promises
NEAR = 1e-3  # a promise below which the exact Hessian takes over: Gauss-Newton crawls if the misfit stays large
GAP_TOLERANCE = 1e-17  # on the duality gap; this small, active nodes land on their bound
LEAST_GAP = GAP_TOLERANCE / 10
FIRST_GAP = 0.1  # of the promise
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
    box, newton = Box(point.a, lower, upper), NewtonSystem(NEGLIGIBLE * tolerance)
    point, promise = towards_the_data(point, box, newton), np.inf
    for _ in range(MOST_STEPS):
        gradient = point.gradient + box.gradient
        newton_step = newton.exact_step if promise < NEAR * point.value else newton.gauss_newton_step
        step = newton_step(point, box.curvature, -gradient)
        promise = -float(gradient @ step)
        size = point.value + point.rounding**2 / tolerance
        settled = abs(promise) <= tolerance * size
        if settled and box.gap <= GAP_TOLERANCE * size:
            return box.snap(point.a + box.limit(step))
        if not box.weight and box.room(step) < BLOCKED:
            if is_crowded(point, step, box) and (found := along_the_bounds(point, box, newton, tolerance)) is not None:
                return found
            box.switch_on(gap=FIRST_GAP * min(abs(promise), point.value))
            continue
        point, length = line_search(point, box, step, promise)
        box.advance(step, length, least_gap=LEAST_GAP * size if settled else promise)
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
