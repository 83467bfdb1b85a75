"""A polynomial in many variables, by its Hermite coefficients."""

from dataclasses import dataclass
from itertools import groupby

import numpy as np
from numpy.typing import ArrayLike

from refschemes.arrays import real_array
from refschemes.fields import Array, Indices, require
from refschemes.solvers.polynomials.hermite import next_polynomial
from refschemes.solvers.polynomials.index_sets import Index, IndexSet

CHUNK_BYTES = 2**21  # of basis values at a time, so that they stay in the cache
LEAST_CHUNK = 64  # points


@dataclass(frozen=True)
class Recurrence:
    """The rows of the basis that have this degree in a single variable."""

    rows: slice
    degree: int
    variables: Indices
    previous: Indices
    before: Indices

    def fill(self, basis: Array, y: Array) -> None:
        if self.degree == 1:
            basis[self.rows] = y[self.variables]
        else:
            basis[self.rows] = next_polynomial(self.degree, y[self.variables], basis[self.previous], basis[self.before])


@dataclass(frozen=True)
class Product:
    """The rows of the basis that have the same number of variables."""

    rows: slice
    all_but_last: Indices
    last: Indices

    def fill(self, basis: Array, y: Array) -> None:
        np.multiply(basis[self.all_but_last], basis[self.last], out=basis[self.rows])


class Expansion:
    """The sum of coefficients[s] H_s. Each H_s costs one product: of two others, or in the recurrence."""

    def __init__(self, indices: IndexSet, coefficients: Array) -> None:
        self.indices, self.coefficients = indices, coefficients
        ordered = sorted(indices.indices, key=_stage)
        row = {s: number for number, s in enumerate(ordered)}
        self._ordered = coefficients[[indices.row[s] for s in ordered]].reshape(len(row), -1)
        self._steps = [_step(list(group), row) for _, group in groupby(ordered[1:], _stage)]

    @property
    def mean(self) -> Array:
        return self.coefficients[self.indices.row[()]]

    @property
    def variance(self) -> Array:
        return np.sum(np.abs(self._ordered[1:]) ** 2, axis=0).reshape(self.coefficients.shape[1:])

    def __call__(self, y: ArrayLike) -> Array:
        """At one point, or at one point per row. Variables beyond the last in use may be left out."""
        points = real_array("y", y)
        wide = points.ndim in (1, 2) and self.indices.active <= points.shape[-1] <= self.indices.dimension
        require(wide, f"each point needs {self.indices.dimension} coordinates, but the shape is {points.shape}")
        rows = points.reshape(-1, points.shape[-1])
        values = np.empty((len(rows), self._ordered.shape[1]), self._ordered.dtype)
        size = max(CHUNK_BYTES // (rows.itemsize * len(self._ordered)), LEAST_CHUNK)
        for start in range(0, len(rows), size):
            chunk = slice(start, start + size)
            np.matmul(self._basis(rows[chunk].T).T, self._ordered, out=values[chunk])
        return values.reshape(points.shape[:-1] + self.coefficients.shape[1:])

    def _basis(self, y: Array) -> Array:
        basis = np.empty((len(self._ordered), y.shape[1]))
        basis[0] = 1
        for step in self._steps:
            step.fill(basis, y)
        return basis


def _stage(s: Index) -> tuple[int, int]:
    """One variable by degree, then several by their number: each stage needs only those before it."""
    return len(s), s[0][1] if len(s) == 1 else 0


def _step(stage: list[Index], row: dict[Index, int]) -> Recurrence | Product:
    rows = slice(row[stage[0]], row[stage[-1]] + 1)
    if len(stage[0]) > 1:
        return Product(rows, np.array([row[s[:-1]] for s in stage]), np.array([row[s[-1:]] for s in stage]))
    degree, variables = stage[0][0][1], [j for ((j, _),) in stage]
    # Degree 0 is the constant, in row 0.
    previous, before = ([row.get(((j, k),), 0) for j in variables] for k in (degree - 1, degree - 2))
    return Recurrence(rows, degree, np.array(variables), np.array(previous), np.array(before))
