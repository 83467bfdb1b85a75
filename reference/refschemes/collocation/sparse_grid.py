"""The sparse interpolation operator I_Lambda, the sum over s in Lambda of the tensor differences Delta_s."""

import math
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from refschemes.collocation import hermite
from refschemes.collocation.expansion import Expansion
from refschemes.collocation.index_sets import IndexSet
from refschemes.fields import Array, Indices, require

MOST_ENTRIES = 50_000_000  # of the map from values to coefficients
MOST_COORDINATES = 250_000_000  # of the dense `points`


def sign(lowered: Indices) -> Indices:
    """(-1)^|e|"""
    return (-1) ** lowered.sum(axis=-1)


def weighted(c: Array, tensor: Array) -> Array:
    """c_s I_s, for each of the grids that share a tensor."""
    return np.multiply.outer(c, tensor)


class SparseGrid:
    """Gives the points, takes the values there, and returns the interpolant.

    I_Lambda is the sum of c_s I_s over the tensor grids, with c_s the sum of (-1)^|e| over s + e in Lambda, e in
    {0, 1}^J. Indices with the same degrees, on whichever variables, are handled together.

    >>> from refschemes.collocation import least_sigma
    >>> grid = SparseGrid(least_sigma([2, 3], 6))
    >>> surrogate = grid.interpolate(3 + grid.points[:, 0] * grid.points[:, 1])
    >>> print(f"{surrogate([2, 5]):.6f} {surrogate.mean:.6f} {surrogate.variance:.6f}")
    13.000000 3.000000 1.000000
    """

    def __init__(self, indices: IndexSet) -> None:
        self.indices, patterns = indices, defaultdict(list)
        for row, s in enumerate(indices.indices):
            patterns[tuple(k for _, k in s)].append([row, *(j for j, _ in s)])
        terms = sum(len(members) * math.prod(k + 1 for k in degrees) for degrees, members in patterns.items())
        require(terms <= MOST_ENTRIES, f"the tensor grids have {terms} points in all; the limit is {MOST_ENTRIES}")
        groups = [
            (np.array(degrees, dtype=int), np.array(m)[:, 0], np.array(m)[:, 1:]) for degrees, m in patterns.items()
        ]
        self._variable_tags, self._entry_tags = _tags(indices.active, 0), _tags((indices.degree + 1) ** 2, 1)
        self._entry_tags[0], keys = 0, np.empty(len(indices), dtype=np.uint64)
        for degrees, rows, variables in groups:
            keys[rows] = self._hash(variables, degrees[None])[:, 0]
        self._by_key, self._sorted_keys = np.argsort(keys), np.sort(keys)

        self.combination = np.zeros(len(indices))
        for degrees, _, variables in groups:
            e = box(np.ones_like(degrees))
            np.add.at(
                self.combination, self._rows(variables, degrees - e), sign(e)[None].repeat(len(variables), 0) * 1.0
            )
        self._grids = [
            (d, self.combination[r][used], v[used]) for d, r, v in groups if (used := self.combination[r] != 0).any()
        ]
        entries = sum(len(c) * math.prod(map(int, degrees + 1)) ** 2 for degrees, c, _ in self._grids)
        require(entries <= MOST_ENTRIES, f"the operator has {entries} entries; the limit is {MOST_ENTRIES}")
        self._merge_points()

    def __len__(self) -> int:
        return self.sparse_points.shape[0]

    @cached_property
    def points(self) -> Array:
        """One per row. `sparse_points` holds the same as a sparse matrix."""
        size = len(self) * self.indices.dimension
        require(size <= MOST_COORDINATES, f"`points` would hold {size} numbers; use `sparse_points`")
        return self.sparse_points.toarray()

    @cached_property
    def transform(self) -> sparse.csr_array:
        """Values at the points -> Hermite coefficients."""
        matrix = self._terms.tocsr()
        matrix.eliminate_zeros()
        return matrix

    @cached_property
    def _terms(self) -> sparse.coo_array:
        """The same, grid by grid: sorting the entries would take longer than applying them."""
        one_variable, parts = [hermite.to_coefficients(k) for k in range(self.indices.degree + 1)], []
        for (degrees, c, variables), columns in zip(self._grids, self._columns, strict=True):
            tensor = kronecker(one_variable[k] for k in degrees)
            rows = self._rows(variables, box(degrees))
            parts.append(
                [weighted(c, tensor).ravel(), rows.repeat(len(tensor)), columns.repeat(len(tensor), 0).ravel()]
            )
        weights, *places = map(np.concatenate, zip(*parts, strict=True))
        return sparse.coo_array((weights, places), shape=(len(self.indices), len(self)))

    def interpolate(self, values: ArrayLike) -> Expansion:
        """From one value, or one array of values, per point."""
        values = np.asarray(values, dtype=float)
        require(
            values.shape[:1] == (len(self),), f"there are {len(self)} points, but the values' shape is {values.shape}"
        )
        flat = values.reshape(len(self), -1)
        bad = np.flatnonzero(~np.isfinite(flat).all(axis=1))
        require(not bad.size, f"the values at the points {bad[:5].tolist()} hold NaN or infinity")
        return Expansion(self.indices, (self._terms @ flat).reshape(len(self.indices), *values.shape[1:]))

    def _hash(self, variables: Indices, entries: Indices) -> NDArray[np.uint64]:
        """For each row of variables and each row of entries. The entry 0 does not count."""
        return self._variable_tags[variables] @ self._entry_tags[entries].T

    def _rows(self, variables: Indices, degrees: Indices) -> Indices:
        return self._by_key[np.searchsorted(self._sorted_keys, self._hash(variables, degrees))]

    def _merge_points(self) -> None:
        """A node is numbered by its level and its place there, except that all levels share the node 0."""
        nodes = np.concatenate([hermite.nodes(k) for k in range(self.indices.degree + 1)])
        number, keys, axes, entries, sizes = np.arange(len(nodes)) * (nodes != 0), [], [], [], []
        for degrees, _, variables in self._grids:
            tensor = number[degrees * (degrees + 1) // 2 + box(degrees)]
            keys.append(self._hash(variables, tensor))
            axes.append(variables.repeat(len(tensor), axis=0))
            entries.append(tensor[None].repeat(len(variables), axis=0))
            sizes.append(np.full(keys[-1].size, len(degrees)))
        _, first, column = np.unique(np.concatenate(keys, axis=None), return_index=True, return_inverse=True)
        order, ends = np.argsort(first), np.cumsum([block.size for block in keys])
        flat = nodes[np.concatenate(entries, axis=None)], np.concatenate(axes, axis=None)
        starts = np.concatenate([[0], *sizes]).cumsum()
        self.sparse_points = sparse.csr_array((*flat, starts), shape=(ends[-1], self.indices.dimension))[first[order]]
        self._columns = [
            c.reshape(k.shape) for c, k in zip(np.split(np.argsort(order)[column], ends[:-1]), keys, strict=True)
        ]


def box(degrees: Indices) -> Indices:
    """Every multi-index up to `degrees`, one per row, the last variable fastest."""
    sizes = (degrees + 1).tolist()
    return np.array(np.unravel_index(np.arange(math.prod(sizes)), [1, *sizes]))[1:].T


def kronecker(matrices: Iterable[Array]) -> Array:
    product = np.ones((1, 1))
    for matrix in matrices:
        product = (product[:, None, :, None] * matrix[:, None]).reshape(len(product) * len(matrix), -1)
    return product


def _tags(count: int, seed: int) -> NDArray[np.uint64]:
    """Random 64-bit numbers. The hash of a sparse vector is the sum of its variables' times its entries' tags."""
    return np.random.default_rng(seed).integers(2**64, size=count, dtype=np.uint64) | np.uint64(1)
