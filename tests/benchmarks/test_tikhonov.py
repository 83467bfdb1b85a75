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
def test_tikhonov(benchmark, versus, tmp_path, n):
    if not (python := os.environ.get("HIPPYLIB_PYTHON")):
        pytest.skip("hIPPYlib: set HIPPYLIB_PYTHON to the command of a Python that has it")
    clean = tikhonov_problem(Space(uniform_mesh(2, n)), SOLUTIONS[2], gamma=n**-4)
    objective = with_noise(clean, SOLUTIONS[2], n**-2, white_noise(np.random.default_rng(0)))
    least = objective.at(tikhonov(objective.problem).coefficient).value
    found = benchmark.pedantic(tikhonov, [objective.problem, 1e-3], rounds=3)
    assert objective.at(found.coefficient).value <= least * (1 + GAP)

    np.savez(tmp_path / "problem.npz", **vars(objective.problem))
    script = Path(__file__).parent / "peers/tikhonov_hippylib.py"
    command = [*shlex.split(python), script, tmp_path / "problem.npz", str(least * (1 + GAP))]
    seconds, reached = map(float, subprocess.check_output(command).splitlines()[-1].split())
    assert reached == pytest.approx(least, rel=GAP, abs=0)
    versus("hIPPYlib", seconds)
