"""Multi-indices in very many variables, by their few non-zero entries."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from refschemes.fields import Array, Indices, require

Index = tuple[tuple[int, int], ...]  # (j, s_j) for each s_j > 0, by increasing j
MOST_INDICES = 200_000
MOST_VARIABLES = MOST_INDICES.bit_length() - 1  # of one index, since each subset of them is another index
TOO_MANY = f"an index set must have 1 to {MOST_INDICES} indices"


@dataclass(frozen=True)
class IndexTable:
    """A row per index, with its entries by increasing variable. Short rows begin with variable 0 to the degree 0."""

    variables: Indices
    degrees: Indices

    def __len__(self) -> int:
        return len(self.degrees)

    @classmethod
    def from_entries(cls, counts: Indices, variables: Indices, degrees: Indices) -> Self:
        """From the entries of all indices in a row, and how many each index has."""
        width = counts.max(initial=1)
        require(width <= MOST_VARIABLES, f"the set is not downward closed: an index has {width} non-zero degrees")
        is_entry = np.arange(width) >= width - counts[:, None]
        table = np.zeros((2, *is_entry.shape), dtype=np.intp)
        table[:, is_entry] = variables, degrees
        return cls(*table)

    @classmethod
    def from_tuples(cls, indices: Sequence[Index]) -> Self:
        entries = np.array([entry for s in indices for entry in s], dtype=np.intp).reshape(-1, 2)
        return cls.from_entries(np.array([len(s) for s in indices], dtype=np.intp), *entries.T)

    @classmethod
    def from_matrix(cls, matrix: sparse.csr_array) -> Self:
        return cls.from_entries(np.diff(matrix.indptr), matrix.indices, matrix.data)

    @classmethod
    def within_budget(cls, weights: Array, budget: float) -> Self:
        """All s whose sum of weights[j] s_j is at most the budget. Each round adds one dearer variable to each."""
        by_weight = np.argsort(weights, kind="stable")
        ranked = weights[by_weight]
        ranks = degrees = np.zeros((1, 0), dtype=np.intp)
        left, first_free = np.array([budget]), np.zeros(1, dtype=np.intp)
        rounds, room = [], MOST_INDICES - 1
        while len(left):
            rounds.append((ranks, degrees))
            affordable = np.maximum(ranked.searchsorted(left, side="right") - first_free, 0)
            require(affordable.sum() <= room, TOO_MANY)
            parent, offset = ragged(affordable)
            rank = first_free[parent] + offset
            highest = np.floor(left[parent] / ranked[rank])
            require(highest.sum() <= room, TOO_MANY)
            room -= int(highest.sum())
            choice, below = ragged(highest.astype(np.intp))
            parent, rank, degree = parent[choice], rank[choice], below + 1
            ranks, degrees = np.column_stack([ranks[parent], rank]), np.column_stack([degrees[parent], degree])
            left, first_free = left[parent] - degree * ranked[rank], rank + 1

        counts = np.arange(len(rounds)).repeat([len(ranks) for ranks, _ in rounds])
        all_ranks, all_degrees = (np.concatenate(parts, axis=None) for parts in zip(*rounds, strict=True))
        variables = by_weight[all_ranks]
        order = np.argsort(ragged(counts)[0] * len(weights) + variables, kind="stable")
        return cls.from_entries(counts, variables[order], all_degrees[order])

    def to_tuples(self) -> list[Index]:
        rows = zip(self.variables.tolist(), self.degrees.tolist(), strict=True)
        return [tuple((j, k) for j, k in zip(variables, degrees, strict=True) if k) for variables, degrees in rows]


def ragged(counts: Indices) -> tuple[Indices, Indices]:
    """All pairs (i, k) with k < counts[i].

    >>> [part.tolist() for part in ragged(np.array([2, 0, 3]))]
    [[0, 0, 2, 2, 2], [0, 1, 0, 1, 2]]
    """
    owner = np.arange(len(counts)).repeat(counts)
    starts = counts.cumsum() - counts
    return owner, np.arange(len(owner)) - starts[owner]
