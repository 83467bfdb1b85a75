"""Every scheme through Python, `solve` and `check`, on its smallest problem and on a large one. No peer."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from ratecheck.catalogue import claims_of
from ratecheck.claims.lab import Lab
from ratecheck.errors import UndecidedError
from ratecheck.instances.diffusion_problems import SOLUTIONS, TIGHT, WIDE, tikhonov_problem, white_noise, with_noise
from ratecheck.instances.domains import Sampler
from ratecheck.instances.elements import Space
from ratecheck.instances.meshes import irregular_mesh
from ratecheck.running.protocol import write_problem
from ratecheck.schemes import SCHEMES
from refschemes.fem import tikhonov

# A study, and a level with about ten times the unknowns of its finest. Other schemes get ten times the points.
LARGE = {
    "wang_zou": ("2d.flux.white_noise", 200),
    "kohn_lowe": ("white_noise", 400),
    "falk": ("r1.exact_data", 100),
    "richter": ("cross_flow", 1600),
    "multistep": ("bdf2", 10_000),
    "hybrid_fem": ("2d", 190),
    "berg_nystrom": ("", 2560),
    "badia_martin": ("", 2560),
    "mitusch": ("", 100),
    "huang": ("", 76),
    "multistep_network": ("ab2", 1280),
    "collocation_surrogate": ("slow_decay.parseval", 6000),
    "collocation_network": ("slow_decay", 4_000_000),
    "monomial_network": ("", 4_000_000),
}
SAMPLED = [name for name in SCHEMES if name.startswith(("pinn", "mixed", "flow"))]


def posed(scheme, size, monkeypatch):
    def refuse(problem, _):
        raise UndecidedError

    lab, (name, level) = Lab(refuse), LARGE.get(scheme, ("", None)) if size == "large" else ("", None)
    claim = next(claim for claim in claims_of(scheme) if name in claim.group)
    if level:
        claim = replace(claim, study=replace(claim.study, levels=[level]))
    elif size == "large":
        cube = Sampler._cube

        def finer(sampler, counts, periodic=False):
            return cube(sampler, [round(count * 10 ** (1 / len(counts))) for count in counts], periodic)

        monkeypatch.setattr(Sampler, "_cube", finer)
    with pytest.raises(UndecidedError):
        claim.judge(lab)
    return lab.latest.problem


def ratecheck(folder, *words):
    assert subprocess.run([sys.executable, "-m", "ratecheck", *words], cwd=folder, capture_output=True).returncode == 0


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


def test_solve_through_npz(benchmark, monkeypatch, tmp_path):
    np.savez(tmp_path / "problem.npz", **vars(posed("collocation_surrogate", "large", monkeypatch)))
    benchmark.pedantic(ratecheck, [tmp_path, "solve", "collocation_surrogate", "problem.npz", "solution.npz"])


@pytest.mark.parametrize("scheme", SCHEMES)
def test_check(benchmark, tmp_path, scheme):
    location = f"{SCHEMES[scheme].reference.__module__}:{scheme}"
    benchmark.pedantic(ratecheck, [tmp_path, "check", scheme, "--python", location])


@pytest.mark.parametrize(
    ("d", "n", "box"), [(1, 20_000, WIDE), (2, 256, WIDE), (2, 500, WIDE), (3, 30, WIDE), (2, 128, TIGHT)], ids=str
)
def test_tikhonov_on_an_irregular_mesh(benchmark, d, n, box):
    rng, delta = np.random.default_rng(1), 8 / n**2
    clean = tikhonov_problem(Space(irregular_mesh(d, n, rng)), SOLUTIONS[d], 0.01 * delta**2, box)
    objective = with_noise(clean, SOLUTIONS[d], delta, white_noise(rng))
    found = benchmark.pedantic(tikhonov, [objective.problem]).coefficient
    assert objective.at(found).value < objective.at(SOLUTIONS[d].a(clean.coefficients.nodes).clip(*box)).value
