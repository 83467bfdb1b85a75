"""Every scheme through Python, `solve` and `check`, and every other feature, on a small input and on a large one."""

import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from scipy import sparse

from ratecheck import check_gradient, extrapolate
from ratecheck.instances.diffusion_problems import SOLUTIONS, TIGHT, WIDE, tikhonov_problem, white_noise, with_noise
from ratecheck.instances.elements import Space
from ratecheck.instances.meshes import irregular_mesh
from ratecheck.running.protocol import write_problem
from ratecheck.schemes import SCHEMES
from refschemes.fem import tikhonov
from support.sized_problems import LARGE, SAMPLED, posed


def ratecheck(folder, *words):
    done = subprocess.run([sys.executable, "-m", "ratecheck", *words], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


CASES = [*((scheme, "small") for scheme in SCHEMES), *((scheme, "large") for scheme in [*LARGE, *SAMPLED])]


@pytest.mark.parametrize(("scheme", "size"), CASES)
def test_python(benchmark, monkeypatch, scheme, size):
    problem = posed(scheme, size, monkeypatch)
    found = benchmark.pedantic(SCHEMES[scheme].reference, [problem], warmup_rounds=int(size == "small"))
    assert SCHEMES[scheme].accept(problem, found)


@pytest.mark.parametrize(("scheme", "size"), CASES)
def test_solve(benchmark, monkeypatch, tmp_path, scheme, size):
    write_problem(tmp_path / "problem.json", scheme, posed(scheme, size, monkeypatch), "")
    benchmark.pedantic(ratecheck, [tmp_path, "solve", scheme, "problem.json", "solution.json"])


@pytest.mark.parametrize("matrix", [np.asarray, sparse.coo_array], ids=["dense", "sparse"])
def test_solve_through_npz(benchmark, versus, best_of, monkeypatch, tmp_path, matrix):
    scheme, problem = "collocation_surrogate", posed("collocation_surrogate", "large", monkeypatch)
    problem = replace(problem, indices=matrix(problem.indices), points=matrix(problem.points))
    write_problem(tmp_path / "problem.npz", scheme, problem, "")
    benchmark.pedantic(ratecheck, [tmp_path, "solve", scheme, "problem.npz", "solution.npz"], rounds=3)
    versus("the Python call", best_of(lambda: SCHEMES[scheme].reference(problem))[0])


@pytest.mark.parametrize("scheme", SCHEMES)
def test_check(benchmark, tmp_path, scheme):
    location = f"{SCHEMES[scheme].reference.__module__}:{scheme}"
    benchmark.pedantic(ratecheck, [tmp_path, "check", scheme, "--python", location])


@pytest.fixture
def released(tmp_path, released_code):
    """Times a scheme as it was in version 0.1.0."""
    script = Path(__file__).parent / "peers/released.py"

    def seconds(module, scheme, problem):
        np.savez(tmp_path / "problem.npz", **vars(problem))
        command = [sys.executable, script, module, scheme, type(problem).__name__, "problem.npz"]
        return float(subprocess.check_output(command, cwd=tmp_path, env=released_code))

    return seconds


@pytest.mark.parametrize(
    ("d", "n", "box"),
    [(1, 20_000, WIDE), (2, 128, WIDE), (2, 128, TIGHT), (2, 256, WIDE), (2, 500, WIDE), (3, 30, WIDE)],
    ids=str,
)
def test_tikhonov_on_an_irregular_mesh(benchmark, versus, released, d, n, box):
    rng, delta = np.random.default_rng(1), 8 / n**2
    clean = tikhonov_problem(Space(irregular_mesh(d, n, rng)), SOLUTIONS[d], 0.01 * delta**2, box)
    objective = with_noise(clean, SOLUTIONS[d], delta, white_noise(rng))
    found = benchmark.pedantic(tikhonov, [objective.problem]).coefficient
    assert objective.at(found).value < objective.at(SOLUTIONS[d].a(clean.coefficients.nodes).clip(*box)).value
    versus("0.1.0", released("refschemes.fem", "tikhonov", objective.problem))


def test_hybrid_fem_on_a_large_mesh(benchmark, versus, released, monkeypatch):
    solve = SCHEMES["hybrid_fem"].reference
    solve(posed("hybrid_fem", "small", monkeypatch))  # imports PyTorch
    problem = posed("hybrid_fem", "large", monkeypatch)
    benchmark.pedantic(solve, [problem])
    versus("0.1.0", released("refschemes.neural", "hybrid_fem", problem))


@pytest.mark.parametrize("jobs", ["1", "2"])
@pytest.mark.parametrize("scheme", ["multistep", "tikhonov"])
def test_check_with_jobs(benchmark, tmp_path, on_all_cores, scheme, jobs):
    location = f"{SCHEMES[scheme].reference.__module__}:{scheme}"
    benchmark.pedantic(ratecheck, [tmp_path, "check", scheme, "--python", location, "--jobs", jobs])


def second_order(draws, series):
    """Eight values of h, each `draws` times, and for each series errors of order 2."""
    h, rng = np.repeat(0.5 ** np.arange(2, 10), draws)[:, None], np.random.default_rng(0)
    scatter = np.exp(0.05 * rng.standard_normal((len(h), series))) if draws > 1 else 1
    return h, rng.uniform(1, 2, series) * h**2 * (1 + h / 4) * scatter


@pytest.mark.parametrize("values", [False, True], ids=["errors", "values"])
@pytest.mark.parametrize(("draws", "series"), [(1, 1), (1, 190), (10_000, 1), (100, 190)])
def test_fit(benchmark, tmp_path, draws, series, values):
    h, errors = second_order(draws, series)
    header = ",".join(["h", *(f"error{k}" for k in range(series))])
    np.savetxt(tmp_path / "table.csv", np.c_[h, values + errors], "%.12g", ",", header=header, comments="")
    benchmark.pedantic(ratecheck, [tmp_path, "fit", "table.csv", *["--values"] * values], rounds=3)


@pytest.mark.parametrize("draws", [1, 10_000])
def test_extrapolate(benchmark, draws):
    h, errors = second_order(draws, series=1)
    found = benchmark(extrapolate, h[:, 0], 1 + errors[:, 0])
    assert abs(found.limit - 1) <= found.uncertainty


@pytest.mark.parametrize("verdict", ["pass", "fail"])
@pytest.mark.parametrize("size", [100, 1_000_000])
def test_check_gradient(benchmark, size, verdict):
    point, factor = np.random.default_rng(0).uniform(1, 2, size), {"pass": 1, "fail": 1.02}[verdict]
    found = benchmark.pedantic(check_gradient, [lambda x: (np.sum(x * x * x), factor * 3 * x * x), point], rounds=3)
    assert found.verdict == verdict


OWN_INSTANCE = """
from skfem import MeshTri
from ratecheck.claims import x
from ratecheck.own_instance import compare_schemes

deltas = [0.04 / 4**level for level in range({levels})]
CLAIMS = compare_schemes("l_shape", mesh=MeshTri.init_lshaped(), coefficient=2 + x / 2, source=10, deltas=deltas)
"""


@pytest.mark.parametrize("levels", [3, 5])
def test_own_instance(benchmark, tmp_path, levels):
    """Two more levels give 16 times the unknowns."""
    (tmp_path / "mine.py").write_text(OWN_INSTANCE.format(levels=levels))
    benchmark.pedantic(ratecheck, [tmp_path, "run", "--claims", "mine.py", "--jobs", "1"])
