"""What a trained reference answers, on any device."""

import numpy as np

from ratecheck.schemes import SCHEMES
from refschemes import NotConvergedError
from support.exact_problems import EXACT


def last_solution(scheme, problem, device):
    try:
        return SCHEMES[scheme].reference(problem, device=device)
    except NotConvergedError as alarm:
        return alarm.last


def relative_error(scheme, case, device="cpu"):
    """In the component where it is largest. An answer that is refused must be right too, since it is `last`."""
    problem, field, truth = EXACT[scheme](case)
    solution = last_solution(scheme, problem, device)
    return np.max(np.abs(getattr(solution, field) - truth).max(axis=0) / np.abs(truth).max(axis=0))
