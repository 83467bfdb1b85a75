"""A polynomial in many variables, by its Hermite coefficients."""

from collections import defaultdict
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from refschemes.collocation.hermite import next_polynomial
from refschemes.collocation.index_sets import IndexSet
from refschemes.fields import Array, require

CHUNK_BYTES = 2**21  # of basis values at a time, so that they stay in the cache


class Expansion:
    """The sum of coefficients[s] H_s. Each H_s costs one product: of two others, or in the recurrence."""

    def __init__(self, indices: IndexSet, coefficients: Array) -> None:
        self.indices, self.coefficients = indices, coefficients
        # One variable by degree, then several by their number: each group needs only those before it.
        groups = defaultdict(list)
        for s in sorted(indices.indices, key=lambda s: (len(s), s[0][1] if len(s) == 1 else 0)):
            groups[len(s), s[0][1] if len(s) == 1 else 0].append(s)
        row = {s: number for number, s in enumerate(s for group in groups.values() for s in group)}
        self._sorted = coefficients[[indices.row[s] for s in row]].reshape(len(row), -1)
        self._steps: list[tuple[Any, ...]] = []
        for (size, k), group in list(groups.items())[1:]:
            if size == 1:
                sources = [(j, row.get(((j, k - 1),), 0), row.get(((j, k - 2),), 0)) for ((j, _),) in group]
            else:
                sources = [(row[s[:-1]], row[s[-1:]], 0) for s in group]
            self._steps.append((slice(row[group[0]], row[group[-1]] + 1), k, *np.array(sources).T.copy()))

    @property
    def mean(self) -> Array:
        return self.coefficients[self.indices.row[()]]

    @property
    def variance(self) -> Array:
        return np.sum(self._sorted[1:] ** 2, axis=0).reshape(self.coefficients.shape[1:])

    def __call__(self, y: ArrayLike) -> Array:
        """At one point, or at one point per row. Variables beyond the last in use may be left out."""
        points = np.asarray(y, dtype=float)
        wide = points.ndim in (1, 2) and self.indices.active <= points.shape[-1] <= self.indices.dimension
        require(wide, f"each point needs {self.indices.dimension} coordinates, but the shape is {points.shape}")
        rows = points.reshape(-1, points.shape[-1])
        values, chunk = np.empty((len(rows), self._sorted.shape[1])), max(CHUNK_BYTES // (8 * len(self._sorted)), 64)
        for start in range(0, len(rows), chunk):
            np.matmul(self._basis(rows[start : start + chunk].T).T, self._sorted, out=values[start : start + chunk])
        return values.reshape(points.shape[:-1] + self.coefficients.shape[1:])

    def _basis(self, y: Array) -> Array:
        basis = np.empty((len(self._sorted), y.shape[1]))
        basis[0] = 1
        for rows, k, first, second, third in self._steps:
            if k == 0:
                np.multiply(basis[first], basis[second], out=basis[rows])
            else:
                basis[rows] = y[first] if k == 1 else next_polynomial(k, y[first], basis[second], basis[third])
        return basis
