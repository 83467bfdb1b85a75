"""`export`, `solve` and `check --solutions`."""

import json
import shlex
import sys
from dataclasses import replace
from pathlib import Path

import jsonschema
import numpy as np
import pytest

from ratecheck.problem_id import digest
from ratecheck.running import array_files
from ratecheck.running.protocol import read_problem, write_problem
from ratecheck.schemes import SCHEMES, Scheme
from refschemes.collocation import SparseGrid, SurrogateProblem, least_sigma
from refschemes.errors import NotConvergedError
from refschemes.fem import CoefficientSolution, TikhonovProblem
from refschemes.multistep import MultistepProblem, bdf

ROD = {
    "points": [0, 0.25, 0.5, 0.75, 1],
    "cells": [[0, 1], [1, 2], [2, 3], [3, 4]],
    "boundary": [0, 4],
    "source": [6] * 5,
    "data": [0, 0.1875, 0.25, 0.1875, 0],
    "gamma": 1e-6,
    "lower": 1,
    "upper": 5,
    "start": 2,
}


@pytest.fixture
def solved(cli):
    def export_and_solve(scheme, *words):
        assert cli("export", scheme, "my problems", *words).exit_code == 0
        for problem in sorted(Path("my problems").glob("*.problem.json")):
            assert cli("solve", scheme, problem, str(problem).replace(".problem.", ".solution.")).exit_code == 0
        return sorted(Path("my problems").glob("*.solution.json"))

    return export_and_solve


def edit(file, **changes):
    content = json.loads(file.read_text()) | changes
    file.write_text(json.dumps({key: value for key, value in content.items() if value is not None}))


@pytest.mark.parametrize("scheme", SCHEMES)
def test_round_trip_finds_the_exports_seed_and_levels(cli, solved, claims_in, scheme):
    solved(scheme, "--seed", 4, *["--levels", 4] * (scheme == "multistep"))
    assert cli("check", scheme, "--solutions", "my problems").exit_code == 0
    assert {claim["scheme"] for claim in claims_in().values()} == {scheme}


def test_a_missing_solution_is_an_error_of_its_claim(cli, solved, claims_in):
    lost = solved("multistep")[0]
    lost.unlink()
    assert cli("check", "multistep", "--solutions", "my problems").exit_code == 1
    (claim,) = [claim for claim in claims_in().values() if claim["verdict"] != "pass"]
    assert claim["verdict"] == "error"
    assert lost.name.removesuffix(".solution.json") in claim["reason"]


@pytest.mark.parametrize(
    ("spoil", "words", "message"),
    [
        (lambda file: edit(file, problem_id=None), [], "lacks `problem_id`"),
        (lambda file: edit(file, problem_id="7"), [], "another problem"),
        (lambda file: edit(file, problem_id="multistep-seed0-1-abc"), [], "another problem"),
        (lambda file: edit(file, problem_id="multistep-seed1-1-abc"), [], "different exports"),
        (lambda file: file.write_text("{"), [], "not valid JSON"),
        (lambda file: None, ["--seed", 1], "seed 0, not 1"),
    ],
)
def test_solutions_for_other_problems_are_refused(cli, solved, spoil, words, message):
    spoil(solved("multistep", "--levels", 1)[0])
    result = cli("check", "multistep", "--solutions", "my problems", *words)
    assert result.exit_code == 2
    assert message in result.stderr


def test_problems_alone_are_no_solutions(cli):
    cli("export", "multistep", "problems", "--levels", 1)
    assert "holds no JSON file with" in cli("check", "multistep", "--solutions", "problems").stderr


def test_a_problems_name_survives_rounding_but_no_real_change():
    problem = MultistepProblem(np.sin(np.arange(40)), 0.1, *bdf(2))
    assert digest("a", problem) == digest("a", replace(problem, states=problem.states * (1 + 1e-13)))
    assert digest("a", problem) != digest("a", replace(problem, step=0.1001))


