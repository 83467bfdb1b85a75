"""Tensor grids in very many variables. Indices with the same degrees, on whichever variables, are one batch."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from refschemes.fields import Array, Indices, require
from refschemes.solvers.polynomials.index_sets import IndexSet

MOST_ENTRIES = 50_000_000  # of a map from values to coefficients


def box(degrees: Indices) -> Indices:
    """Every multi-index up to `degrees`, one per row, the last variable fastest."""
    sizes = (degrees + 1).tolist()
    return np.array(np.unravel_index(np.arange(math.prod(sizes)), [1, *sizes]))[1:].T


def kronecker(matrices: Iterable[Array]) -> Array:
    product = np.ones((1, 1))
    for matrix in matrices:
        product = (product[:, None, :, None] * matrix[:, None]).reshape(len(product) * len(matrix), -1)
    return product


@dataclass(frozen=True)
class Batch:
    degrees: Indices  # the non-zero ones
    variables: Indices  # that have them, one row per index
    rows: Indices  # of the indices in their set

    @property
    def grid_size(self) -> int:
        return math.prod((self.degrees + 1).tolist())

    def where(self, kept: NDArray[np.bool_]) -> Self:
        return replace(self, variables=self.variables[kept], rows=self.rows[kept])


class Batches:
    """An index set in batches. A sparse vector is found by its hash: the sum of its variables' times entries' tags."""

    def __init__(self, indices: IndexSet) -> None:
        self.indices, members = indices, defaultdict(list)
        for row, s in enumerate(indices.indices):
            members[tuple(k for _, k in s)].append([row, *(j for j, _ in s)])
        tables = {degrees: np.array(table) for degrees, table in members.items()}
        self.batches = [Batch(np.array(degrees, int), table[:, 1:], table[:, 0]) for degrees, table in tables.items()]
        size = sum(len(batch.rows) * batch.grid_size for batch in self.batches)
        require(size <= MOST_ENTRIES, f"the tensor grids have {size} points in all; the limit is {MOST_ENTRIES}")

        self.variable_tags = _tags(indices.active, seed=0)
        self.entry_tags = _tags((indices.degree + 1) ** 2, seed=1)
        self.entry_tags[0] = 0
        hashes = np.empty(len(indices), dtype=np.uint64)
        for batch in self.batches:
            hashes[batch.rows] = self.hashes(batch, batch.degrees[None])[:, 0]
        self.by_hash, self.sorted_hashes = np.argsort(hashes), np.sort(hashes)

    def __iter__(self) -> Iterator[Batch]:
        return iter(self.batches)

    def hashes(self, batch: Batch, entries: Indices) -> NDArray[np.uint64]:
        """For each index of the batch, and each row of entries on its variables."""
        return self.variable_tags[batch.variables] @ self.entry_tags[entries].T

    def rows(self, batch: Batch, degrees: Indices) -> Indices:
        """Where the set has each row of `degrees`, on the variables of each index of the batch."""
        return self.by_hash[np.searchsorted(self.sorted_hashes, self.hashes(batch, degrees))]


class TensorGrids:
    """The grids of the chosen indices, with each of their `points` once. Degree k has `nodes(k)`."""

    def __init__(self, batches: Batches, chosen: NDArray[np.bool_], nodes: Callable[[int], Array]) -> None:
        self.batches = batches
        self.chosen = [batch.where(chosen[batch.rows]) for batch in batches if chosen[batch.rows].any()]
        entries = sum(len(batch.rows) * batch.grid_size**2 for batch in self.chosen)
        require(entries <= MOST_ENTRIES, f"the operator has {entries} entries; the limit is {MOST_ENTRIES}")

        # A node is numbered by its degree and its place there, except that all degrees share the node 0.
        coordinates = np.concatenate([nodes(k) for k in range(batches.indices.degree + 1)])
        numbers = np.where(coordinates == 0, 0, np.arange(len(coordinates)))
        grids = [numbers[batch.degrees * (batch.degrees + 1) // 2 + box(batch.degrees)] for batch in self.chosen]
        hashes = [batches.hashes(batch, grid) for batch, grid in zip(self.chosen, grids, strict=True)]
        _, first_seen, point = np.unique(np.concatenate(hashes, axis=None), return_index=True, return_inverse=True)
        order = np.argsort(first_seen)
        self.points = self._with_repeats([coordinates[grid] for grid in grids])[first_seen[order]]
        ends = np.cumsum([block.size for block in hashes])
        self.point_numbers = np.split(np.argsort(order)[point], ends[:-1])

    def __iter__(self) -> Iterator[Batch]:
        return iter(self.chosen)

    def sum(self, terms: Iterable[Array]) -> sparse.coo_array:
        """Values at the points -> coefficients. For each batch, a term holds such a matrix for each of its grids."""
        entries, rows, columns = [], [], []
        for batch, points, term in zip(self.chosen, self.point_numbers, terms, strict=True):
            size = batch.grid_size
            entries.append(term.ravel())
            rows.append(self.batches.rows(batch, box(batch.degrees)).repeat(size))
            columns.append(points.reshape(-1, size).repeat(size, axis=0).ravel())
        shape = len(self.batches.indices), self.points.shape[0]
        return sparse.coo_array((np.concatenate(entries), (np.concatenate(rows), np.concatenate(columns))), shape)

    def _with_repeats(self, grids: Sequence[Array]) -> sparse.csr_array:
        coordinates, variables, lengths = [], [], []
        for batch, grid in zip(self.chosen, grids, strict=True):
            coordinates.append(np.tile(grid.ravel(), len(batch.rows)))
            variables.append(batch.variables.repeat(len(grid), axis=0).ravel())
            lengths.append(np.full(len(batch.rows) * len(grid), len(batch.degrees)))
        starts = np.concatenate([[0], *lengths]).cumsum()
        shape = len(starts) - 1, self.batches.indices.dimension
        return sparse.csr_array((np.concatenate(coordinates), np.concatenate(variables), starts), shape)


def matching_rows(given: Array, points: sparse.csr_array) -> tuple[Indices, float]:
    """The row of `given` for each point, and their largest distance. Sorting along a generic direction pairs them."""
    others = sparse.csr_array(given)
    direction = np.random.default_rng(0).uniform(1, 2, points.shape[1])
    ranks = np.argsort(np.argsort(points @ direction))
    rows = np.argsort(others @ direction)[ranks]
    return rows, abs(others[rows] - points).max()


def _tags(count: int, seed: int) -> NDArray[np.uint64]:
    """Random odd numbers of 64 bits."""
    return np.random.default_rng(seed).integers(2**64, size=count, dtype=np.uint64) | np.uint64(1)
