"""The hypothesis of every theorem here that no rate can test: the coefficient is a minimiser."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from ratecheck.claims import BoundClaim, Mutant, Premise, Study, Trial
from ratecheck.errors import ImplementationError, RefutedError, UndecidedError
from ratecheck.instances.diffusion_problems import TIGHT, Box, Objective
from ratecheck.instances.output_least_squares import feasible
from ratecheck.papers.fem.diagnosis import OUTSIDE_THE_BOX, diagnose, suggest_another_check
from ratecheck.schemes import find_scheme
from refschemes.fields import Array

GAP = "relative objective gap"
GAP_LIMIT = 1e-5
CERTIFIED = 1e-8  # the relative decrease that may remain at the minimiser that others are compared with
STATEMENT = "The coefficient is feasible, and its objective is within 1e-5 of that of a certified minimiser."
ACTIVE = Premise("the box is active", lambda table: table["nodes on a bound"].min() > 0)
# Nodes, by dimension. Beyond, the checker's plain solves lose digits (1D) or take too long.
MOST_CERTIFIED = {1: 1025, 2: 2401, 3: 1000}
NOT_CERTIFIED = "The checker certifies no minimiser on a finer mesh: its plain solves lose digits or take too long."
gap_claim = partial(BoundClaim, statement=STATEMENT, role="as_printed", quantity=GAP, limit=GAP_LIMIT)


def solved(trial: Trial, objective: Objective) -> Array:
    try:
        return feasible(objective.problem, trial.solve(objective.problem).coefficient)
    except RefutedError:
        if trial.solution:
            trial.diagnose(OUTSIDE_THE_BOX)
        raise
    except ImplementationError as cause:
        if "`coefficient` has shape" in str(cause):
            suggest_another_check(trial)
        raise


def compare_with_minimiser(trial: Trial, objective: Objective, a: Array) -> dict[str, float]:
    problem, is_reference = objective.problem, trial.solver is None
    if len(problem.data) > MOST_CERTIFIED[problem.points.shape[1]]:
        return {}
    found = objective.at(a)
    best = found if is_reference else objective.at(find_scheme(str(trial.scheme)).reference(problem).coefficient)
    remaining = best.remaining_decrease()
    if not remaining <= CERTIFIED:
        ending = RefutedError if is_reference else UndecidedError
        raise ending(f"The reference's minimiser is not certified: {remaining:.2g} of its objective remains.")
    gap = found.value / best.value - 1 + remaining
    if gap > GAP_LIMIT:
        # From the arrays alone, so that no factors stay in memory until then.
        trial.diagnose_later(partial(diagnose, trial, objective, a, best.a))
    return {
        GAP: gap,
        "nodes on a bound": float(np.isin(best.a, [problem.lower, problem.upper]).sum()),
    }


def minimiser_claim(
    scheme: str,
    name: str,
    covers: Sequence[str],
    pose: Callable[[Trial, Any], Objective],
    levels: Sequence[int],
    instance: str,
    mutants: Sequence[Mutant],
    box: Box,
    finest: int | None = None,
) -> BoundClaim:
    """In the tight box, it is a premise that the minimiser touches a bound."""

    def measure(trial: Trial, n: int) -> dict[str, float]:
        objective = pose(trial, n)
        return compare_with_minimiser(trial, objective, solved(trial, objective))

    id_ = f"fem.{scheme}.{name}"
    instance = f"{instance}; n = {list(levels)}"
    study = Study(id_, measure, levels, instance, short=2, scheme=scheme, finest=finest, why_finest=NOT_CERTIFIED)
    return gap_claim(id=id_, covers=covers, study=study, premises=[ACTIVE] if box == TIGHT else [], mutants=mutants)