def test_solve_takes_a_users_own_problem(cli):
    Path("rod.json").write_text(json.dumps(ROD), encoding="utf-8-sig")
    assert cli("solve", "tikhonov", "rod.json", "out.json").exit_code == 0
    assert json.loads(Path("out.json").read_text())["coefficient"] == pytest.approx([3] * 5)


@pytest.mark.parametrize(
    ("changes", "out", "message"),
    [
        ({"gamma": None, "Gamma": 1}, "out.json", "lacks `gamma`. It has `Gamma`"),
        ({"boundary": [1, 5]}, "out.json", "numbered 0 to 4"),
        ({"scheme": "multistep"}, "out.json", "not for 'tikhonov'"),
        ({"format": 2}, "out.json", "format 2"),
        ({}, "rod.json", "overwrite"),
    ],
)
def test_solve_names_what_is_wrong(cli, changes, out, message):
    Path("rod.json").write_text(json.dumps(ROD))
    edit(Path("rod.json"), **changes)
    result = cli("solve", "tikhonov", "rod.json", out)
    assert result.exit_code == 2
    assert message in result.stderr
    assert "points" in Path("rod.json").read_text()


def test_solve_writes_nothing_without_a_minimiser(cli, monkeypatch):
    def stalls(problem: TikhonovProblem) -> CoefficientSolution:
        raise NotConvergedError("no minimiser was found")

    monkeypatch.setitem(SCHEMES, "tikhonov", Scheme("tikhonov", lambda: stalls))
    Path("rod.json").write_text(json.dumps(ROD))
    result = cli("solve", "tikhonov", "rod.json", "out.json")
    assert (result.exit_code, Path("out.json").exists()) == (1, False)
    assert "no minimiser" in result.stderr


def test_python_template_runs_once_filled_in(cli, claims_in):
    file, check = Path("mine.py"), ["check", "multistep", "--python", "mine.py:solve", "--only", "bdf1"]
    assert cli("template", "multistep", file).exit_code == 0
    assert cli(*check).exit_code == 1
    assert "replace this line" in claims_in()["multistep.convergence.bdf1"]["reason"]
    solver = "import numpy; dynamics = numpy.gradient(states, step, axis=0)  # "
    file.write_text(file.read_text().replace("raise NotImplementedError", solver))
    assert cli(*check).exit_code == 0
    assert cli("template", "multistep", file).exit_code == 2
    assert solver in file.read_text()


@pytest.mark.parametrize("second", [["--levels", 3, "--seed", 1], ["--levels", 3]])
def test_an_unanswered_second_export_never_passes(cli, solved, second):
    solved("multistep", "--levels", 1)
    assert "another export" in cli("export", "multistep", "my problems", *second).stderr
    result = cli("check", "multistep", "--solutions", "my problems")
    assert (result.exit_code, "unanswered" in result.stderr) == (2, True)


def test_a_problem_that_is_removed_with_its_solution_is_still_missed(cli, solved):
    lost = solved("multistep")[0]
    lost.unlink()
    Path(str(lost).replace(".solution.", ".problem.")).unlink()
    assert cli("check", "multistep", "--solutions", "my problems").exit_code == 1


def test_problems_solutions_and_results_meet_their_schemas(cli, solved):
    solution = solved("multistep")[0]
    cli("check", "multistep", "--solutions", "my problems", "--only", "bdf2")
    files = {
        ("problem", "multistep"): str(solution).replace(".solution.", ".problem."),
        ("solution", "multistep"): solution,
        ("results",): "reports/latest/results.json",
    }
    for words, file in files.items():
        schema, content = json.loads(cli("schema", *words).stdout), json.loads(Path(file).read_text())
        jsonschema.validate(content, schema)
        with pytest.raises(jsonschema.ValidationError):
            jsonschema.validate(content | {"states": ["a"], "dynamics": [1], "claims": [{"id": "a"}]}, schema)


def test_solve_reads_and_writes_npz(cli):
    np.savez("problem.npz", states=np.arange(5.0), step=0.5, alpha=[1, -1], beta=[1, 0], order=1, problem_id="mine")
    assert cli("solve", "multistep", "problem.npz", "solution.npz").exit_code == 0
    with np.load("solution.npz") as solution:
        assert (solution["dynamics"].ravel().tolist(), solution["problem_id"]) == ([2] * 5, "mine")


