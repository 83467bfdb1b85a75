"""`export` and `check --solutions`: problems go out as files, and solutions come back as files."""

from contextlib import suppress
from dataclasses import fields
from pathlib import Path
from typing import Any

from ratecheck.catalogue import claims_of
from ratecheck.claims.claim import StudyClaim
from ratecheck.claims.lab import Lab
from ratecheck.errors import ImplementationError, InputError, UndecidedError
from ratecheck.problem_id import Ladder, ProblemId
from ratecheck.results import read_json
from ratecheck.running.protocol import write_problem
from ratecheck.schemes import Scheme, even_if_diverged
from refschemes.fields import Record


def posed_problems(scheme: Scheme, seed: int, ladder: Ladder) -> dict[str, Record]:
    """No problem depends on a solution, so a run of the reference meets the same ones as any other."""
    problems = {}

    def recording(problem: Record, problem_id: str) -> Any:
        problems[problem_id] = problem
        if lab.latest and lab.latest.trained:  # such a trial poses one problem, so nothing need be trained
            raise UndecidedError
        return even_if_diverged(scheme.reference, problem)

    lab, claims = Lab(recording, seed, ladder), claims_of(scheme.name, ladder)
    trained = {claim.id: claim.study for claim in claims if isinstance(claim, StudyClaim) and claim.study.trained}
    for study in dict.fromkeys(trained.values()):
        for _, level, trial in lab.unmeasured(study):
            with suppress(UndecidedError):
                study.measure(trial, level)
    for claim in claims:
        if claim.id not in trained:
            claim.judge(lab)
    return problems


def export(scheme: Scheme, folder: Path, seed: int, ladder: Ladder) -> int:
    problems = posed_problems(scheme, seed, ladder)
    for problem_id, problem in problems.items():
        write_problem(folder / f"{problem_id}.problem.json", scheme.name, problem, problem_id)
    return len(problems)


class SolutionFiles:
    """The solutions in a folder, whatever their files are called. Their ids give the export's seed and ladder."""

    def __init__(self, scheme: Scheme, folder: Path) -> None:
        self.folder = folder
        found = _read_solutions(scheme, folder)
        exports = {problem_id[:3]: file for problem_id, (file, _) in found.items()}
        if len(exports) > 1:
            first, second, *_ = exports.values()
            raise InputError(f"{first} and {second} answer different exports; keep one export to a folder.")
        (name, self.seed, self.ladder), file = exports.popitem()
        if name != scheme.name:
            raise InputError(f"{file} was made for a problem of {name!r}, not of {scheme.name!r}.")
        posed = posed_problems(scheme, self.seed, self.ladder)
        for problem_id, (file, _) in found.items():
            if str(problem_id) not in posed:
                raise InputError(f"{file} was made for another problem: its problem_id is none of this export's.")
        self.solutions = {problem_id.digest: content for problem_id, (_, content) in found.items()}

    def __call__(self, problem: Record, problem_id: str) -> dict[str, Any]:
        digest = problem_id.rpartition("-")[2]
        if digest not in self.solutions:
            raise ImplementationError(f"No solution in {self.folder} has the problem_id {problem_id}.")
        return self.solutions[digest]


def _read_solutions(scheme: Scheme, folder: Path) -> dict[ProblemId, tuple[Path, dict[str, Any]]]:
    wanted = {field.name for field in fields(scheme.solution)}
    found: dict[ProblemId, tuple[Path, dict[str, Any]]] = {}
    for file in sorted(folder.glob("[!.]*.[jJ][sS][oO][nN]")):
        content = read_json(file)
        if not wanted & content.keys() and ("format" in content or "problem_id" not in content):
            continue  # an exported problem, or not ours
        if "problem_id" not in content:
            raise InputError(f"{file} lacks `problem_id`; copy it from the problem that it solves.")
        if not (problem_id := ProblemId.parse(content["problem_id"])):
            raise InputError(f"{file} was made for another problem: {content['problem_id']!r} is no problem_id.")
        twin, twin_content = found.setdefault(problem_id, (file, content))
        if twin is not file and twin_content != content:
            raise InputError(f"{twin} and {file} are different solutions with the same problem_id.")
    if not found:
        raise InputError(f"{folder} holds no JSON file with `problem_id` and `{'`, `'.join(sorted(wanted))}`.")
    return found
