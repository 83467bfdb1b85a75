"""`check --python` and `check --command`, on implementations that misbehave."""

import shlex
import sys
import time
from pathlib import Path

import psutil
import pytest

CLAIM = "multistep.convergence.bdf2"
FUNCTION = """
import os, subprocess, sys, time
import numpy as np
from refschemes.multistep import multistep

def solve(problem):
    f = multistep(problem).dynamics
    {body}
    return {{"dynamics": f}}
"""
PROGRAM = """
import json, subprocess, sys, time
problem, out = json.load(open(sys.argv[1])), open(sys.argv[2], "w")
{body}
"""
HANG = (
    "child = subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(600)'], start_new_session=True); "
    "print(child.pid, file=open('children', 'a'), flush=True); time.sleep(600)"
)


@pytest.fixture
def check_function(cli):
    def run(body, *words):
        Path("mine.py").write_text(FUNCTION.format(body=body))
        return cli("check", "multistep", "--python", "mine:solve", *(words or ["--only", CLAIM]))

    return run


@pytest.fixture
def check_program(cli):
    def run(body, *words):
        Path("my program.py").write_text(PROGRAM.format(body=body))
        command = f"{shlex.quote(sys.executable)} 'my program.py' {{problem}} {{solution}}"
        return cli("check", "multistep", "--command", command, *(words or ["--only", CLAIM]))

    return run


def test_printing_and_altering_inputs_change_nothing(check_function, claims_in):
    result = check_function("print('FAIL'); os.write(1, b'x' * 10**5); problem.states[:] = 0", "--seed", 0)
    claims = claims_in()
    assert result.exit_code == 0
    assert "FAIL" not in result.output
    assert claims[CLAIM]["baseline"]["error"] == pytest.approx(claims[CLAIM]["error"], rel=1e-6)
    assert "baseline seconds" in result.stdout
    assert "baseline" in Path(f"reports/latest/plots/{CLAIM}.svg").read_text()


@pytest.mark.parametrize(
    ("body", "verdict", "message"),
    [
        ("raise KeyError('oops')", "error", "KeyError: 'oops'"),
        ("sys.exit(0)", "error", "SystemExit"),
        ("os.write(2, b'last words'); os._exit(7)", "error", "status 7.\nlast words"),
        ("return f", "error", "must have the field `dynamics`"),
        ("return {'f': f}", "error", "keys ['f']"),
        ("f = f.T", "error", "shape (2, 17); expected (17, 2)"),
        ("f = f + 1j", "error", "real numbers"),
        ("f[3, 0] = np.nan", "fail", "`dynamics` holds NaN"),
        ("f[:] = 1e308", "fail", "is inf"),
    ],
)
@pytest.mark.filterwarnings("ignore:overflow")
def test_misbehaving_function(check_function, claims_in, body, verdict, message):
    assert check_function(body).exit_code == 1
    claim = claims_in()[CLAIM]
    assert claim["verdict"] == verdict
    assert message in claim["reason"]


@pytest.mark.parametrize(
    ("body", "verdict", "message"),
    [
        ("sys.exit('matrix is <b>singular</b>\\x1b[2J')", "error", "status 1.\nmatrix is <b>singular"),
        ("import os; os.remove(sys.argv[2]); print('forgot', file=sys.stderr)", "error", "no solution file.\nforgot"),
        ("out.write('{\"dynamics\": [')", "error", "not valid JSON"),
        ("json.dump([1], out)", "error", "JSON object"),
        ("json.dump({'dynamics': [[None, 0]] * 17}, out)", "fail", "NaN"),
        ("json.dump({'dynamics': problem['states'], 'problem_id': 'x'}, out)", "error", "not this one"),
    ],
)
def test_misbehaving_program(check_program, claims_in, body, verdict, message):
    result = check_program(body)
    claim = claims_in()[CLAIM]
    assert (result.exit_code, claim["verdict"]) == (1, verdict)
    assert message in claim["reason"]
    assert "\x1b" not in result.stdout
    assert all(
        line.startswith("    ") for line in Path("reports/latest/report.md").read_text().split("\n") if "<b>" in line
    )


@pytest.mark.parametrize("route", ["check_function", "check_program"])
def test_a_hang_ends_with_its_children(request, claims_in, route):
    assert request.getfixturevalue(route)(HANG, "--timeout", 2).exit_code == 1
    reasons = [claim["reason"] for claim in claims_in().values()]
    assert all("imed out" in reason for reason in reasons)
    children = [int(pid) for pid in Path("children").read_text().split()]
    assert len(children) == 2
    time.sleep(0.5)
    assert not [pid for pid in children if psutil.pid_exists(pid) and psutil.Process(pid).status() != "zombie"]


def test_a_crash_costs_only_its_claim(check_function, claims_in):
    check_function("problem.order == 1 and os._exit(1)", "--only", "*bdf[12]")
    assert [claim["verdict"] for claim in claims_in().values()] == ["error", "pass"]


def test_a_failure_can_be_reproduced_and_compared(cli, check_function, claims_in):
    result = check_function("f *= 1 + problem.step", "--only", "*bdf[12]", "--seed", 3, "--levels", 4)
    claim = claims_in()[CLAIM]
    assert all(word in result.stdout for word in ("Expected:", "Observed:", "Problem:", claim["reproduce"]))
    assert cli("solve", "multistep", f"reports/latest/{claim['problem']}", "right.json").exit_code == 0
    assert cli(*shlex.split(claim["reproduce"])[1:], "--out", "again").exit_code == 1
    assert claims_in("again")[CLAIM]["error"] == claim["error"]
    assert len(claim["x"]) == 4
    compared = cli("compare", "reports/latest", "again").stdout
    assert "absent" in compared
    assert "1 of 2 verdicts differ" in compared


def test_the_reference_behind_the_command_protocol(cli):
    command = f"{shlex.quote(sys.executable)} -m ratecheck solve tikhonov {{problem}} {{solution}}"
    assert cli("check", "tikhonov", "--command", command, "--only", "1d.minimiser.active_box").exit_code == 0


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["tikhonof", "--python", "a:b"], "Did you mean 'tikhonov'"),
        (["multistep"], "exactly one"),
        (["multistep", "--python", "a:b", "--command", "c"], "exactly one"),
        (["multistep", "--python", "json"], "MODULE:FUNCTION"),
        (["multistep", "--python", "nowhere:solve"], "No module named 'nowhere'"),
        (["multistep", "--python", "json:dums"], "Did you mean 'dumps'"),
        (["multistep", "--command", "cat {problem}"], "{solution}"),
        (["multistep", "--command", "cat {problem} > {solution}"], "without a shell"),
        (["multistep", "--command", "no-such-program {problem} {solution}"], "PATH"),
    ],
)
def test_bad_usage(cli, words, message):
    result = cli("check", *words)
    assert result.exit_code == 2
    assert message in result.stderr
    assert not Path("reports").exists()
