"""Downward closed sets of multi-indices s, and their enumeration by a cost."""

import heapq
import math
from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from refschemes.arrays import real_array, with_axes
from refschemes.errors import InvalidProblemError
from refschemes.fields import Array, Indices, require
from refschemes.solvers.polynomials.hashing import Lookup, tags
from refschemes.solvers.polynomials.hermite import HIGHEST_DEGREE
from refschemes.solvers.polynomials.index_table import MOST_INDICES, TOO_MANY, Index, IndexTable

__all__ = ["MOST_INDICES", "Index", "IndexSet", "cheapest_first", "lowered"]

ROUNDING = 1e-12  # by this share, a weighted degree may exceed its level


def lowered(s: Index, place: int, by: int = 1) -> Index:
    """s with a lower degree in its entry number `place`."""
    j, k = s[place]
    before, after = s[:place], s[place:][1:]
    return (*before, (j, k - by), *after) if k > by else before + after


class IndexSet:
    """An index is found by its hash, which is the sum over j of s_j times a random tag of j."""

    def __init__(self, indices: Sequence[Index] | IndexTable, dimension: int, log_sigma: Array | None = None) -> None:
        require(0 < len(indices) <= MOST_INDICES, TOO_MANY)
        self.table = indices if isinstance(indices, IndexTable) else IndexTable.from_tuples(indices)
        self.dimension, self.log_sigma = dimension, log_sigma
        self.degree = int(self.table.degrees.max())
        self.active = 1 + int(self.table.variables.max())  # the variables up to the last in use
        require(self.degree <= HIGHEST_DEGREE, f"the degree is {self.degree}; the limit is {HIGHEST_DEGREE}")

        self.tags = tags(self.active, seed=0)[self.table.variables]  # of the table's entries
        self.hashes = np.einsum("ij,ij->i", self.tags, self.table.degrees.view(np.uint64))
        self.find = Lookup(self.hashes)
        require(np.diff(self.find.ranked).all(), "an index is repeated")
        self._require_closed()

    def __len__(self) -> int:
        return len(self.table)

    @cached_property
    def indices(self) -> list[Index]:
        return self.table.to_tuples()

    @cached_property
    def row(self) -> dict[Index, int]:
        return {s: row for row, s in enumerate(self.indices)}

    @classmethod
    def weighted(cls, weights: ArrayLike, level: float) -> Self:
        """All s whose weighted degree, the sum over j of weights[j] s_j, is at most `level`.

        >>> IndexSet.weighted([2, 1], level=2).indices
        [(), ((1, 1),), ((1, 2),), ((0, 1),)]
        """
        costs = with_axes("weights", real_array("weights", weights), ("J",), {})
        require(costs.size and np.all((costs > 0) & np.isfinite(costs)), "`weights` must be positive and finite")
        require(level >= 0, f"`level` must be at least 0, not {level}")
        return cls(IndexTable.within_budget(costs, level * (1 + ROUNDING)), len(costs))

    @classmethod
    def from_array(cls, degrees: Indices) -> Self:
        """From one row of degrees per index, in a dense or a sparse matrix."""
        require(degrees.shape[0] <= MOST_INDICES, TOO_MANY)
        matrix = sparse.csr_array(degrees)
        require(matrix.data.min(initial=0) >= 0, "a degree is negative")
        return cls(IndexTable.from_matrix(matrix), degrees.shape[1])

    def to_array(self) -> Indices:
        """One row of degrees per index, up to the last variable in use."""
        return self.to_sparse()[:, : self.active].toarray()

    def to_sparse(self) -> sparse.csr_array:
        """One row of degrees per index, in all variables."""
        rows, places = self.table.degrees.nonzero()
        columns = self.table.variables[rows, places]
        return sparse.csr_array((self.table.degrees[rows, places], (rows, columns)), (len(self), self.dimension))

    def _require_closed(self) -> None:
        rows, places = self.table.degrees.nonzero()
        below = self.hashes[rows] - self.tags[rows, places]
        if (lacking := np.flatnonzero(self.hashes[self.find(below)] != below)).size:
            row, place = rows[lacking[0]], places[lacking[0]]
            missing = lowered(self.indices[row], place - self.tags.shape[1])
            raise InvalidProblemError(f"the set is not downward closed: it lacks {dict(missing)} (variable: degree)")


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
