"""Downward closed sets of multi-indices s, and their enumeration by a cost."""

import heapq
import math
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Self

import numpy as np

from refschemes.fields import Array, Indices, require
from refschemes.solvers.polynomials.hermite import HIGHEST_DEGREE

Index = tuple[tuple[int, int], ...]  # (j, s_j) for each s_j > 0, by increasing j
MOST_INDICES = 200_000


def lowered(s: Index, place: int, by: int = 1) -> Index:
    """s with a lower degree in its entry number `place`."""
    j, k = s[place]
    before, after = s[:place], s[place:][1:]
    return (*before, (j, k - by), *after) if k > by else before + after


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


def cheapest_first(weights: Array, cost: Callable[[float, int], float]) -> Iterator[tuple[float, Index]]:
    """All (total, s) by increasing total, the sum over j of cost(weights[j], s_j), which must grow in both."""
    variable = np.argsort(weights, kind="stable").tolist()
    cost_of = cache(lambda rank, k: cost(weights[variable[rank]], k))
    heap: list[tuple[float, int, Index]] = [(0.0, 0, ())]  # total cost, total degree, and s by ranks
    while True:
        total, _, s = heapq.heappop(heap)
        too_high = s and s[-1][1] > HIGHEST_DEGREE
        require(not too_high, f"the degree exceeds the limit of {HIGHEST_DEGREE}; raise `eta` or take fewer indices")
        yield total, tuple(sorted((variable[rank], k) for rank, k in s))
        for t in _successors(s, len(weights)):
            heapq.heappush(heap, (math.fsum(cost_of(*entry) for entry in t), sum(k for _, k in t), t))


def _successors(s: Index, dimension: int) -> Iterator[Index]:
    """Each index is the successor of exactly one other, which costs no more."""
    j, k = s[-1] if s else (-1, 0)
    if s:
        yield (*s[:-1], (j, k + 1))
    if j + 1 < dimension:
        yield (*s, (j + 1, 1))
        if k == 1:
            yield (*s[:-1], (j + 1, 1))
