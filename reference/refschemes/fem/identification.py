"""What the minimising schemes have in common: data, a box, and a coefficient as their solution."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from refschemes.errors import NotConvergedError
from refschemes.fields import Array, Indices, Record, integer, node_set, optional_real, real, require
from refschemes.solvers.elements import check_mesh
from refschemes.solvers.gauss_newton import Misfit, Objective, minimise


@dataclass(frozen=True, eq=False)
class ObservedState(Record):
    points: Array = real("the coordinates of the nodes; d is 1, 2 or 3", "N", "d")
    cells: Indices = integer("the nodes of each simplex, counted from 0", "E", "d+1")
    boundary: Indices = node_set("the nodes where u is 0, counted from 0", "B", among="N")
    source: Array = real("f at the nodes", "N")
    data: Array = real("z at the nodes; it need not be 0 on the boundary", "N")

    def __post_init__(self) -> None:
        super().__post_init__()
        check_mesh(self.points, self.cells, self.boundary)


@dataclass(frozen=True, eq=False)
class CoefficientSolution(Record):
    coefficient: Array = real("the minimiser a at the nodes", "N")


@dataclass(frozen=True, eq=False)
class FittedSolution(CoefficientSolution):
    state: Array | None = optional_real("u(a) at the nodes of `data`", "S")
    misfit: float | None = optional_real("the L2 norm of u(a) - z")


def check_box(lower: float, upper: float, start: float) -> None:
    require(0 < lower < upper, f"0 < `lower` < `upper` must hold, but the box is [{lower}, {upper}]")
    require(lower <= start <= upper, f"`start` is {start}, outside the box [{lower}, {upper}]")


def minimiser[Solution: Record](
    J: Objective, problem: Any, solution: Callable[[Array], Solution], tolerance: float | None = None
) -> Solution:
    """The `solution` for the minimiser of J over the problem's box."""
    try:
        return solution(minimise(J, problem.lower, problem.upper, problem.start, tolerance))
    except NotConvergedError as alarm:
        raise NotConvergedError(str(alarm), solution(alarm.last)) from None


def fitted(J: Misfit, problem: Any, tolerance: float | None = None) -> FittedSolution:
    def with_its_state(a: Array) -> FittedSolution:
        state, misfit = J.state_and_misfit(a)
        return FittedSolution(a, state=state, misfit=misfit)

    return minimiser(J, problem, with_its_state, tolerance)
