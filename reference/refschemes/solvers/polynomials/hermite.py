"""Hermite polynomials H_k, orthonormal for the standard Gaussian, and interpolation at their roots."""

from functools import cache

import numpy as np
from scipy.special import roots_hermitenorm

from refschemes.fields import Array

HIGHEST_DEGREE = 300  # the Gauss weights underflow soon after
SAMPLES = 4001
BETWEEN_SAMPLES = 1.01  # room for a peak that the samples miss


def next_polynomial(k: int, y: Array, previous: Array, before: Array) -> Array:
    """H_k from H_(k-1) and H_(k-2)."""
    return (y * previous - (k - 1) ** 0.5 * before) / k**0.5


def polynomials(y: Array, degree: int) -> Array:
    """H_0(y), ..., H_degree(y), one per row."""
    rows = [np.zeros_like(y), np.ones_like(y)]
    for k in range(1, degree + 1):
        rows.append(next_polynomial(k, y, rows[-1], rows[-2]))
    return np.array(rows[1:])


def peaks(radius: float, degree: int) -> Array:
    """Bounds on |H_0|, ..., |H_degree| within the radius."""
    largest = np.abs(polynomials(np.linspace(0, radius, SAMPLES), degree)).max(axis=1)
    largest[2:] *= BETWEEN_SAMPLES
    return largest


@cache
def nodes(level: int) -> Array:
    """The roots of H_(level+1). They are symmetrised, so that levels share the node 0 exactly.

    >>> (nodes(2) ** 2).round(12).tolist()
    [3.0, 0.0, 3.0]
    """
    roots = roots_hermitenorm(level + 1)[0]
    return (roots - roots[::-1]) / 2


@cache
def to_coefficients(level: int) -> Array:
    """Values at the nodes -> Hermite coefficients of their interpolant, by Gauss quadrature."""
    values = polynomials(nodes(level), level)
    return values / np.sum(values**2, axis=0)
