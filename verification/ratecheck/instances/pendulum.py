"""The pendulum: its flow, and the leading term of a multistep method's inverse modified equation."""

from functools import cache
from math import factorial

import numpy as np
import sympy

from ratecheck.instances.manufactured import Function, x, y
from ratecheck.instances.multistep_problems import method
from refschemes.fields import Array

FIELD = sympy.Matrix([y, -sympy.sin(x)])


def flow(starts: Array, times: Array) -> Array:
    """starts x times x 2"""
    from scipy.integrate import solve_ivp  # slow to import

    def field(_: float, states: Array) -> Array:
        return derivative(0, states.reshape(-1, 2).T).ravel()

    path = solve_ivp(field, (0, times[-1]), starts.ravel(), "DOP853", times, rtol=1e-13, atol=1e-14)
    return path.y.reshape(len(starts), 2, -1).transpose(0, 2, 1)


def derivative(order: int, points: Array) -> Array:
    """D^order f, one row per point, where D differentiates along f."""
    return np.array([component(points) for component in _derivative(order)]).T


@cache
def _derivative(order: int) -> list[Function]:
    field = FIELD
    for _ in range(order):
        field = field.jacobian([x, y]) * FIELD
    return [Function(component, (x, y)) for component in field]


def leading_coefficient(family: str, steps: int) -> float:
    """xi, in rho(e^z) / (z sigma(e^z)) = 1 + xi z^p + ...

    >>> leading_coefficient("ab", 1), leading_coefficient("bdf", 3)
    (0.5, -0.25)
    """
    alpha, beta, p = method(family, steps)
    rho = sum(a * (-m) ** (p + 1) for m, a in enumerate(alpha)) / factorial(p + 1)
    return float((rho - sum(b * (-m) ** p for m, b in enumerate(beta)) / factorial(p)) / sum(beta))
