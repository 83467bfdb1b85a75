"""Trajectories and methods for `multistep`, and the checker's own reading of (4.13) to (4.15)."""

from functools import cache

import numpy as np
import sympy
from sympy import cos, exp, sin

from ratecheck.instances.manufactured import Trajectory, t
from refschemes.fields import Array
from refschemes.multistep import Method, MultistepProblem, adams_bashforth, adams_moulton, bdf

FAMILIES = {"ab": adams_bashforth, "am": adams_moulton, "bdf": bdf}
FAMILY_NAMES = {"ab": "Adams-Bashforth", "am": "Adams-Moulton", "bdf": "BDF"}
# It solves the autonomous system y' = [[-0.1, -2], [2, -0.1]] y.
SPIRAL = Trajectory(*(exp(-t / 10) * wave(2 * t + sympy.Rational(2, 5)) for wave in (cos, sin)))


@cache
def method(family: str, steps: int) -> Method:
    return FAMILIES[family](steps)


def posed(states: Array, step: float, family: str, steps: int) -> MultistepProblem:
    alpha, beta, order = method(family, steps)
    return MultistepProblem(states, step, np.array(alpha, dtype=float), np.array(beta, dtype=float), order)


def largest_root(family: str, steps: int) -> float:
    """Of sigma (4.14), in modulus."""
    return float(np.abs(np.roots(np.array(method(family, steps).beta, dtype=float))).max(initial=0))


def linear_system(problem: MultistepProblem) -> tuple[Array, Array]:
    """Dense A and B with A f = B y: a row (4.15) for each starting value, then the rows (4.13)."""
    size, steps = len(problem.states), len(problem.alpha) - 1
    gamma = np.array(sympy.finite_diff_weights(1, range(problem.order + 1), 0)[1][-1], dtype=float)
    starts = steps - problem.explicit

    def backward(weights: Array) -> Array:
        return sum(weight * np.eye(size, k=-m) for m, weight in enumerate(weights))[steps:]  # type: ignore[index]

    forward = sum(weight * np.eye(starts, size, k=m) for m, weight in enumerate(gamma))
    A = np.vstack([np.eye(starts, size), backward(problem.beta)])[:, : size - problem.explicit]
    return A, np.vstack([forward, backward(problem.alpha)]) / problem.step
