"""The index set Lambda of least sigma_s, the coefficients c_s, and the points of the sparse grid."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, takewhile

import numpy as np
from numpy.typing import ArrayLike

from refschemes.arrays import real_array, with_axes
from refschemes.fields import Array, Indices, Record, integer, real, require
from refschemes.solvers.polynomials import hermite
from refschemes.solvers.polynomials.index_sets import MOST_INDICES, Index, IndexSet, cheapest_first
from refschemes.solvers.polynomials.tensor_grids import Batches, TensorGrids, box


@dataclass(frozen=True, eq=False)
class PointsProblem(Record):
    """Find the `count` multi-indices s of least sigma_s, and the points of their sparse grid.

    sigma_s^2 is the product over j of the sum over l <= min(s_j, eta) of binom(s_j, l) rho_j^(2l). In variable j, the
    tensor grid of s has the s_j + 1 roots of the Hermite polynomial of that degree, for the weight exp(-y^2/2). The
    sparse grid joins the tensor grids whose coefficient c_s is not 0, where c_s is the sum of (-1)^|e| over all e in
    {0, 1}^J with s+e in the set. The points must be right to 1e-9, so they need double precision.
    """

    rho: Array = real("a positive weight per variable; a variable with a larger one matters less", "J")
    eta: int = integer("the highest power of rho_j^2 in sigma_s^2")
    count: int = integer("the number of indices")

    def axis_lengths(self) -> dict[str, int]:
        return super().axis_lengths() | {"L": self.count}


@dataclass(frozen=True, eq=False)
class PointsSolution(Record):
    indices: Indices = integer("one s per row, in any order; variables after the first D are 0", "L", "D")
    points: Array = real("each point once, in any order", "m", "D")


def collocation_points(problem: PointsProblem) -> PointsSolution:
    Lambda = least_sigma(problem.rho, problem.count, problem.eta)
    _, grids = combination(Lambda)
    return PointsSolution(Lambda.to_array(), grids.points[:, : Lambda.active].toarray())


def combination(Lambda: IndexSet) -> tuple[Array, TensorGrids]:
    """The c_s, and the tensor grids that count. Each t adds (-1)^|e| to c_s at s = t - e."""
    c, batches = np.zeros(len(Lambda)), Batches(Lambda)
    for t in batches:
        e = box(np.ones_like(t.degrees))
        signs = (-1.0) ** e.sum(axis=1)
        np.add.at(c, batches.rows(t, t.degrees - e), np.tile(signs, (len(t.rows), 1)))
    return c, TensorGrids(batches, chosen=c != 0, nodes=hermite.nodes)


def least_sigma(rho: ArrayLike, count: int, eta: int = 16) -> IndexSet:
    """The `count` indices of least sigma_s. A variable with a larger rho matters less.

    >>> least_sigma([2, 3, 40], 4).indices
    [(), ((0, 1),), ((1, 1),), ((0, 2),)]
    """
    require(1 <= count <= MOST_INDICES, f"`count` must be 1 to {MOST_INDICES}, not {count}")
    log_sigma, indices = zip(*islice(by_sigma(rho, eta), count), strict=True)
    return IndexSet(indices, np.size(rho), np.array(log_sigma))


def below_threshold(rho: ArrayLike, xi: float, q: float, eta: int = 16) -> IndexSet:
    """Lambda(xi): all s with sigma_s^q <= xi."""
    require(xi >= 1 and q > 0, f"xi >= 1 and q > 0 must hold, not xi = {xi} and q = {q}")
    found = takewhile(lambda entry: q * entry[0] <= math.log(xi), by_sigma(rho, eta))
    log_sigma, indices = zip(*islice(found, MOST_INDICES + 1), strict=True)
    return IndexSet(indices, np.size(rho), np.array(log_sigma))


def by_sigma(rho: ArrayLike, eta: int) -> Iterator[tuple[float, Index]]:
    """Every (log sigma_s, s), in increasing order."""
    weights = with_axes("rho", real_array("rho", rho), ("J",), {})
    require(weights.size and np.all((weights > 0) & np.isfinite(weights)), "`rho` must be positive and finite")
    require(eta >= 1, f"`eta` must be at least 1, not {eta}")

    def log_factor(rho_j: float, s_j: int) -> float:
        log_terms = [math.log(math.comb(s_j, k)) + 2 * k * math.log(rho_j) for k in range(min(s_j, eta) + 1)]
        return float(np.logaddexp.reduce(log_terms)) / 2

    return cheapest_first(weights, log_factor)
