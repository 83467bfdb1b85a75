"""Collocation as two schemes: first the points, then the surrogate from the values there."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from refschemes.collocation.index_sets import IndexSet, least_sigma
from refschemes.collocation.sparse_grid import SparseGrid
from refschemes.fields import Array, Indices, Record, integer, real, require


@dataclass(frozen=True, eq=False)
class PointsProblem(Record):
    """Find the `count` multi-indices s of least sigma_s, and the points of their sparse grid.

    sigma_s^2 is the product over j of the sum over l <= min(s_j, eta) of binom(s_j, l) rho_j^(2l). Degree k has the
    k+1 roots of the Hermite polynomial H_(k+1), for the weight exp(-y^2/2). The points are those of the tensor grids
    whose coefficient c_s, the sum of (-1)^|e| over e in {0, 1}^J with s+e in the set, is not 0.
    """

    rho: Array = real("a positive weight per variable; a larger one matters less", "J")
    eta: int = integer("the highest power of rho^2")
    count: int = integer("the number of indices")

    def axis_lengths(self) -> dict[str, int]:
        return super().axis_lengths() | {"L": self.count}


@dataclass(frozen=True, eq=False)
class PointsSolution(Record):
    indices: Indices = integer("one s per row, in any order; variables after the first D are 0", "L", "D")
    points: Array = real("each point once, in any order", "m", "D")


def collocation_points(problem: PointsProblem) -> PointsSolution:
    indices = least_sigma(problem.rho, problem.count, problem.eta)
    return PointsSolution(indices.to_array(), SparseGrid(indices).sparse_points[:, : indices.active].toarray())


@dataclass(frozen=True, eq=False)
class SurrogateProblem(Record):
    """Apply the sparse operator, the sum of c_s I_s, where I_s interpolates on the tensor grid of s.

    The result is a polynomial in the span of the H_s, which are orthonormal for the standard Gaussian.
    """

    indices: Indices = integer("a downward closed set, one s per row", "L", "D")
    points: Array = real("its points, as in `collocation_points`, in any order", "m", "D")
    values: Array = real("the function at the points", "m", "X")
    queries: Array = real("where to evaluate the polynomial", "Q", "D")


@dataclass(frozen=True, eq=False)
class SurrogateSolution(Record):
    coefficients: Array = real("of H_s, in the order of `indices`", "L", "X")
    predictions: Array = real("the polynomial at the queries", "Q", "X")


def collocation_surrogate(problem: SurrogateProblem) -> SurrogateSolution:
    grid = SparseGrid(IndexSet.from_array(problem.indices))
    require(
        len(problem.points) == len(grid), f"`points` has {len(problem.points)} rows; these indices have {len(grid)}"
    )
    # Sorting both sets along one generic direction pairs them.
    given, direction = sparse.csr_array(problem.points), np.random.default_rng(0).uniform(1, 2, grid.indices.dimension)
    rows = np.argsort(given @ direction)[np.argsort(np.argsort(grid.sparse_points @ direction))]
    require(abs(given[rows] - grid.sparse_points).max() < 1e-9, "`points` are not those of `indices`, to ten digits")
    surrogate = grid.interpolate(problem.values[rows])
    return SurrogateSolution(surrogate.coefficients, surrogate(problem.queries))
