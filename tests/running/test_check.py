"""`check --python` and `check --command`, on implementations that misbehave."""

import json
import multiprocessing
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
WRONG_GAMMA = """
from dataclasses import replace
from refschemes.fem import tikhonov

def solve(problem):
    return tikhonov(replace(problem, gamma=1.1 * problem.gamma))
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


POOL = "import multiprocessing; pool = multiprocessing.get_context('fork').Pool(1); pool.map(abs, [1]); "


def test_a_solver_may_send_its_functions_to_a_pool(cli):
    Path("pooled.py").write_text(
        "from concurrent.futures import ProcessPoolExecutor\n"
        "from refschemes.multistep import multistep\n"
        "def work(problem): return multistep(problem).dynamics\n"
        "def solve(problem):\n"
        "    with ProcessPoolExecutor(1) as pool:\n"
        "        return {'dynamics': pool.submit(work, problem).result()}\n"
    )
    assert cli("check", "multistep", "--python", "pooled.py:solve", "--only", CLAIM).exit_code == 0


def test_a_solver_may_fork_a_pool_that_shares_its_globals(cli):
    Path("pooled.py").write_text(
        "import multiprocessing\n"
        "from refschemes.multistep import multistep\n"
        "def work(_): return multistep(PROBLEM).dynamics\n"
        "def solve(problem):\n"
        "    globals().update(PROBLEM=problem)\n"
        "    with multiprocessing.get_context('fork').Pool(1) as pool:\n"
        "        return {'dynamics': pool.apply(work, [0])}\n"
    )
    if "fork" not in multiprocessing.get_all_start_methods():
        pytest.skip("pools do not fork here")
    assert cli("check", "multistep", "--python", "pooled:solve", "--only", CLAIM).exit_code == 0


@pytest.mark.parametrize("route", ["check_function", "check_program"])
@pytest.mark.parametrize(
    ("crash", "message"),
    [("1 / 0", "ZeroDivisionError"), (f"{POOL}import ctypes; ctypes.string_at(0)", "killed by signal 11")],
)
def test_a_crash_is_told_at_once_with_what_was_printed(request, claims_in, monkeypatch, route, crash, message):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    request.getfixturevalue(route)(f"print('step', 6 * 7); {crash}", "--only", CLAIM, "--timeout", 60)
    claim = claims_in()[CLAIM]
    assert (claim["verdict"], message in claim["reason"], "step 42" in claim["reason"]) == ("error", True, True)


def test_exitfirst_stops_at_a_cheap_decisive_claim(cli, claims_in):
    Path("mine.py").write_text(WRONG_GAMMA)
    result = cli("check", "tikhonov", "--python", "mine:solve", "--exitfirst")
    (claim,) = claims_in().values()
    assert (result.exit_code, claim["verdict"], claim["kind"]) == (1, "fail", "property")
    assert "stopped at the first failure" in result.stdout


def test_a_seeded_fault_is_named_once_with_the_answer_and_a_picture(cli, claims_in):
    Path("mine.py").write_text(WRONG_GAMMA)
    result = cli("check", "tikhonov", "--python", "mine:solve", "--only", "[12]d.minimiser.uniform_mesh")
    cause = 'It matches our seeded fault "gamma 10% too large".'
    assert [claim["diagnosis"][0] for claim in claims_in().values()] == [cause] * 2
    assert result.stdout.count("CAUSE") == 1
    out = Path("reports/latest")
    (claim,) = [claim for claim in claims_in().values() if "answers" in claim]
    problem, answer = (json.loads((out / claim[key]).read_text()) for key in ("problem", "solution"))
    assert (answer["problem_id"], len(answer["coefficient"])) == (problem["problem_id"], len(problem["points"]))
    assert (out / f"plots/{claim['id']}.answers.png").exists()
    for name in ("report.md", "report.html", "junit.xml"):
        assert "gamma 10% too large" in (out / name).read_text().split("</style>")[-1][:3000]


@pytest.mark.parametrize("factor", [1.09, 1.12, 3])
def test_no_seeded_fault_is_named_for_a_near_miss(cli, claims_in, factor):
    Path("mine.py").write_text(WRONG_GAMMA.replace("1.1", str(factor)))
    assert cli("check", "tikhonov", "--python", "mine:solve", "--only", "1d.minimiser.uniform_mesh").exit_code == 1
    assert "seeded fault" not in Path("reports/latest/results.json").read_text()


def test_an_answer_that_many_bugs_give_is_not_put_down_to_one(cli, claims_in):
    Path("mine.py").write_text("def solve(p): return {'coefficient': p.start + 0 * p.data}")
    assert cli("check", "tikhonov", "--python", "mine:solve", "--exitfirst").exit_code == 1
    assert "It matches our seeded fault" not in Path("reports/latest/results.json").read_text()


def test_a_training_that_says_it_stalled_is_judged_where_it_stopped(cli, claims_in):
    pytest.importorskip("torch")
    Path("mine.py").write_text(
        "from refschemes.errors import NotConvergedError\n"
        "from refschemes.neural import multistep_network\n"
        "def solve(problem): raise NotConvergedError('stalled', multistep_network(problem))"
    )
    cli("check", "multistep_network", "--python", "mine:solve", "--only", "ab2", "--levels", 1)
    assert "error" not in {claim["verdict"] for claim in claims_in().values()}


def test_skip_says_that_the_evidence_is_weaker(check_function, claims_in):
    result = check_function("pass", "--only", "convergence.bdf[12]", "--skip", "bdf1")
    assert (result.exit_code, list(claims_in())) == (0, [CLAIM])
    for text in (result.stdout, *(Path("reports/latest", name).read_text() for name in ("report.md", "report.html"))):
        assert "evidence is weaker" in text
    assert check_function("pass", "--skip", "multistep").exit_code == 2


def test_jobs_solve_in_several_processes_with_the_same_results(check_function, claims_in):
    body, words = "print(os.getpid(), file=open('pids', 'a')); f *= 1 + problem.step", ["--only", "convergence.bdf[12]"]
    found = []
    for jobs in (1, 2):
        Path("pids").write_text("")
        assert check_function(body, *words, "--jobs", jobs).exit_code == 1
        assert len(pids := set(Path("pids").read_text().split())) == jobs
        assert not [
            pid for pid in map(int, pids) if psutil.pid_exists(pid) and psutil.Process(pid).status() != "zombie"
        ]
        found.append({id_: (claim["verdict"], claim["error"]) for id_, claim in claims_in().items()})
    assert found[0] == found[1]


def test_jobs_name_a_function_that_cannot_be_imported(cli):
    result = cli("check", "multistep", "--python", "nowhere:solve", "--jobs", 2)
    assert (result.exit_code, "No module named 'nowhere'" in result.stderr) == (2, True)
