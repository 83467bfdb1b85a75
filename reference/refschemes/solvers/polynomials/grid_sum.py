"""Sums of tensor products of small matrices. They act one variable at a time, and are formed only on request."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from refschemes.fields import Array, Indices

OUTPUTS_AT_A_TIME = 32  # so that the work space stays small


def kronecker(matrices: Iterable[Array]) -> Array:
    product = np.ones((1, 1))
    for matrix in matrices:
        product = (product[:, None, :, None] * matrix[:, None]).reshape(len(product) * len(matrix), -1)
    return product


class TensorProduct:
    """The Kronecker product of square `factors`. Multiplied by n x 1 x 1 weights, it stands for n multiples of it."""

    __array_ufunc__ = None  # so that an array leaves the multiplication to `__rmul__`
    ONCE = np.ones((1, 1, 1))

    def __init__(self, factors: Iterable[Array], weights: Array = ONCE) -> None:
        self.factors, self.weights = list(factors), weights

    def __rmul__(self, weights: Array) -> TensorProduct:
        return TensorProduct(self.factors, weights if self.weights is self.ONCE else weights * self.weights)

    def apply(self, values: Array) -> Array:
        """Grid size x n x X values -> n x X x grid size. Each factor acts on the first axis, and moves it last."""
        size, grids, outputs = values.shape
        for factor in self.factors:
            values = values.reshape(len(factor), -1).T.dot(factor.T)
        return self.weights * values.reshape(grids, outputs, size)


@dataclass(frozen=True)
class GridSum:
    """A matrix that is a sum of terms. Grid by grid, `rows` and `columns` say where the terms stand in it."""

    terms: list[TensorProduct]
    rows: Indices
    columns: Indices
    shape: tuple[int, int]

    def __matmul__(self, values: Array) -> Array:
        product = np.empty((self.shape[0], values.shape[1]), values.dtype)
        ones, starts = np.ones(len(self.rows)), np.arange(len(self.rows) + 1)
        adding_up = sparse.csc_array((ones, self.rows, starts), (self.shape[0], len(self.rows)))
        for first in range(0, values.shape[1], OUTPUTS_AT_A_TIME):
            chunk = slice(first, first + OUTPUTS_AT_A_TIME)
            product[:, chunk] = adding_up @ self._grid_by_grid(np.ascontiguousarray(values[:, chunk]))
        return product

    def _grid_by_grid(self, values: Array) -> Array:
        parts = np.empty((len(self.rows), values.shape[1]), values.dtype)
        for term, span, size in self._placed():
            on_grids = values.take(self.columns[span].reshape(-1, size).T, axis=0)
            parts[span].reshape(len(term.weights), size, -1)[:] = term.apply(on_grids).transpose(0, 2, 1)
        return parts

    @property
    def T(self) -> sparse.coo_array:
        """The transposed matrix, with all its entries."""
        entries, rows, columns = [], [], []
        for term, span, size in self._placed():
            entries.append((term.weights * kronecker(term.factors)).ravel())
            rows.append(self.rows[span].repeat(size))
            columns.append(self.columns[span].reshape(-1, size).repeat(size, axis=0).ravel())
        places = np.concatenate(rows), np.concatenate(columns)
        return sparse.coo_array((np.concatenate(entries), places), self.shape).T

    def _placed(self) -> Iterator[tuple[TensorProduct, slice, int]]:
        """Each term, its part of `rows` and `columns`, and the size of one of its grids."""
        end = 0
        for term in self.terms:
            size = math.prod(map(len, term.factors))
            start, end = end, end + len(term.weights) * size
            yield term, slice(start, end), size
