"""Each mishap is caused for real."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from ratecheck.claims import Study

CLAIMS = """
import os, pathlib, resource, signal, time
from ratecheck.claims import *

def measure(trial, n):
    return {"h": 1 / n, "error": (1 + trial.rng.random() / 100) / n**2}

def kill(table):
    os.kill(os.getpid(), signal.SIGKILL)

def exhaust(table):
    resource.setrlimit(resource.RLIMIT_AS, (2**34, resource.RLIM_INFINITY))
    return bytearray(2**36)

def hang(table):
    pathlib.Path("hanging").write_text(str(os.getpid()))
    time.sleep(600)

def kill_the_dask_worker(table):
    assert os.environ.get("MARK"), "this process is not on the test's cluster"
    os.kill(os.getppid(), signal.SIGKILL)
    kill(table)

def kill_once(table):
    if os.environ.get("MARK") and not os.path.exists(os.environ["MARK"]):
        pathlib.Path(os.environ["MARK"]).touch()
        kill_the_dask_worker(table)
    return True

SHARED = Study("shared", measure, [4, 8, 16, 32], replicates=2)

def claim(name, holds=lambda table: True, order=2):
    return RateClaim(id=name, statement="", study=SHARED, order=order, premises=[Premise("", holds)])

CLAIMS = [claim("first"), claim("killed", kill), claim("greedy", exhaust), claim("last"), claim("hangs", hang),
          claim("wrong", order=3), claim("once", kill_once), claim("deadly", kill_the_dask_worker)]
CLAIMS += [BoundClaim(id=f"queued{k}", statement="", study=Study(str(k), measure, [1]), quantity="h", limit=1)
           for k in range(4)]
"""
OUT = Path("reports/latest")


@pytest.fixture
def own(cli):
    Path("mine.py").write_text(CLAIMS)
    return lambda *words: cli("run", "--claims", "mine.py", *words)


def wait_for(file):
    deadline = time.monotonic() + 60
    while not (file.exists() and file.read_text()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return file.read_text()


def stopped_by(sign, *words):
    command = [sys.executable, "-m", "ratecheck", "run", "--claims", "mine.py", *words]
    with subprocess.Popen(command, stderr=subprocess.PIPE, preexec_fn=lambda: signal.signal(2, signal.SIG_DFL)) as run:
        run.stderr.readline()
        worker = psutil.Process(int(wait_for(Path("hanging"))))
        run.send_signal(sign)
        status = run.wait(60)
    return status, worker


def test_a_lost_worker_costs_only_its_claim(own, claims_in):
    assert own("first", "killed", "greedy", "last").exit_code == 1
    claims = claims_in()
    assert [claim["verdict"] for claim in claims.values()] == ["pass", "error", "error", "pass"]
    assert "signal 9" in claims["killed"]["reason"]
    assert "MemoryError" in claims["greedy"]["reason"]
    assert claims["first"]["error"] == claims["last"]["error"]


def test_ctrl_c_keeps_finished_claims_and_the_last_good_run(own, claims_in):
    assert own("last").exit_code == 0
    status, worker = stopped_by(signal.SIGINT, "first", "hangs")
    assert (status, worker.is_running()) == (130, False)
    assert json.loads((OUT / "results.json").read_text())["environment"]["partial"]
    assert (list(claims_in()), list(claims_in(OUT / "last-good"))) == (["first"], ["last"])
    for name in ("report.md", "report.html", "junit.xml", "tables.tex"):
        assert "Partial run" in (OUT / name).read_text()


SOLVER = """
import os, pathlib, time
from refschemes.multistep import multistep
CALLS = []

def solve(problem):
    CALLS.append(problem.order)
    if len(set(CALLS)) > 1:
        pathlib.Path("hanging").write_text(str(os.getpid()))
        time.sleep(600)
    return multistep(problem)
