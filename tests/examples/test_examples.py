"""Each example passes, and fails once one line is broken."""

import re
import runpy
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"


def copy(name, old="", new=""):
    text = (EXAMPLES / name).read_text()
    assert not old or text.count(old) == 1
    Path(name).write_text(text.replace(old, new))


def octave(function):
    return f"octave-cli --eval \"{function}('{{problem}}', '{{solution}}')\""


def verdicts(claims):
    return {claim["verdict"] for claim in claims.values()}


@pytest.mark.parametrize(("old", "new", "expected"), [("", "", {"pass"}), ("h / 2 *", "h / 3 *", {"fail"})])
def test_own_claim(cli, claims_in, old, new, expected):
    copy("own_claim.py", old, new)
    assert cli("run", "--claims", "own_claim.py", "--mutants").exit_code == bool(old)
    assert verdicts(claims_in()) == expected


def test_finite_volumes_pass(cli):
    copy("tikhonov_finite_volumes.py")
    assert cli("check", "tikhonov_continuous", "--python", "tikhonov_finite_volumes:solve").exit_code == 0


@pytest.mark.parametrize(
    ("old", "new", "cause", "implied"),
    [
        ("problem.gamma * h**d", "1.2 * problem.gamma * h**d", "gamma 1.2 times too large", {"gamma": 1.2}),
        ("problem.gamma * h**d", "problem.gamma * h ** (d + 1)", "goes as gamma h^1", {}),
        ("problem.gamma * h**d", "problem.gamma", "far too much weight", {}),
        ("value, from_misfit +", "value, from_misfit / 2 +", "times too large", {"gamma": 2}),
        ("value, from_misfit +", "value, -from_misfit +", "equals the start", {}),
    ],
)
def test_finite_volumes_fail_with_their_cause(cli, claims_in, old, new, cause, implied):
    copy("tikhonov_finite_volumes.py", old, new)
    assert cli("check", "tikhonov_continuous", "--python", "tikhonov_finite_volumes:solve", "--only", "1d.limit.wide")
    (claim,) = claims_in().values()
    assert claim["verdict"] == "fail"
    assert any(cause in sentence for sentence in claim["diagnosis"])
    assert claim.get("implied", {}) == pytest.approx(implied, rel=0.15)


def test_another_penalty_has_another_limit_but_the_rates(cli):
    copy("tikhonov_finite_volumes.py", "inner_jumps @ a", "inner_jumps @ log_a")
    file = Path("tikhonov_finite_volumes.py")
    file.write_text(file.read_text().replace("+ a * (inner_jumps", "+ (inner_jumps"))
    words = "check", "tikhonov_continuous", "--python", "tikhonov_finite_volumes:solve", "--only", "1d"
    assert "another limit: the minimiser with the gradient of log a" in cli(*words).output
    skipping = cli(*words, "--skip", "limit")
    assert skipping.exit_code == 0
    assert "weaker" in skipping.output


@pytest.mark.outside_code
def test_quadratic_elements_pass(cli):
    copy("tikhonov_quadratic_ngsolve.py")
    slowest = "--skip", "2d.white_noise"  # it takes two minutes
    assert cli("check", "tikhonov_continuous", "--python", "tikhonov_quadratic_ngsolve:solve", *slowest).exit_code == 0


@pytest.mark.outside_code
def test_own_instance(cli, claims_in):
    copy("own_instance.py")
    assert cli("run", "--claims", "own_instance.py", "--jobs", 1).exit_code == 0
    assert {claim["scheme"] for claim in claims_in().values()} == {"tikhonov", "hybrid_fem", "pinn_diffusion"}


def test_the_solver_identifies_a_potential():
    assert runpy.run_path(str(EXAMPLES / "potential.py"))["error"] < 0.02  # the best constant has 0.12


@pytest.mark.outside_code
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("", ""),
        ("problem.gamma * assemble", "2 * problem.gamma * assemble"),
        ("load = mass @ problem.source", "load = mass.sum(axis=1) * problem.source"),
        ("problem.lower - a, problem.upper - a", "0.1 - a, 50 - a"),
    ],
)
def test_ngsolve(cli, claims_in, old, new):
    copy("tikhonov_ngsolve.py", old, new)
    assert cli("check", "tikhonov", "--python", "tikhonov_ngsolve:solve").exit_code == bool(old)
    assert verdicts(claims_in()) == ({"pass", "fail"} if old else {"pass"})


@pytest.mark.outside_code
@pytest.mark.parametrize(("old", "new"), [("", ""), ("p = problem.order;", "p = max(problem.order - 1, 1);")])
def test_octave(cli, claims_in, old, new):
    copy("multistep_octave.m", old, new)
    assert cli("check", "multistep", "--command", octave("multistep_octave")).exit_code == bool(old)
    assert ("fail" in verdicts(claims_in())) == bool(old)
    assert "error" not in verdicts(claims_in())


@pytest.mark.outside_code
def test_octave_template_runs_once_filled_in(cli):
    file, check = Path("mine.m"), ["check", "multistep", "--command", octave("mine"), "--only", "bdf1"]
    cli("template", "multistep", file)
    assert "replace this line" in cli(*check).stdout
    solver = "dynamics = diff(problem.states) / problem.step; dynamics = dynamics([1, 1:end], :);"
    file.write_text(file.read_text().replace("error('replace this line with your solver');", solver))
    assert cli(*check).exit_code == 0


def test_surrogate(capsys):
    runpy.run_path(str(EXAMPLES / "surrogate.py"))
    errors = [float(error) for error in re.findall(r"error (\S+)", capsys.readouterr().out)]
    assert len(errors) == 2
    assert max(errors) < 1e-4


@pytest.mark.outside_code
@pytest.mark.parametrize(
    ("old", "new", "expected"), [("", "", {"pass"}), ("+ a * laplacian +", "- a * laplacian +", {"fail"})]
)
def test_deepxde(cli, claims_in, old, new, expected):
    copy("pinn_deepxde.py", old, new)
    assert cli("check", "pinn_diffusion", "--python", "pinn_deepxde.py:solve", "--only", "2d").exit_code == bool(old)
    assert verdicts(claims_in()) == expected


@pytest.mark.outside_code
@pytest.mark.parametrize("weight", [None, "gamma_d", "gamma_b", "gamma_a"])
def test_deepxde_is_stationary_unless_a_weight_is_doubled(cli, claims_in, weight):
    copy("pinn_deepxde.py", *([f"problem.{weight}", f"2 * problem.{weight}"] if weight else []))
    only = "*.stationary" if weight else "*.stationary*"
    assert cli("check", "pinn_diffusion", "--python", "pinn_deepxde.py:solve", "--only", only).exit_code == bool(weight)
    implied = claims_in()["pinn.diffusion.stationary"].get("implied", {})
    assert implied == ({weight: pytest.approx(2, rel=0.15)} if weight else {})
