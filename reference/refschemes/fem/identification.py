"""What the minimising schemes have in common: data, a box, and a coefficient as their solution."""

from dataclasses import dataclass
from typing import Any

from refschemes.errors import NotConvergedError
from refschemes.fields import Array, Indices, Record, integer, node_set, real, require
from refschemes.solvers.elements import check_mesh
from refschemes.solvers.gauss_newton import Objective, minimise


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


def check_box(lower: float, upper: float, start: float) -> None:
    require(0 < lower < upper, f"0 < `lower` < `upper` must hold, but the box is [{lower}, {upper}]")
    require(lower <= start <= upper, f"`start` is {start}, outside the box [{lower}, {upper}]")


def minimiser(
    J: Objective, problem: Any, tolerance: float | None = None, order: Indices | slice = slice(None)
) -> CoefficientSolution:
    """Of J over the problem's box, with its nodes in the given order."""
    try:
        return CoefficientSolution(minimise(J, problem.lower, problem.upper, problem.start, tolerance)[order])
    except NotConvergedError as alarm:
        raise NotConvergedError(str(alarm), CoefficientSolution(alarm.last[order])) from None
