"""What the minimising schemes have in common: a box, and a coefficient as their solution."""

from dataclasses import dataclass

from refschemes.errors import NotConvergedError
from refschemes.fem.gauss_newton import minimise
from refschemes.fem.objective import Objective
from refschemes.fields import Array, Indices, Record, real, require


@dataclass(frozen=True, eq=False)
class CoefficientSolution(Record):
    coefficient: Array = real("the minimiser a at the nodes", "N")


def check_box(lower: float, upper: float, start: float) -> None:
    require(0 < lower < upper, f"0 < `lower` < `upper` must hold, but the box is [{lower}, {upper}]")
    require(lower <= start <= upper, f"`start` is {start}, outside the box [{lower}, {upper}]")


def identify(
    objective: Objective, lower: float, upper: float, start: float, nodes: Indices | slice = slice(None)
) -> CoefficientSolution:
    try:
        return CoefficientSolution(minimise(objective, lower, upper, start)[nodes])
    except NotConvergedError as alarm:
        raise NotConvergedError(str(alarm), CoefficientSolution(alarm.last[nodes])) from None
