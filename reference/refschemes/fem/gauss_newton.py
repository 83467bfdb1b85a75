"""Gauss-Newton in a box. A barrier keeps the bounds, because active-set updates cycle on these Hessians."""

import numpy as np

from refschemes.errors import NotConvergedError
from refschemes.fem.box import Box
from refschemes.fem.least_squares import Iterate, OutputLeastSquares
from refschemes.fem.newton_system import NewtonSystem
from refschemes.fields import Array

MOST_STEPS = 500
TOLERANCE = 1e-11  # on the decrease that a step promises, relative to the objective
GAP_TOLERANCE = 1e-18  # on the duality gap; this small, active nodes land on their bound


def minimise(objective: OutputLeastSquares, lower: float, upper: float, start: float) -> Array:
    """A minimiser over lower <= a <= upper, or NotConvergedError."""
    inset = min(upper - lower, start) / 100
    point = Iterate(objective, np.full(len(objective.data), np.clip(start, lower + inset, upper - inset)))
    box, newton = Box(point.a, lower, upper), NewtonSystem()
    promise = np.inf
    for _ in range(MOST_STEPS):
        gradient = point.gradient + box.gradient
        # Near the minimiser the exact Hessian takes over: Gauss-Newton crawls if the misfit stays large.
        step = newton.solve(point, box.curvature, -gradient, exact=promise < point.value / 1000)
        promise, length = -float(gradient @ step), box.room(step)
        size = point.value + objective.state_rounding**2 / TOLERANCE
        if abs(promise) <= TOLERANCE * size and box.gap <= 10 * GAP_TOLERANCE * size:
            return box.clip(point.a + length * step, snap=1e-11)
        if length < 0.5 and not box.weight:
            box.switch_on(gap=min(abs(promise), point.value) / 10)
            continue
        point, length = line_search(point, box, step, length, promise)
        box.advance(step, length, least_gap=max(promise / 100, GAP_TOLERANCE * size))
    raise NotConvergedError(f"no minimiser after {MOST_STEPS} Gauss-Newton steps", point.a)


def line_search(point: Iterate, box: Box, step: Array, length: float, promise: float) -> tuple[Iterate, float]:
    """Halve the step until a tenth of the promised decrease is kept, up to rounding."""
    rounding = point.objective.state_rounding * np.sqrt(point.value) + 1e-14 * point.value
    for _ in range(25 if promise > 0 else 0):
        trial = Iterate(point.objective, box.clip(point.a + length * step))
        if trial.value + box.change(length * step) <= point.value - length * promise / 10 + rounding:
            return trial, length
        length /= 2
    raise NotConvergedError("no minimiser: the Gauss-Newton step does not lower the objective", point.a)
