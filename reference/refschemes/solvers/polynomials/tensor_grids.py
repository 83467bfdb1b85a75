"""Tensor grids in very many variables. Indices of the same kind, on whichever variables, are handled as one batch."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from refschemes.fields import Array, Indices, require
from refschemes.solvers.polynomials.grid_sum import GridSum, TensorProduct
from refschemes.solvers.polynomials.hashing import distinct, tags
from refschemes.solvers.polynomials.index_sets import IndexSet
from refschemes.solvers.polynomials.index_table import ragged

MOST_ENTRIES = 50_000_000  # of a map from values to coefficients


def box(degrees: Indices) -> Indices:
    """Every multi-index up to `degrees`, one per row, the last variable fastest. Of several, up to the largest."""
    sizes = (degrees.max(axis=tuple(range(degrees.ndim - 1))) + 1).tolist()
    return np.array(np.unravel_index(np.arange(math.prod(sizes)), [1, *sizes]))[1:].T


@dataclass(frozen=True)
class Batch:
    """Indices with the same number of variables."""

    rows: Indices  # in their set
    degrees: Indices  # the non-zero ones. Each index has a matrix with one row, to go with any number of others.


class Batches:
    """An index set, by the number of variables."""

    def __init__(self, indices: IndexSet) -> None:
        self.indices = indices

    def __iter__(self) -> Iterator[Batch]:
        degrees = self.indices.table.degrees
        counts, width = np.count_nonzero(degrees, axis=1), degrees.shape[1]
        size = np.prod(degrees + 1.0, axis=1).sum()
        require(size <= MOST_ENTRIES, f"the tensor grids have {size:.0f} points in all; the limit is {MOST_ENTRIES}")
        for count in range(counts.max() + 1):
            rows = np.flatnonzero(counts == count)
            yield Batch(rows, degrees[rows, None, width - count :])

    def rows(self, batch: Batch, degrees: Indices) -> Indices:
        """Where the set has each row of an index's `degrees`, on the variables of that index."""
        first = self.indices.tags.shape[1] - degrees.shape[-1]
        hashes = np.einsum("ijk,ik->ij", degrees.view(np.uint64), self.indices.tags[batch.rows, first:])
        return self.indices.find(hashes)


@dataclass(frozen=True)
class Grids:
    """Those of the indices that have the same non-zero degrees."""

    rows: Indices  # of the indices in their set
    degrees: list[int]


class TensorGrids:
    """The grids of the chosen indices, with each of their `points` once. Degree k has `nodes(k)`."""

    def __init__(self, batches: Batches, chosen: NDArray[np.bool_], nodes: Callable[[int], Array]) -> None:
        self.indices = indices = batches.indices
        rows, self.groups = _grouped(indices, chosen)
        degrees = indices.table.degrees[rows]
        entries = np.prod((degrees + 1.0) ** 2, axis=1).sum()
        require(entries <= MOST_ENTRIES, f"the operator has {entries:.0f} entries; the limit is {MOST_ENTRIES}")

        # The nodes of all degrees in a row. All degrees share the node 0, whose tag is that of an absent variable.
        coordinates = np.concatenate([nodes(k) for k in range(indices.degree + 1)])
        node_tags = tags(len(coordinates), seed=1) * (coordinates != 0)

        # Variable by variable, each point of each grid branches into one per node.
        owner = np.arange(len(rows))
        point_hashes = index_hashes = np.zeros(len(rows), dtype=np.uint64)
        branchings = []
        for degree, tag in zip(degrees.T, indices.tags[rows].T, strict=True):
            parent, step = ragged(degree[owner] + 1)
            owner = owner[parent]
            node, tag = (degree * (degree + 1) // 2)[owner] + step, tag[owner]
            point_hashes = point_hashes[parent] + tag * node_tags[node]
            index_hashes = index_hashes[parent] + tag * step.view(np.uint64)
            branchings.append((parent, node))

        self.coefficient_rows = indices.find(index_hashes)
        kept, self.point_numbers = distinct(point_hashes)
        variables = indices.table.variables[rows].take(owner[kept], axis=0)
        values = np.empty(variables.shape)
        for place, (parent, node) in reversed(list(enumerate(branchings))):
            values[:, place], kept = coordinates[node[kept]], parent[kept]
        starts = np.arange(0, values.size + 1, len(branchings))
        self.points = sparse.csr_array((values.ravel(), variables.ravel(), starts), (len(values), indices.dimension))
        self.points.eliminate_zeros()

    def __iter__(self) -> Iterator[Grids]:
        return iter(self.groups)

    def sum(self, terms: list[TensorProduct]) -> GridSum:
        """Values at the points -> coefficients. For each group, a term holds such a map for each of its grids."""
        return GridSum(terms, self.coefficient_rows, self.point_numbers, (len(self.indices), self.points.shape[0]))


def _grouped(indices: IndexSet, chosen: NDArray[np.bool_]) -> tuple[Indices, list[Grids]]:
    """The chosen rows, group by group. The groups come in the order in which the set first has their degrees."""
    degrees = indices.table.degrees
    first, kinds = distinct(degrees.view(np.uint64) @ tags(degrees.shape[1], seed=2))
    rows = np.flatnonzero(chosen)
    rows = rows[np.argsort(kinds[rows], kind="stable")]
    bounds = [0, *np.bincount(kinds[rows], minlength=len(first)).cumsum().tolist()]
    spans = zip(pairwise(bounds), degrees[first].tolist(), strict=True)
    return rows, [Grids(rows[start:end], [k for k in kind if k]) for (start, end), kind in spans if start < end]


def matching_rows(given: Array, points: sparse.csr_array) -> tuple[Indices, float]:
    """The row of `given` for each point, and their largest distance. Sorting along a generic direction pairs them."""
    others = sparse.csr_array(given)
    direction = np.random.default_rng(0).uniform(1, 2, points.shape[1])
    ranks = np.argsort(np.argsort(points @ direction))
    rows = np.argsort(others @ direction)[ranks]
    return rows, abs(others[rows] - points).max()