"""


def test_closing_the_terminal_ends_the_solver_and_keeps_finished_claims(cli, claims_in):
    def on_its_terminal():
        signal.signal(signal.SIGHUP, signal.SIG_DFL)
        os.login_tty(far_end)

    Path("mine.py").write_text(SOLVER)
    terminal, far_end = os.openpty()
    words = ["check", "multistep", "--python", "mine:solve", "--only", "convergence.bdf[12]"]
    with subprocess.Popen([sys.executable, "-m", "ratecheck", *words], preexec_fn=on_its_terminal) as run:
        solver = psutil.Process(int(wait_for(Path("hanging"))))
        os.close(far_end)
        os.close(terminal)
        assert (run.wait(60), solver.is_running()) == (130, False)
    assert [claim["verdict"] for claim in claims_in().values()] == ["pass"]
    assert "Partial run" in (OUT / "report.html").read_text()


def test_a_closed_pipe_loses_nothing(own, claims_in):
    command = [sys.executable, "-m", "ratecheck", "run", "--claims", "mine.py", "first", "last"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as run:
        run.stdout.close()
    assert list(claims_in()) == ["first", "last"]


def test_a_killed_run_leaves_the_folder_as_it_was(own):
    own("last")
    before = {file: file.read_bytes() for file in OUT.rglob("*.*")}
    stopped_by(signal.SIGKILL, "first", "hangs")[1].kill()
    assert {file: file.read_bytes() for file in OUT.rglob("*.*")} == before


def test_a_full_disk_leaves_the_old_results(own, claims_in, monkeypatch):
    def half(file, content):
        with file.open("wb") as opened:
            opened.write(content[:20])
        raise OSError("No space left on device")

    own("last")
    monkeypatch.setattr(Path, "write_bytes", half)
    assert own("first").exit_code == 2
    assert list(claims_in()) == ["last"]
    assert {file.name for file in OUT.glob(".*")} <= {".ratecheck-files", ".ratecheck-lock"}


def test_failing_runs_keep_the_last_good_one(own, cli, claims_in):
    assert [own(name).exit_code for name in ("first", "wrong", "wrong")] == [0, 1, 1]
    assert list(claims_in(OUT / "last-good")) == ["first"]
    assert cli("report", OUT / "last-good").exit_code == 0


def test_only_our_own_unchanged_files_are_removed(own):
    own("first", "last")
    mine = [OUT / "notes.txt", OUT / "plots/mine.svg", OUT / "plots/last.svg"]
    for file in mine:
        file.write_text("mine")
    assert own("once").exit_code == 0
    assert [file.read_text() for file in mine] == ["mine"] * 3
    assert not (OUT / "plots/first.svg").exists()


def test_an_edited_report_is_kept_beside_the_new_one(own):
    own("first")
    (OUT / "tables.tex").write_text("mine")
    assert own("first").exit_code == 0
    assert [file.read_text() == "mine" for file in sorted(OUT.glob("tables*"))] == [True, False]


@pytest.mark.parametrize("name", ["report.md", "results.json", "plots/first.svg"])
def test_a_strangers_file_is_not_replaced(own, name):
    (OUT / "plots").mkdir(parents=True)
    (OUT / name).write_text("{}")
    result = own("first")
    assert (result.exit_code, (OUT / name).read_text()) == (2, "{}")
    assert "not written by ratecheck" in result.stderr


def test_scale_adds_levels_and_draws_and_keeps_the_rest(own, claims_in):
    own("first")
    small = claims_in()["first"]
    assert own("first", "--scale", 3).exit_code == 0
    large = claims_in()["first"]
    assert large["x"] == [1 / n for n in (4, 8, 16, 32, 64, 128) for _ in range(6)]
    assert set(small["error"]) < set(large["error"])
    assert "--scale 3" in large["reproduce"]


@pytest.mark.parametrize(
    ("levels", "finest", "added"),
    [(range(3), None, [3, 4]), ([1, 0.5, 0.25], 0.1, [0.125]), ([2, 4, 8], 8, []), (["a", "b", "c"], None, [])],
)
def test_ladders_continue(levels, finest, added):
    assert Study("", dict, levels, finest=finest).scaled_levels(3) == [*levels, *added]


@pytest.fixture
def scheduler(tmp_path, monkeypatch, own):
    monkeypatch.setenv("DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES", "0")
    dask, file = [sys.executable, "-m", "dask"], tmp_path / "scheduler.json"
    shared = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0", "--scheduler-file", file]
    started = [psutil.Popen([*dask, "scheduler", "--port", "0", *shared], cwd=tmp_path)]
    with monkeypatch.context() as only_workers:
        only_workers.setenv("MARK", str(tmp_path / "killed"))
        started += [psutil.Popen([*dask, "worker", "--nthreads", "2", *shared], cwd=tmp_path) for _ in range(2)]
    yield json.loads(wait_for(file))["address"]
    for process in [member for parent in started for member in (*parent.children(recursive=True), parent)]:
        with suppress(psutil.Error):
            process.kill()


def test_a_cluster_that_loses_workers_gives_the_local_results(own, cli, claims_in, scheduler, tmp_path):
    def numbers(run, *words):
        run(*words)
        return {id_: {k: v for k, v in claim.items() if "seconds" not in k} for id_, claim in claims_in().items()}

    assert numbers(own, "first", "once", "--scheduler", scheduler) == numbers(own, "first", "once")
    assert (tmp_path / "killed").exists()
    words = ["run", "convergence.bdf2", "hybrid.cut_off", "hybrid.multistep.ab2", "--mutants", "--seed", 3]
    assert numbers(cli, *words, "--scheduler", scheduler) == numbers(cli, *words, "--jobs", 1)
    found = numbers(own, "first", "killed", "deadly", "queued", "--scheduler", scheduler)
    blamed = {id_: claim["reason"] for id_, claim in found.items() if claim["verdict"] != "pass"}
    assert (len(found), list(blamed)) == (7, ["killed", "deadly"])
    assert "signal 9" in blamed["killed"]


def test_a_bad_scheduler_address_is_named(own):
    result = own("first", "--scheduler", "nonsense://x")
    assert (result.exit_code, "Cannot reach a Dask scheduler" in result.stderr) == (2, True)
