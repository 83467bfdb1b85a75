"""The trained schemes on a GPU, where there is one."""

from dataclasses import replace

import numpy as np
import pytest
import torch

from refschemes.solvers.networks import descent
from refschemes.solvers.networks.linearisation import Linearisation
from support.exact_problems import EXACT, Case
from support.trained_answers import last_solution, relative_error

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no GPU")


@pytest.mark.parametrize("scheme", EXACT)
def test_the_first_steps_are_those_of_the_cpu(scheme, monkeypatch):
    monkeypatch.setattr(descent, "MOST_STEPS", 3)
    problem, field, _ = EXACT[scheme](Case(wave=1))
    on_gpu, on_cpu = (last_solution(scheme, replace(problem, target=1e-30), device) for device in ["cuda", "cpu"])
    np.testing.assert_allclose(getattr(on_gpu, field), getattr(on_cpu, field), rtol=1e-6, atol=1e-9)


@pytest.mark.parametrize("scheme", EXACT)
def test_exact_data_give_the_truth_in_other_units(scheme, monkeypatch):
    monkeypatch.setattr(descent, "MOST_STEPS", 100)
    assert relative_error(scheme, Case(length=30, size=1e-4, state=200, weight=0.05), "cuda") < 0.03


def test_a_full_gpu_is_not_taken_for_a_stall(monkeypatch):
    monkeypatch.setattr(Linearisation, "solver", lambda *_: torch.empty(10**13, device="cuda"))
    with pytest.raises(MemoryError, match="fewer points or neurons"):
        last_solution("berg_nystrom", EXACT["berg_nystrom"](Case())[0], "cuda")
