"""A polynomial in many variables, by its Hermite coefficients."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from refschemes.arrays import real_array
from refschemes.fields import Array, Indices, require
from refschemes.solvers.polynomials.hashing import Hashes
from refschemes.solvers.polynomials.hermite import next_polynomial
from refschemes.solvers.polynomials.index_sets import IndexSet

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
        earlier, own = basis[: self.rows.start], basis[self.rows]
        earlier.take(self.all_but_last, axis=0, out=own, mode="clip")  # in the default mode, `out` is buffered
        own *= earlier[self.last]


class Expansion:
    """The sum of coefficients[s] H_s. Each H_s costs one product: of two others, or in the recurrence."""

    def __init__(self, indices: IndexSet, coefficients: Array) -> None:
        self.indices, self.coefficients = indices, coefficients
        order, self._steps = _plan(indices)
        self._ordered = coefficients[order].reshape(len(order), -1)
        self.mean = coefficients[order[0]]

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


def _plan(indices: IndexSet) -> tuple[Indices, list[Recurrence | Product]]:
    """The indices in stages: one variable by degree, then several by their number. Each needs only those before it."""
    counts = np.count_nonzero(indices.table.degrees, axis=1)
    stages = np.where(counts > 1, indices.degree + counts - 1, indices.table.degrees[:, -1])
    order = np.argsort(stages, kind="stable")
    place = np.argsort(order)
    hashes, tag = indices.hashes[order], indices.tags[order, -1]
    variables, degrees = indices.table.variables[order, -1], indices.table.degrees[order, -1]
    last = tag * degrees.view(np.uint64)  # the hash of the last entry alone

    def rows_of(hashes: Hashes) -> Indices:
        return place[indices.find(hashes)]

    steps: list[Recurrence | Product] = []
    for stage, (start, end) in enumerate(pairwise(np.bincount(stages).cumsum().tolist()), start=1):
        rows = slice(start, end)
        if stage > indices.degree:
            steps.append(Product(rows, rows_of(hashes[rows] - last[rows]), rows_of(last[rows])))
        else:
            previous = hashes[rows] - tag[rows]
            steps.append(Recurrence(rows, stage, variables[rows], rows_of(previous), rows_of(previous - tag[rows])))
    return order, steps
