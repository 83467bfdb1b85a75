"""The trainer on a GPU, beside one core of the same machine."""

from dataclasses import replace

import pytest
import torch

from ratecheck.schemes import SCHEMES
from refschemes import NotConvergedError
from refschemes.neural import pinn_diffusion
from refschemes.solvers.networks import descent
from support.exact_problems import EXACT
from support.sized_problems import posed

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no GPU")
STEPS = 5


@pytest.mark.parametrize("size", ["small", "large"])
@pytest.mark.parametrize("scheme", EXACT)
def test_on_a_gpu(benchmark, versus, best_of, monkeypatch, scheme, size):
    solve = SCHEMES[scheme].reference
    solve(posed(scheme, "small", monkeypatch), device="cuda")  # loads the kernels
    problem = posed(scheme, size, monkeypatch)
    assert SCHEMES[scheme].accept(problem, benchmark.pedantic(solve, [problem, "cuda"]))
    versus("the CPU", best_of(lambda: solve(problem), rounds=2)[0])


@pytest.mark.parametrize("width", [12, 20, 40, 60])
def test_steps_with_wide_networks(benchmark, versus, best_of, monkeypatch, width):
    """One start, in whose steps every parameter moves."""
    monkeypatch.setattr(descent, "MOST_STEPS", STEPS)
    monkeypatch.setattr(descent, "SMALL", 10**6)
    monkeypatch.setattr("refschemes.solvers.networks.training.MOST_ATTEMPTS", 1)
    problem = replace(posed("pinn_diffusion", "small", monkeypatch), hidden=[width] * 2, target=1e-30)

    def last_loss(device):
        with pytest.raises(NotConvergedError, match=f"after {STEPS} steps") as alarm:
            pinn_diffusion(problem, device)
        return alarm.value.last.loss

    seconds, expected = best_of(lambda: last_loss("cpu"), rounds=2)
    assert benchmark.pedantic(last_loss, ["cuda"], warmup_rounds=1) == pytest.approx(expected, rel=1e-6)
    versus("the CPU", seconds)
