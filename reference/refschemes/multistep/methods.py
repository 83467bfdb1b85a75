"""Coefficients of (4.12), in exact arithmetic. Entry m belongs to y[n-m]."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from refschemes.fields import require

Weights = tuple[Fraction, ...]


class Method(NamedTuple):
    alpha: Weights
    beta: Weights
    order: int


def adams_bashforth(steps: int) -> Method:
    """
    >>> [str(weight) for weight in adams_bashforth(2).beta]
    ['0', '3/2', '-1/2']
    """
    require(steps >= 1, f"Adams-Bashforth needs at least one step, not {steps}")
    beta = (Fraction(0), *_integral_over_last_step(range(-1, -steps - 1, -1)))
    return Method(_padded([1, -1], steps), beta, order=steps)


def adams_moulton(steps: int) -> Method:
    """With no steps this is backward Euler, which (4.12) can only write as a one-step method."""
    require(steps >= 0, f"Adams-Moulton needs at least zero steps, not {steps}")
    beta = _integral_over_last_step(range(0, -steps - 1, -1))
    return Method(_padded([1, -1], max(steps, 1)), _padded(beta, max(steps, 1)), order=steps + 1)


def bdf(steps: int) -> Method:
    """
    >>> [str(weight) for weight in bdf(2).alpha]
    ['3/2', '-2', '1/2']
    """
    require(steps >= 1, f"BDF needs at least one step, not {steps}")
    return Method(derivative_at_zero(range(0, -steps - 1, -1)), _padded([1], steps), order=steps)


def derivative_at_zero(nodes: range) -> Weights:
    """Finite difference weights: the slopes at 0 of the nodes' Lagrange polynomials."""
    return tuple(_lagrange(nodes, node)[1] for node in nodes)


def _integral_over_last_step(nodes: range) -> Weights:
    """The integrals over [-1, 0] of the nodes' Lagrange polynomials."""
    return tuple(
        sum((c * (-1) ** k / (k + 1) for k, c in enumerate(_lagrange(nodes, node))), Fraction(0)) for node in nodes
    )


def _lagrange(nodes: range, node: int) -> list[Fraction]:
    """Coefficients, lowest power first, of the polynomial that is 1 at `node` and 0 at the others."""
    numerator, denominator = [1], 1
    for other in nodes:
        if other != node:  # multiply by (t - other) / (node - other)
            numerator = [up - other * c for up, c in zip([0, *numerator], [*numerator, 0], strict=True)]
            denominator *= node - other
    return [Fraction(c, denominator) for c in numerator]


def _padded(weights: Sequence[Fraction | int], steps: int) -> Weights:
    return tuple(map(Fraction, [*weights, *[0] * (steps + 1 - len(weights))]))
