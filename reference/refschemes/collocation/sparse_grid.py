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
        self._keys = np.empty(len(indices), dtype=np.uint64)
        for degrees, rows, variables in groups:
            self._keys[rows] = _keys(variables, degrees[None].astype(float))[:, 0]
        self._by_key = np.argsort(self._keys)

        self.combination = np.zeros(len(indices))
        for degrees, _, variables in groups:
            e = box(np.ones_like(degrees))
            np.add.at(self.combination, self._rows(variables, degrees - e), np.tile(sign(e), (len(variables), 1)))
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
        one_variable, parts = [hermite.to_coefficients(k) for k in range(self.indices.degree + 1)], []
        for (degrees, c, variables), columns in zip(self._grids, self._columns, strict=True):
            tensor = kronecker(one_variable[k] for k in degrees)
            rows = self._rows(variables, box(degrees))
            parts.append(
                [a.ravel() for a in np.broadcast_arrays(weighted(c, tensor), rows[..., None], columns[:, None])]
            )
        weights, *places = map(np.concatenate, zip(*parts, strict=True))
        matrix = sparse.csr_array((weights, places), shape=(len(self.indices), len(self)))
        matrix.eliminate_zeros()
        return matrix

    def interpolate(self, values: ArrayLike) -> Expansion:
        """From one value, or one array of values, per point."""
        values = np.asarray(values, dtype=float)
        require(
            values.shape[:1] == (len(self),), f"there are {len(self)} points, but the values' shape is {values.shape}"
        )
        flat = values.reshape(len(self), -1)
        bad = np.flatnonzero(~np.isfinite(flat).all(axis=1))
        require(not bad.size, f"the values at the points {bad[:5].tolist()} hold NaN or infinity")
        return Expansion(self.indices, (self.transform @ flat).reshape(len(self.indices), *values.shape[1:]))

    def _rows(self, variables: Indices, degrees: Indices) -> Indices:
        keys = _keys(variables, degrees.astype(float))
        return self._by_key[np.searchsorted(self._keys, keys, sorter=self._by_key)]

    def _merge_points(self) -> None:
        nodes, keys, blocks = [hermite.nodes(k) for k in range(self.indices.degree + 1)], [], []
        for degrees, _, variables in self._grids:
            tensor = tensor_grid([nodes[k] for k in degrees])
            keys.append(_keys(variables, tensor))
            blocks.append(on_variables(tensor, variables, self.indices.dimension))
        _, first, column = np.unique(np.concatenate(keys, axis=None), return_index=True, return_inverse=True)
        order, ends = np.argsort(first), np.cumsum([block.size for block in keys])
        self.sparse_points = sparse.vstack(blocks, format="csr")[first[order]]
        self._columns = [
            c.reshape(k.shape) for c, k in zip(np.split(np.argsort(order)[column], ends[:-1]), keys, strict=True)
        ]


def box(degrees: Indices) -> Indices:
    """Every multi-index up to `degrees`, one per row, the last variable fastest."""
    return np.indices(tuple(degrees + 1)).reshape(len(degrees), math.prod(degrees + 1)).T


def kronecker(matrices: Iterable[Array]) -> Array:
    product = np.ones((1, 1))
    for matrix in matrices:
        product = np.einsum("ij,kl->ikjl", product, matrix).reshape(len(product) * len(matrix), -1)
    return product


def tensor_grid(axes: list[Array]) -> Array:
    return np.array(np.meshgrid(*axes, indexing="ij")).reshape(len(axes), math.prod(map(len, axes))).T


def on_variables(tensor: Array, variables: Indices, dimension: int) -> sparse.csr_array:
    """A tensor grid placed on each row of `variables` in turn."""
    count, columns = len(variables) * len(tensor), np.repeat(variables, len(tensor), axis=0).ravel()
    starts = tensor.shape[1] * np.arange(count + 1)
    return sparse.csr_array((np.tile(tensor.ravel(), len(variables)), columns, starts), shape=(count, dimension))


def _keys(variables: Indices, entries: Array) -> NDArray[np.uint64]:
    """A 64-bit hash of the sparse vector for each row of variables and each row of entries. Zeros do not count."""
    mixed = np.ascontiguousarray(entries).view(np.uint64) + variables[:, None].astype(np.uint64) * 0x9E3779B97F4A7C15
    for shift, factor in [(30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)]:  # SplitMix64's finaliser
        mixed = (mixed ^ (mixed >> shift)) * factor
    return np.sum(mixed * (entries != 0), axis=-1, dtype=np.uint64)
