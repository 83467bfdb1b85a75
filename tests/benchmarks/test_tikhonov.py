"""Both sides stop at the first step that closes the gap. Measuring the gap is not timed."""

import os
import shlex
import subprocess
from pathlib import Path

import numpy as np
import pytest

from ratecheck.instances.diffusion_problems import SOLUTIONS, TIGHT, WIDE, tikhonov_problem, white_noise, with_noise
from ratecheck.instances.elements import Space
from ratecheck.instances.meshes import uniform_mesh
from refschemes.fem import tikhonov

GAP = 1e-6


def posed(n, box=WIDE):
    clean = tikhonov_problem(Space(uniform_mesh(2, n)), SOLUTIONS[2], n**-4, box)
    return with_noise(clean, SOLUTIONS[2], n**-2, white_noise(np.random.default_rng(0)))


@pytest.fixture
def hippylib(tmp_path):
    if not (python := os.environ.get("HIPPYLIB_PYTHON")):
        pytest.skip("hIPPYlib: set HIPPYLIB_PYTHON to the command of a Python that has it")

    def run(problem, least, method):
        """The seconds, and the gap that is left."""
        np.savez(tmp_path / "problem.npz", **vars(problem))
        script = Path(__file__).parent / "peers/tikhonov_hippylib.py"
        command = [*shlex.split(python), script, tmp_path / "problem.npz", str(least * (1 + GAP)), method]
        seconds, reached = map(float, subprocess.check_output(command).splitlines()[-1].split())
        return seconds, reached / least - 1

    return run


@pytest.mark.parametrize("n", [32, 128, 256])
def test_tikhonov(benchmark, versus, best_of, hippylib, n):
    objective = posed(n)
    least = objective.at(benchmark.pedantic(tikhonov, [objective.problem], rounds=5).coefficient).value

    def suffices(tolerance):
        return objective.at(tikhonov(objective.problem, tolerance).coefficient).value <= least * (1 + GAP)

    loosest = next(filter(suffices, [1e-2, 1e-3, 1e-4, 1e-5, 1e-6]))
    at_the_gap, _ = best_of(lambda: tikhonov(objective.problem, loosest))
    seconds, gap = hippylib(objective.problem, least, "newton_cg")
    assert abs(gap) <= GAP
    versus("hIPPYlib", seconds, f"ours closes the gap in {at_the_gap:.3g} s, with tolerance {loosest:g}")


@pytest.mark.parametrize("n", [32, 128])
def test_tikhonov_with_an_active_box(benchmark, versus, best_of, hippylib, n):
    objective, inactive = posed(n, TIGHT), posed(n).problem
    least = objective.at(benchmark.pedantic(tikhonov, [objective.problem], rounds=2).coefficient).value
    versus("an inactive box", best_of(lambda: tikhonov(inactive))[0])
    seconds, gap = hippylib(objective.problem, least, "l_bfgs_b")
    versus("hIPPYlib", seconds, "" if gap <= GAP else f"it stopped at a gap of {gap:.1e}")
