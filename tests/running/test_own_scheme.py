"""A scheme that a user's file defines goes through every command."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from ratecheck.testing import parametrize_with_claims

EXAMPLE = Path(__file__).parents[2] / "examples/own_scheme.py"
DENSE = """
    import numpy as np
    D = np.diff(np.eye(len(data)), axis=0) / step
    values = np.linalg.solve(np.eye(len(data)) + FACTOR * gamma * D.T @ D, data)  #"""


@pytest.fixture
def own(cli):
    shutil.copy(EXAMPLE, "own.py")
    return lambda *words: cli(*words, "--claims", "own.py")


@pytest.mark.parametrize(("factor", "status"), [("1", 0), ("2", 1)])
def test_from_the_template_to_a_verdict(own, claims_in, factor, status):
    assert "| `gamma` | scalar |" in own("describe", "smoothing").stdout
    assert own("template", "smoothing", "mine.py").exit_code == 0
    template = Path("mine.py").read_text()
    assert "ratecheck check smoothing --claims own.py --python mine:solve" in template
    Path("mine.py").write_text(template.replace("\n    raise NotImplementedError", DENSE.replace("FACTOR", factor)))
    assert own("check", "smoothing", "--python", "mine:solve").exit_code == status
    claim = claims_in()["smoothing.minimiser"]
    assert claim.get("cause") == ('It matches our seeded fault "gamma doubled".' if status else None)
    assert claim["reproduce"].endswith("--claims own.py")


def test_export_solve_and_a_baseline_of_its_own(own, claims_in):
    assert [claim["id"] for claim in json.loads(own("list", "--json", "rate").stdout)] == ["smoothing.rate"]
    assert own("update-baseline", "--out", "base", "--jobs", 1).exit_code == 0
    assert own("export", "smoothing", "problems").exit_code == 0
    for problem in Path("problems").iterdir():
        assert own("solve", "smoothing", problem, str(problem).replace(".problem.", ".solution.")).exit_code == 0
    assert own("check", "smoothing", "--solutions", "problems", "--baseline", "base").exit_code == 0
    rate = claims_in()["smoothing.rate"]
    assert rate["baseline"]["error"] == pytest.approx(rate["error"])


def test_claims_that_are_newer_than_an_export_are_named_and_changed_ones_do_not_pass(own, claims_in, fresh_process):
    own("export", "smoothing", "problems")
    for problem in Path("problems").iterdir():
        own("solve", "smoothing", problem, str(problem).replace(".problem.", ".solution."))
    newer = "from dataclasses import replace\nCLAIMS += [replace(CLAIMS[0], id='new', study=replace(NOISE, name='b'))]"
    Path("own.py").write_text(EXAMPLE.read_text() + newer)
    fresh_process()
    result = own("check", "smoothing", "--solutions", "problems")
    assert (result.exit_code, "has no problems for 1 newer claim," in result.stdout) == (0, True)
    Path("own.py").write_text(EXAMPLE.read_text().replace("gamma=delta", "gamma=2 * delta"))
    fresh_process()
    result = own("check", "smoothing", "--solutions", "problems")
    assert (result.exit_code, {claim["verdict"] for claim in claims_in().values()}) == (3, {"skipped"})


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("SCHEMES = [smoothing]", "", "no scheme 'smoothing'"),
        ("[smoothing]", "['smoothing']", "list of functions"),
        ("(problem: Samples)", "(problem)", "def smoothing(problem: P) -> S"),
        ('gamma: float = real("the weight of the penalty")', "gamma: float = 1", "declared by `real`"),
        ("SCHEMES = [", "smoothing.__name__ = 'falk'\nSCHEMES = [", "rename your function"),
    ],
)
def test_a_faulty_definition_is_named(own, old, new, message):
    Path("own.py").write_text(EXAMPLE.read_text().replace(old, new))
    result = own("list")
    assert (result.exit_code, message in result.stderr) == (2, True)


def by_cosines(problem):
    from scipy.fft import dct, idct

    n = len(problem.data)
    eigenvalues = (2 * np.sin(np.pi * np.arange(n) / (2 * n)) / problem.step) ** 2
    return {"values": idct(dct(problem.data) / (1 + problem.gamma * eigenvalues))}


@parametrize_with_claims("smoothing", by_cosines, claims=EXAMPLE)
def test_in_pytest(check):
    assert check()["verdict"] == "pass"


@parametrize_with_claims("smoothing", lambda problem: {"values": problem.data}, claims=EXAMPLE, only="minimiser")
def test_a_failure_in_pytest_saves_the_answer_and_a_picture(check):
    with pytest.raises(AssertionError) as failure:
        check()
    lines = dict(line.split(":", 1) for line in str(failure.value).splitlines())
    assert [Path(lines[key].strip()).is_file() for key in ("Problem", "Answer", "Picture")] == [True] * 3