@pytest.mark.parametrize("write", [lambda name: np.savez(name, states={}), lambda name: Path(name).write_text("{}")])
def test_an_npz_of_anything_but_plain_arrays_is_refused(cli, write):
    write("problem.npz")
    done = cli("solve", "multistep", "problem.npz", "solution.json")
    assert (done.exit_code, "plain arrays" in done.output) == (2, True)


def test_an_export_as_npz_is_solved_and_judged(cli):
    assert cli("export", "multistep", "problems", "--format", "npz").exit_code == 0
    for file in Path("problems").glob("*.problem.npz"):
        assert cli("solve", "multistep", str(file), str(file).replace(".problem.", ".solution.")).exit_code == 0
    np.savez("problems/scratch.npz", anything={})
    done = cli("check", "multistep", "--solutions", "problems", "--only", "bdf2")
    assert (done.exit_code, list(Path("problems").glob("*.json"))) == (0, [])


def test_a_command_may_ask_for_npz(cli):
    program = "import sys, numpy as n; p = n.load(sys.argv[1]); n.savez(sys.argv[2], dynamics=0 * p['states'])"
    command = shlex.join([sys.executable, "-c", program, "{problem.npz}", "{solution.npz}"])
    cli("check", "multistep", "--command", command, "--only", "bdf2", "--exitfirst")
    assert json.loads(Path("reports/latest/results.json").read_text())["claims"][0]["verdict"] == "fail"


@pytest.mark.parametrize("suffix", ["json", "npz"])
def test_sparse_matrices_give_the_same_solution_as_dense_ones(cli, suffix):
    grid = SparseGrid(least_sigma([2, 3, 5, 1e9], 20))
    values, queries = np.cos(grid.points.sum(axis=1)), np.ones((1, 4))
    problem = SurrogateProblem(grid.indices.to_sparse(), grid.sparse_points, values, queries)
    write_problem(file := Path(f"problem.{suffix}"), "collocation_surrogate", problem, digest("", problem))
    assert read_problem(file, SCHEMES["collocation_surrogate"])[0].points.nnz == np.count_nonzero(grid.points)
    assert cli("solve", "collocation_surrogate", str(file), "solution.json").exit_code == 0
    found = json.loads(Path("solution.json").read_text())["coefficients"]
    np.testing.assert_allclose(np.ravel(found), grid.interpolate(values).coefficients)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"rows": [2]}, "in the sparse matrix `indices`"),
        ({"rows": [0.5]}, "`rows` must hold whole numbers"),
        ({"values": [0.5]}, "`indices` must hold whole numbers"),
        ({"shape": [10**12, 1]}, "1 to 200000 indices"),
        ({"data": [1]}, "must have exactly `shape`, `rows`, `columns`, `values`"),
    ],
)
def test_a_wrong_sparse_matrix_is_refused(cli, changes, message):
    indices = {"shape": [2, 1], "rows": [1], "columns": [0], "values": [1]} | changes
    Path("problem.json").write_text(json.dumps({"indices": indices, "points": [-1, 1], "values": [1, 2], "queries": 0}))
    done = cli("solve", "collocation_surrogate", "problem.json", "solution.json")
    assert (done.exit_code, message in done.output) == (2, True)


@pytest.mark.parametrize("field", [[[1, 2.5], [3, 4]], [[1, 2], [3]], [[1], [True]], [1, 2], [], [[1e999]], "text"])
def test_a_large_field_of_json_reads_as_a_small_one_does(tmp_path, monkeypatch, field):
    monkeypatch.setattr(array_files, "LARGE_FIELD", 0)
    (tmp_path / "file.json").write_text(json.dumps({"field": field}))
    found = array_files.read_arrays(tmp_path / "file.json")["field"]
    assert (found.tolist() if isinstance(found, np.ndarray) else found) == field
