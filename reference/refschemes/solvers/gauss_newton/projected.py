"""Newton's method on the nodes that no bound holds, for a large problem in which the bounds hold many.

These leave no room for the smooth modes that make the Hessian ill-conditioned, so most steps need no factors of it.
The method can fail, and the barrier then takes over.
"""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from refschemes.fields import Array
from refschemes.solvers.factors import factorise
from refschemes.solvers.gauss_newton.box import Box
from refschemes.solvers.gauss_newton.newton_system import NewtonSystem
from refschemes.solvers.gauss_newton.objective import Point

LARGE = 3000  # nodes
CROWDED = 0.4  # the share of the nodes that a free step takes out of the box
MOST_STEPS, MOST_ITERATIONS, MOST_HALVINGS = 100, 30, 6
SHIFT = 0.05  # of the penalty's diagonal: it stands in for the misfit in the preconditioner
LEAST_GAIN = 1e-3  # of one iteration, relative to all before it
MOST_CLIPPED = 0.5  # of a step's length
DOWNHILL = 0.3  # the reach along negative curvature, relative to the box's width or to a coefficient below that
NEAR = 1e-6  # the share of the objective that a step promises when the factors take over
STIFF = 1e12  # a multiple of the penalty's diagonal that holds a node in place

Mask = NDArray[np.bool_]


def is_crowded(point: Point, step: Array, box: Box) -> bool:
    is_a_line = point.penalty.R.nnz <= 3 * len(step)
    factors_are_cheap = len(step) <= LARGE or is_a_line
    leaves = box.clip(point.a + step) != point.a + step
    return bool(not factors_are_cheap and point.penalty.diagonal.all() and leaves.mean() > CROWDED)


def along_the_bounds(point: Point, box: Box, newton: NewtonSystem, tolerance: float) -> Array | None:
    """A minimiser that an exact Newton step confirms, or None."""
    for _ in range(MOST_STEPS):
        is_held = np.where(point.gradient > 0, point.a <= box.lower, point.a >= box.upper)
        load = np.where(is_held, 0, -point.gradient)
        if not load.any():
            return point.a
        step = _rough_step(point, box, ~is_held)
        if load @ step <= NEAR * point.value:
            step = ~is_held * newton.exact_step(point, STIFF * is_held * point.penalty.diagonal, load)
            if abs(load @ step) <= tolerance * point.value:
                return box.clip(point.a + step)
        trials = (point.objective.at(box.clip(point.a + step / 2**k)) for k in range(MOST_HALVINGS))
        if (lower := next((trial for trial in trials if trial.value < point.value), None)) is None:
            break
        point = lower
    return None


def _rough_step(point: Point, box: Box, is_free: Mask) -> Array:
    """By conjugate gradients, which stop early where the bounds would clip much of the step."""
    stiffness = point.penalty.R + sparse.diags_array(SHIFT * point.penalty.diagonal)
    factors = factorise(stiffness[is_free][:, is_free])
    step, direction, preconditioned = np.zeros((3, len(point.a)))
    residual, energy = -point.gradient, np.inf
    for _ in range(MOST_ITERATIONS):
        preconditioned[is_free] = factors.solve(residual[is_free])
        previous, energy = energy, float(residual @ preconditioned)
        if not energy:
            break
        direction = preconditioned + energy / previous * direction
        image = point.hessian(direction)
        if (curvature := direction @ image) <= 0:
            reach = DOWNHILL * min(box.upper - box.lower, point.a.mean())
            return step + reach / abs(direction).max() * direction
        length = energy / curvature
        step, residual = step + length * direction, residual - length * image
        gains_little = length * energy < LEAST_GAIN * -(point.gradient @ step)
        clipped = np.linalg.norm(box.clip(point.a + step) - point.a - step)
        if gains_little or clipped > MOST_CLIPPED * np.linalg.norm(step):
            break
    return step
