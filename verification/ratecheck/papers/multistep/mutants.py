"""Plausible mistakes in an implementation of `multistep`."""

from typing import Any

import numpy as np

from ratecheck.claims import altered_problem, altered_solution, edited
from refschemes.fields import Array
from refschemes.multistep import MultistepProblem


def central_differences(problem: MultistepProblem, solution: Any) -> dict[str, Array]:
    return {"dynamics": np.gradient(problem.states, problem.step, axis=0, edge_order=2)[: len(solution.dynamics)]}


def one_step_late(problem: MultistepProblem, solution: Any) -> dict[str, Array]:
    return {"dynamics": np.vstack([solution.dynamics[:1], solution.dynamics[:-1]])}


LOW_START_UP = altered_problem("start-up one order too low", lambda problem: {"order": max(problem.order - 1, 1)})
ZERO_START_UP = edited("start-up from zero", {"gamma @ y[n : n + p + 1] / h": "0 * y[n]"})
WRONG_STEP = altered_problem(
    "step taken as T/(N+1)", lambda problem: {"step": problem.step * (1 - 1 / len(problem.states))}
)
ALPHA_SIGN = altered_problem("alpha with the opposite sign", lambda problem: {"alpha": -problem.alpha})
ONE_STEP_LATE = altered_solution("dynamics one step late", one_step_late)
METHOD_IGNORED = altered_solution("central differences whatever the method", central_differences)
