"""The checker's own sparse grids: slow, and written as the definitions read. An index is a tuple of degrees."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np
from numpy.polynomial import hermite_e

from refschemes.fields import Array

Degrees = tuple[int, ...]


def hermite(k: int, y: Array) -> Array:
    return np.asarray(hermite_e.hermeval(y, [0] * k + [1]), dtype=float) / math.sqrt(math.factorial(k))


def hermite_basis(indices: Sequence[Degrees], y: Array) -> Array:
    """H_s(y), with one row per point and one column per index."""
    return np.array([np.prod([hermite(k, y[:, j]) for j, k in enumerate(s)], axis=0) for s in indices]).T


def roots(level: int) -> Array:
    return hermite_e.hermegauss(level + 1)[0]


def weight(rho: float, k: int, eta: int) -> float:
    return sum(math.comb(k, power) * rho ** (2 * power) for power in range(min(k, eta) + 1))


def sigma(s: Degrees, rho: Array, eta: int) -> float:
    return math.prod(weight(rho[j], k, eta) for j, k in enumerate(s) if k) ** 0.5


def moved(s: Degrees, j: int, by: int) -> Degrees:
    return (*s[:j], s[j] + by, *s[j + 1 :])


def differences(s: Degrees) -> Iterator[tuple[int, Degrees]]:
    """Delta_s as the sum of (-1)^|e| I_(s-e)."""
    for lower in product(*({k, max(k - 1, 0)} for k in s)):
        yield (-1) ** (sum(s) - sum(lower)), lower


def grid_points(indices: Sequence[Degrees]) -> Array:
    combination: Counter[Degrees] = Counter()
    for s in indices:
        for sign, lower in differences(s):
            combination[lower] += sign
    nodes = [roots(k).tolist() for k in range(max(map(max, indices)) + 1)]
    return np.array(sorted({p for s, c in combination.items() if c for p in product(*(nodes[k] for k in s))}))


def literal_operator(indices: Sequence[Degrees], values: dict[tuple[float, ...], float], y: Array) -> Array:
    """I_Lambda v at y, term by term in Lagrange form. The terms at points without a value cancel."""
    total = np.zeros(len(y))
    for sign, lower in (term for s in indices for term in differences(s)):
        axes = [roots(k).tolist() for k in lower]
        for point in product(*axes):
            factors = [(y[:, j] - x) / (p - x) for j, p in enumerate(point) for x in axes[j] if x != p]
            total += sign * values.get(point, 0) * np.prod(factors, axis=0)
    return total
