"""Both sides stop at the first step that closes the gap. Measuring the gap is not timed."""

import os
import shlex
import subprocess
from pathlib import Path

import numpy as np
import pytest

from ratecheck.instances.diffusion_problems import SOLUTIONS, tikhonov_problem, white_noise, with_noise
from ratecheck.instances.elements import Space
from ratecheck.instances.meshes import uniform_mesh
from refschemes.fem import tikhonov

GAP = 1e-6


@pytest.mark.parametrize("n", [32, 128, 256])
def test_tikhonov(benchmark, versus, best_of, tmp_path, n):
    if not (python := os.environ.get("HIPPYLIB_PYTHON")):
        pytest.skip("hIPPYlib: set HIPPYLIB_PYTHON to the command of a Python that has it")
    clean = tikhonov_problem(Space(uniform_mesh(2, n)), SOLUTIONS[2], gamma=n**-4)
    objective = with_noise(clean, SOLUTIONS[2], n**-2, white_noise(np.random.default_rng(0)))
    by_default, found = best_of(lambda: tikhonov(objective.problem))
    least = objective.at(found.coefficient).value

    def suffices(tolerance):
        return objective.at(tikhonov(objective.problem, tolerance).coefficient).value <= least * (1 + GAP)

    loosest = next(filter(suffices, [1e-2, 1e-3, 1e-4, 1e-5, 1e-6]))
    benchmark.pedantic(tikhonov, [objective.problem, loosest], rounds=3)

    np.savez(tmp_path / "problem.npz", **vars(objective.problem))
    script = Path(__file__).parent / "peers/tikhonov_hippylib.py"
    command = [*shlex.split(python), script, tmp_path / "problem.npz", str(least * (1 + GAP))]
    seconds, reached = map(float, subprocess.check_output(command).splitlines()[-1].split())
    assert reached == pytest.approx(least, rel=GAP, abs=0)
    versus("hIPPYlib", seconds, f"tolerance {loosest:g}; by default {by_default:.3g} s")
