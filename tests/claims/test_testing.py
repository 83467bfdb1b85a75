"""`ratecheck.testing`, and through it the rule that any honest solver passes."""

import json
import re
from pathlib import Path

import numpy as np
import pytest

from ratecheck.instances.multistep_problems import linear_system
from ratecheck.testing import parametrize_with_claims
from refschemes.fem import tikhonov
from refschemes.multistep import multistep
from support.objectives import tikhonov_objective


def dense_solver(problem):
    A, B = linear_system(problem)
    return {"dynamics": np.linalg.solve(A, B @ problem.states)}


def stopping_at(gap):
    def stops_short(problem):
        objective = tikhonov_objective(problem)
        best, length = objective.at(tikhonov(problem).coefficient), 1e-6
        for _ in range(5):  # towards the start, until the objective is higher by `gap`
            reached = objective.at(best.a + length * (problem.start - best.a)).value / best.value - 1
            length *= min((gap / max(reached, 1e-16)) ** 0.6, 100)
        return {"coefficient": best.a + length * (problem.start - best.a)}

    return stops_short


@parametrize_with_claims("multistep", multistep)
def test_multistep_reference(check):
    assert check()["verdict"] == "pass"


@parametrize_with_claims("multistep", dense_solver)
def test_another_multistep_solver(check):
    assert check()["verdict"] == "pass"


@parametrize_with_claims("tikhonov", tikhonov, seed=5)
def test_tikhonov_reference(check):
    assert check()["verdict"] == "pass"


@parametrize_with_claims("tikhonov", stopping_at(1e-6))
def test_a_gap_of_1e_6_passes(check):
    assert check()["verdict"] == "pass"


@parametrize_with_claims("tikhonov", stopping_at(1e-4), only="minimiser", levels=2)
def test_a_gap_of_1e_4_fails(check):
    with pytest.raises(
        AssertionError, match=r"(?s): fail.*Expected.*Observed.*gap is.*Reproduce: pytest -k"
    ) as failure:
        check()
    saved = Path(re.search(r"Problem: +(.*)", str(failure.value))[1])
    assert json.loads(saved.read_text())["scheme"] == "tikhonov"
