"""Richter's approach (Remark 3.5): a solves the transport equation grad u . grad a + a laplace u = -f."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import splu

from refschemes.errors import InvalidProblemError
from refschemes.fields import Array, Record, real, require

MOST_NODES = 4_500_000


@dataclass(frozen=True, eq=False)
class RichterProblem(Record):
    """Solve ux Dx a + uy Dy a + a laplace u = -f on a grid of I x J nodes, whose first index runs along x.

    ux, uy and laplace u are central differences. Dx a is the backward difference where ux > 0 and the forward one
    elsewhere, and so for y. Where `inflow` is positive, a = inflow replaces the equation.
    """

    state: Array = real("u on the grid, and on one more line of nodes all round it", "I+2", "J+2")
    source: Array = real("f on the grid", "I", "J")
    inflow: Array = real("a where it is given, else 0; needed wherever a difference would leave the grid", "I", "J")
    step: float = real("the spacing h, in both directions")

    def __post_init__(self) -> None:
        super().__post_init__()
        padded = tuple(length + 2 for length in self.source.shape)
        require(self.step > 0, f"`step` must be positive, not {self.step}")
        require(self.state.shape == padded, f"`state` must have shape {padded}, not {self.state.shape}")
        require(0 < self.source.size <= MOST_NODES, f"the grid has {self.source.size} nodes; the limit is {MOST_NODES}")
        require(self.inflow.min() >= 0, "`inflow` must not be negative")


@dataclass(frozen=True, eq=False)
class RichterSolution(Record):
    coefficient: Array = real("a on the grid", "I", "J")


def richter(problem: RichterProblem) -> RichterSolution:
    u, h, free = problem.state, problem.step, problem.inflow == 0
    rounding = 100 * np.finfo(float).eps * np.abs(u).max() / h**2
    speeds, curvatures = differences(u, h)  # grad u / h; uxx, uyy and uxy
    speeds[np.abs(speeds) <= rounding] = 0
    laplacian = curvatures[0] + curvatures[1]
    diagonal = np.abs(speeds).sum(axis=0) + laplacian
    # Within one cell of such a node, the gradient may vanish.
    flat = np.all(np.abs(speeds) <= np.abs(curvatures[:2]) + np.abs(curvatures[2]), axis=0)
    if (bad := np.argwhere(free & (laplacian <= rounding) & (flat | (diagonal <= rounding)))).size:
        raise InvalidProblemError(
            f"`state` violates (3.20) near node {bad[0].tolist()}: grad u vanishes where laplace u is not positive"
        )

    number = np.pad(np.arange(free.size).reshape(free.shape), 1, constant_values=-1)
    matrix = sparse.diags_array(np.where(free, diagonal, 1).ravel(), format="csc")
    for axis, speed in enumerate(speeds):
        upwind = np.where(speed > 0, *(np.roll(number, shift, axis)[1:-1, 1:-1] for shift in (1, -1)))
        linked = free & (speed != 0)
        if (bad := np.argwhere(linked & (upwind < 0))).size:
            raise InvalidProblemError(f"`inflow` must give a at node {bad[0].tolist()}, where grad u points inward")
        matrix -= sparse.csc_array((np.abs(speed[linked]), (number[1:-1, 1:-1][linked], upwind[linked])), matrix.shape)
    # Upwind is downhill, so in the order of u the matrix is triangular but for ties.
    order, a = np.argsort(u[1:-1, 1:-1].ravel(), kind="stable"), np.empty(free.size)
    factors = splu(matrix[order][:, order].tocsc(), "NATURAL", diag_pivot_thresh=0)
    a[order] = factors.solve(np.where(free, -problem.source, problem.inflow).ravel()[order])
    return RichterSolution(a.reshape(free.shape))


def differences(u: Array, h: float) -> tuple[Array, Array]:
    middle, west, east, south, north = u[1:-1, 1:-1], u[:-2, 1:-1], u[2:, 1:-1], u[1:-1, :-2], u[1:-1, 2:]
    mixed = (u[2:, 2:] - u[2:, :-2] - u[:-2, 2:] + u[:-2, :-2]) / 4
    first, second = [east - west, north - south], [east - 2 * middle + west, north - 2 * middle + south, mixed]
    return np.array(first) / (2 * h**2), np.array(second) / h**2
