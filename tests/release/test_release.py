"""What users stored with 0.1.0 (commit 4911f24) opens whole, and the programs in its manual still work.

That version wrote all that is in the archive:

    results.json    six claims of its baseline
    folder/         a check with one fail and one error
    problems/       the smallest exported problem of each scheme
    exports/        two whole exports, with their solutions
    docs/           the code blocks of its manual
    examples/       its examples that need no other library
"""

import json
import os
import re
import runpy
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

from ratecheck.results import json_text, read_results
from ratecheck.running.protocol import read_problem
from ratecheck.schemes import find_scheme

ARCHIVE = Path(__file__).with_name("0.1.0.tar.xz")
with tarfile.open(ARCHIVE) as archive:
    FILES = {
        member.name.removeprefix("./"): archive.extractfile(member).read() for member in archive if member.isfile()
    }
TODAYS_MANUAL = "".join(page.read_text() for page in (Path(__file__).parents[2] / "docs").glob("*.md"))


def blocks(language, page=""):
    pages = [content.decode() for name, content in sorted(FILES.items()) if name.startswith(f"docs/{page}")]
    return re.findall(rf"```{language}\n(.*?)```", "".join(pages), re.S)


@pytest.fixture(autouse=True)
def stored(cli):
    for name, content in FILES.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content)


def contains(new, old):
    if isinstance(old, dict):
        return all(key in new and contains(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(contains, new, old, strict=True))
    return new == old


@pytest.mark.parametrize("file", ["results.json", "folder/results.json"])
def test_results_open_whole(cli, file):
    old = json.loads(FILES[file])
    assert contains(json.loads(json_text(read_results(Path(file)))), old)
    assert cli("report", Path(file).parent).exit_code == 0
    page = Path(file).with_name("report.html").read_text()
    assert [claim["id"] for claim in old["claims"] if f'id="claim-{claim["id"]}"' not in page] == []


def test_results_serve_as_a_baseline_and_in_a_comparison(cli):
    assert cli("run", "multistep.convergence.bdf2", "--baseline", "results.json").exit_code == 0
    assert "2 of 2 verdicts differ" in cli("compare", "folder", "reports/latest").stdout


@pytest.mark.parametrize("has_its_record", [True, False])
def test_a_folder_takes_a_new_run_and_keeps_the_old_one(cli, has_its_record):
    if not has_its_record:
        Path("folder/.ratecheck-files").unlink()
    assert cli("run", "multistep.convergence.bdf2", "--out", "folder").exit_code == 0
    (earlier,) = Path("folder/earlier").iterdir()
    old = {name.removeprefix("folder/"): content for name, content in FILES.items() if re.match(r"folder/\w", name)}
    assert {name: (earlier / name).read_bytes() for name in old} == old


@pytest.mark.parametrize("file", sorted(name for name in FILES if name.startswith("problems/")))
def test_an_exported_problem_is_accepted(cli, file):
    content = json.loads(FILES[file])
    problem, echo = read_problem(Path(file), find_scheme(content["scheme"]))
    assert content.keys() - {"format", "scheme"} <= {*vars(problem), *echo}
    if "hidden" not in content:  # training all the others would take a minute
        assert cli("solve", content["scheme"], file, "solution.json").exit_code == 0


@pytest.mark.parametrize(("scheme", "count"), [("multistep", 21), ("product_network", 7)])
def test_solutions_are_judged(cli, claims_in, scheme, count):
    assert cli("check", scheme, "--solutions", f"exports/{scheme}").exit_code == 0
    assert len(claims_in()) >= count


@pytest.mark.parametrize("code", [code for code in blocks("python") if "assert" in code], ids=lambda code: code[-40:])
def test_python_in_the_manual(code):
    Path("program.py").write_text(code)
    assert runpy.run_path("program.py")


def test_commands_and_pytest_in_the_manual():
    """tests/test_docs.py runs those that today's manual still shows."""
    for name, code in zip(["my_solver.py", "test_my_solver.py"], blocks("python", "check.md"), strict=True):
        Path(name).write_text(code)
    scripts = [script for script in blocks("sh") if script not in TODAYS_MANUAL]
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    for script in [*scripts, "python -m pytest -k bdf2 test_my_solver.py"]:
        done = subprocess.run(["bash", "-ec", script], env=os.environ | {"PATH": path}, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr


def test_examples(cli):
    assert cli("run", "--claims", "examples/own_claim.py", "--mutants", "--jobs", 1).exit_code == 0
    assert runpy.run_path(shutil.copy("examples/surrogate.py", "program.py"), run_name="__main__")
