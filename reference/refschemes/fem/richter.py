"""Richter's approach (Remark 3.5): a solves the transport equation grad u . grad a + a laplace u = -f."""

from dataclasses import dataclass

import numpy as np

from refschemes.errors import InvalidProblemError
from refschemes.fields import Array, Record, real, require
from refschemes.solvers.upwind import solve_upwind

MOST_NODES = 4_500_000
ROUNDING = 100 * np.finfo(float).eps  # of a difference of u, relative to u


@dataclass(frozen=True, eq=False)
class RichterProblem(Record):
    """Solve ux Dx a + uy Dy a + a laplace u = -f for a, on a grid of I x J nodes whose first index runs along x.

    The derivatives ux, uy and laplace u are central differences. Dx a is the backward difference where ux > 0, and the
    forward one elsewhere. Dy a follows uy in the same way. Where `inflow` is positive, the equation is a = inflow.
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
    u, h = problem.state, problem.step
    middle, west, east, south, north = u[1:-1, 1:-1], u[:-2, 1:-1], u[2:, 1:-1], u[1:-1, :-2], u[1:-1, 2:]
    gradient = np.array([east - west, north - south]) / (2 * h)
    curvatures = np.array([east - 2 * middle + west, north - 2 * middle + south]) / h**2
    laplacian = curvatures.sum(axis=0)

    gradient[np.abs(gradient) * h <= ROUNDING * np.abs(u).max()] = 0
    check_condition(problem, gradient, curvatures)
    a = solve_upwind(gradient / h, laplacian, -problem.source, problem.inflow, height=middle)
    return RichterSolution(a)


def check_condition(problem: RichterProblem, gradient: Array, curvatures: Array) -> None:
    """(3.20): wherever grad u may vanish within one cell, laplace u is positive."""
    u, h = problem.state, problem.step
    mixed = (u[2:, 2:] - u[2:, :-2] - u[:-2, 2:] + u[:-2, :-2]) / (4 * h**2)
    laplacian, rounding = curvatures.sum(axis=0), ROUNDING * np.abs(u).max() / h**2
    may_vanish = np.all(np.abs(gradient) <= h * (np.abs(curvatures) + np.abs(mixed)), axis=0)
    has_no_pivot = np.abs(gradient).sum(axis=0) / h + laplacian <= rounding
    violations = np.argwhere((problem.inflow == 0) & (laplacian <= rounding) & (may_vanish | has_no_pivot))
    if violations.size:
        node = violations[0].tolist()
        raise InvalidProblemError(
            f"`state` violates (3.20) near node {node}: grad u vanishes where laplace u is not positive"
        )
