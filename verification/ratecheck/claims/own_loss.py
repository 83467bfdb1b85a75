"""The documented loss on the points that the networks were trained on, as the checker recomputes it.

A rate that is only an upper bound also holds for code that minimises a slightly different loss. This tells them apart.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from types import SimpleNamespace
from typing import Any

import numpy as np

from ratecheck.claims import Trial
from ratecheck.claims.stationarity import LOSS_TOLERANCE, NO_LOSS
from ratecheck.errors import RefutedError
from ratecheck.instances.loss_terms import Term, total

OWN_LOSS = "loss on the given points"


def check_returned_loss(trial: Trial, recomputed: float) -> None:
    """Refutes every claim on the study, if the trial's solution has a `loss` that is not the recomputed one."""
    returned = getattr(trial.solution, "loss", None)
    if returned is None:
        trial.leave_unchecked(NO_LOSS)
    elif abs(returned - recomputed) > LOSS_TOLERANCE * recomputed:
        raise RefutedError(
            f"At {trial.label} the returned `loss` is {returned:.5g}, "
            f"but the documented loss, with the given weights on all given points, is {recomputed:.5g}."
        )


@dataclass
class OwnLoss:
    """Its `solve` stands in for the trial's. It asks for the answer at the problem's own points too."""

    trial: Trial
    terms: Callable[[Any, Any, Any], list[Term]]  # (problem, answer at its points, answer at its boundary points)
    value: float = np.nan

    def solve(self, problem: Any) -> SimpleNamespace:
        parts = [problem.validation_points, problem.points, problem.boundary_points]
        solution = self.trial.solve(replace(problem, validation_points=np.vstack(parts)))
        part_of_row = np.repeat(np.arange(len(parts)), [len(part) for part in parts])
        asked, inside, rim = (_rows(solution, part_of_row == part) for part in range(len(parts)))
        self.value = total(self.terms(problem, inside, rim))
        check_returned_loss(self.trial, self.value)
        return asked


def _rows(solution: Any, chosen: np.ndarray) -> SimpleNamespace:
    """Fields that have no row for each point, such as the sources' strengths, stay whole."""
    cut = {name: values[chosen] for name, values in vars(solution).items() if np.shape(values)[:1] == chosen.shape}
    return SimpleNamespace(**vars(solution) | cut)
