"""No run erases another, and a folder never shows two runs at once."""

import json
import shlex
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from ratecheck.claims import BoundClaim, Study
from ratecheck.claims.claim import Finding
from ratecheck.report import folder
from ratecheck.results import Results

OUT = Path("reports/latest")
WRONG = "def solve(problem): return {'dynamics': 0 * problem.states}"


def results_of(name):
    claim = BoundClaim(id=name, statement="", study=Study("", dict, []), quantity="", limit=1)
    return Results(claims=[claim.entry(Finding("pass", ""))])


def store(out, name):
    with folder.opened(out) as opened:
        opened.begin(results_of(name))
        opened.write({"junit.xml": name.encode(), f"plots/{name}.svg": b""})


def test_reproducing_a_failure_keeps_the_run_that_it_came_from(cli, claims_in):
    Path("mine.py").write_text(WRONG)
    cli("check", "multistep", "--python", "mine:solve", "--only", "convergence.bdf[12]")
    before = {file.relative_to(OUT): file.read_bytes() for file in OUT.rglob("[!.]*.*")}
    result = cli(*shlex.split(claims_in()["multistep.convergence.bdf2"]["reproduce"])[1:])
    (earlier,) = (OUT / "earlier").iterdir()
    assert {file.relative_to(earlier): file.read_bytes() for file in earlier.rglob("[!.]*.*")} == before
    assert (list(claims_in()), str(earlier) in result.stdout) == (["multistep.convergence.bdf2"], True)
    assert cli("report", earlier).exit_code == 0


def test_only_the_oldest_runs_go_and_never_a_users_file(tmp_path, claims_in):
    store(tmp_path, "run0")
    store(tmp_path, "run1")
    (oldest,) = (tmp_path / "earlier").iterdir()
    (oldest / "notes.txt").write_text("mine")
    for number in range(2, folder.KEPT_RUNS + 4):
        store(tmp_path, f"run{number}")
    kept = [name for file in sorted(tmp_path.glob("earlier/*/results.json")) for name in claims_in(file.parent)]
    assert kept == [f"run{number}" for number in range(3, folder.KEPT_RUNS + 3)]
    assert [file.name for file in oldest.iterdir()] == ["notes.txt"]
    assert len(list((tmp_path / "earlier").iterdir())) == folder.KEPT_RUNS + 1


def test_runs_at_one_time_are_all_kept_and_the_folder_stays_usable(tmp_path, claims_in):
    names = [f"run{number}" for number in range(8)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(store, [tmp_path] * 16, names * 2))
    folders = [tmp_path, *(tmp_path / "earlier").iterdir()]
    assert sorted(name for path in folders for name in claims_in(path)) == sorted(names * 2)
    for path in folders:
        (name,) = claims_in(path)
        assert ((path / "junit.xml").read_text(), [file.stem for file in path.glob("plots/*")]) == (name, [name])


@pytest.mark.parametrize("unwritable", ["junit.xml", "report.html", ".svg"])
def test_after_a_write_error_no_report_is_of_the_old_run(cli, claims_in, monkeypatch, unwritable):
    def write(file, content, original=Path.write_bytes):
        if unwritable in file.name:
            raise OSError("No space left on device")
        return original(file, content)

    words = ["check", "multistep", "--only", "convergence.bdf2", "--python"]
    assert cli(*words, "refschemes.multistep:multistep").exit_code == 0
    green = {name: (OUT / name).read_bytes() for name in folder.REPORTS}
    Path("mine.py").write_text(WRONG)
    with monkeypatch.context() as full_disk:
        full_disk.setattr(Path, "write_bytes", write)
        result = cli(*words, "mine:solve")
    assert (result.exit_code, "1 fail" in result.stdout) == (2, True)
    assert [claim["verdict"] for claim in claims_in().values()] == ["fail"]
    assert [name for name in green if (OUT / name).exists() and (OUT / name).read_bytes() == green[name]] == []
    assert cli("report", OUT).exit_code == 0
    assert 'failures="1"' in (OUT / "junit.xml").read_text()


def test_our_own_damaged_results_are_put_away_and_block_nothing(tmp_path):
    store(tmp_path, "first")
    (tmp_path / "results.json").write_text("{")
    store(tmp_path, "second")
    assert json.loads((tmp_path / "results.json").read_text())["claims"][0]["id"] == "second"
    assert [file.read_text() for file in tmp_path.glob("earlier/*/results.json")] == ["{"]
