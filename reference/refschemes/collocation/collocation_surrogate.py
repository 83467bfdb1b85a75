"""The sparse interpolation operator I_Lambda, which is the sum of c_s I_s over the tensor grids."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from refschemes.arrays import real_array, refuse_masked
from refschemes.collocation.collocation_points import combination
from refschemes.fields import Array, Indices, Record, integer, or_sparse, real, require
from refschemes.solvers.polynomials import hermite
from refschemes.solvers.polynomials.expansion import Expansion
from refschemes.solvers.polynomials.grid_sum import GridSum, TensorProduct
from refschemes.solvers.polynomials.index_sets import IndexSet
from refschemes.solvers.polynomials.tensor_grids import matching_rows

MOST_COORDINATES = 250_000_000  # of the dense `points`
SAME_POINT = 1e-9


@dataclass(frozen=True, eq=False)
class SurrogateProblem(Record):
    """Apply the sparse operator to a function's values. It is the sum of c_s I_s over the multi-indices s of a set.

    I_s interpolates on the tensor grid that has, in variable j, the s_j + 1 roots of the Hermite polynomial of that
    degree. c_s is the sum of (-1)^|e| over all e in {0, 1}^D with s+e in the set. The result is a combination of the
    Hermite polynomials H_s, which are orthonormal for the standard Gaussian. On values of size 1 it must be right to
    1e-9, so it needs double precision.
    """

    indices: Indices = or_sparse(integer("a downward closed set, one s per row", "L", "D"))
    points: Array = or_sparse(
        real("the points of the tensor grids whose c_s is not 0, each once, in any order", "m", "D")
    )
    values: Array = real("the function's X components at the points", "m", "X")
    queries: Array = real("where to evaluate the polynomial", "Q", "D")


@dataclass(frozen=True, eq=False)
class SurrogateSolution(Record):
    coefficients: Array = real("the coefficient of each H_s, in the order of `indices`", "L", "X")
    predictions: Array = real("the polynomial at the queries", "Q", "X")


def collocation_surrogate(problem: SurrogateProblem) -> SurrogateSolution:
    grid, given = SparseGrid(IndexSet.from_array(problem.indices)), problem.points.shape[0]
    require(given == len(grid), f"`points` has {given} rows; these indices have {len(grid)}")
    rows, distance = matching_rows(problem.points, grid.sparse_points)
    require(distance < SAME_POINT, "`points` are not those of `indices`, to ten digits")
    surrogate = grid.interpolate(problem.values[rows])
    return SurrogateSolution(surrogate.coefficients, surrogate(problem.queries))


class SparseGrid:
    """Gives the points, takes the values there, and returns the interpolant.

    >>> from refschemes.collocation import least_sigma
    >>> grid = SparseGrid(least_sigma([2, 3], 6))
    >>> surrogate = grid.interpolate(3 + grid.points[:, 0] * grid.points[:, 1])
    >>> print(f"{surrogate([2, 5]):.6f} {surrogate.mean:.6f} {surrogate.variance:.6f}")
    13.000000 3.000000 1.000000
    """

    def __init__(self, indices: IndexSet) -> None:
        self.indices = indices
        self.combination, self.grids = combination(indices)
        self.sparse_points = self.grids.points

    @cached_property
    def operator(self) -> GridSum:
        """I_Lambda: values at the points -> Hermite coefficients."""
        c = self.combination
        I_k = [hermite.to_coefficients(k) for k in range(self.indices.degree + 1)]  # in one variable
        terms = []
        for s in self.grids:
            I_s = TensorProduct(I_k[k] for k in s.degrees)
            terms.append(c[s.rows, None, None] * I_s)
        return self.grids.sum(terms)

    def interpolate(self, values: ArrayLike) -> Expansion:
        """From one value, or one array of values, per point. They may be complex."""
        refuse_masked("values", values)
        values = np.asarray(values) if np.iscomplexobj(values) else real_array("values", values)
        shape = values.shape
        require(shape[:1] == (len(self),), f"there are {len(self)} points, but the values' shape is {shape}")
        flat = values.reshape(len(self), -1)
        bad = np.flatnonzero(~np.isfinite(flat).all(axis=1))
        require(not bad.size, f"the values at the points {bad[:5].tolist()} hold NaN or infinity")
        return Expansion(self.indices, (self.operator @ flat).reshape(len(self.indices), *shape[1:]))

    @cached_property
    def points(self) -> Array:
        """One per row. `sparse_points` holds the same as a sparse matrix."""
        size = len(self) * self.indices.dimension
        require(size <= MOST_COORDINATES, f"`points` would hold {size} numbers; use `sparse_points`")
        return self.sparse_points.toarray()

    def __len__(self) -> int:
        return self.sparse_points.shape[0]
