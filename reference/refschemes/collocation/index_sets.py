"""Downward closed sets of multi-indices s, and the sets of least sigma_s."""

import heapq
import math
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice, takewhile
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from refschemes.arrays import real_array, with_axes
from refschemes.collocation.hermite import HIGHEST_DEGREE
from refschemes.fields import Array, Indices, require

Index = tuple[tuple[int, int], ...]  # (j, s_j) for each s_j > 0, by increasing j
MOST_INDICES = 200_000


def lowered(s: Index, place: int, by: int = 1) -> Index:
    j, k = s[place]
    return (*s[:place], *([(j, k - by)] if k > by else []), *s[place:][1:])


class IndexSet:
    def __init__(self, indices: Sequence[Index], dimension: int, log_sigma: Array | None = None) -> None:
        require(0 < len(indices) <= MOST_INDICES, f"an index set must have 1 to {MOST_INDICES} indices")
        self.indices, self.dimension, self.log_sigma = list(indices), dimension, log_sigma
        self.row = {s: row for row, s in enumerate(indices)}
        self.degree = max((k for s in indices for _, k in s), default=0)
        self.active = 1 + max((s[-1][0] for s in indices if s), default=0)  # the variables up to the last in use
        require(self.degree <= HIGHEST_DEGREE, f"the degree is {self.degree}; the limit is {HIGHEST_DEGREE}")
        require(len(self.row) == len(indices), "an index is repeated")
        below = (lowered(s, place) for s in indices for place in range(len(s)))
        missing = next((s for s in below if s not in self.row), None)
        require(missing is None, f"the set is not downward closed: it lacks {dict(missing or ())} (variable: degree)")

    def __len__(self) -> int:
        return len(self.indices)

    @classmethod
    def from_array(cls, degrees: Indices) -> Self:
        """From one row of degrees per index."""
        require(degrees.min(initial=0) >= 0, "a degree is negative")
        return cls([tuple((int(j), int(s[j])) for j in np.flatnonzero(s)) for s in degrees], degrees.shape[1])

    def to_array(self) -> Indices:
        degrees = np.zeros((len(self), self.active), dtype=np.intp)
        for row, s in enumerate(self.indices):
            degrees[row, [j for j, _ in s]] = [k for _, k in s]
        return degrees


def log_weight(rho: float, k: int, eta: int) -> float:
    """log w(k), where sigma_s^2 is the product of w_j(s_j) = sum over l <= eta of binom(s_j, l) rho_j^(2l)."""
    terms = [math.log(math.comb(k, power)) + 2 * power * math.log(rho) for power in range(min(k, eta) + 1)]
    return float(np.logaddexp.reduce(terms))


def least_sigma(rho: ArrayLike, count: int, eta: int = 16) -> IndexSet:
    """The `count` indices of least sigma_s. A variable with a larger rho matters less.

    >>> least_sigma([2, 3, 40], 4).indices
    [(), ((0, 1),), ((1, 1),), ((0, 2),)]
    """
    require(1 <= count <= MOST_INDICES, f"`count` must be 1 to {MOST_INDICES}, not {count}")
    return _collect(islice(_by_sigma(rho, eta), count), np.size(rho))


def below_threshold(rho: ArrayLike, xi: float, q: float, eta: int = 16) -> IndexSet:
    """Lambda(xi): all s with sigma_s^q <= xi."""
    require(xi >= 1 and q > 0, f"xi >= 1 and q > 0 must hold, not xi = {xi} and q = {q}")
    found = takewhile(lambda entry: q * entry[0] <= math.log(xi), _by_sigma(rho, eta))
    return _collect(islice(found, MOST_INDICES + 1), np.size(rho))


def _collect(entries: Iterator[tuple[float, Index]], dimension: int) -> IndexSet:
    log_sigma, indices = zip(*entries, strict=True)
    return IndexSet(indices, dimension, np.array(log_sigma))


def _by_sigma(rho: ArrayLike, eta: int) -> Iterator[tuple[float, Index]]:
    """(log sigma_s, s) in increasing order. Each s has one predecessor, so the heap meets it once."""
    values = with_axes("rho", real_array("rho", rho), ("J",), {})
    require(values.size and np.all((values > 0) & np.isfinite(values)), "`rho` must be positive and finite")
    require(eta >= 1, f"`eta` must be at least 1, not {eta}")
    variable = np.argsort(values, kind="stable").tolist()
    cost = cache(lambda j, k: log_weight(values[variable[j]], k, eta) / 2)
    heap: list[tuple[float, int, Index]] = [(0.0, 0, ())]
    while True:
        log_sigma, _, s = heapq.heappop(heap)
        j, k = s[-1] if s else (-1, 0)
        require(
            k <= HIGHEST_DEGREE, f"the degree exceeds the limit of {HIGHEST_DEGREE}; raise `eta` or take fewer indices"
        )
        yield log_sigma, tuple(sorted((variable[i], degree) for i, degree in s))
        successors = [(*s[:-1], (j, k + 1))] if s else []
        if j + 1 < len(values):
            successors += [(*s, (j + 1, 1))] + [(*s[:-1], (j + 1, 1))] * (k == 1)
        for t in successors:
            heapq.heappush(heap, (math.fsum(cost(*entry) for entry in t), sum(degree for _, degree in t), t))
