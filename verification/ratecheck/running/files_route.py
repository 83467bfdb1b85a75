"""`check --solutions`: the answers to exported problems come back as files."""

from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

import numpy as np

from ratecheck.claims import Claim
from ratecheck.errors import ImplementationError, InputError, SkippedError
from ratecheck.problem_id import Ladder, ProblemId
from ratecheck.running.array_files import read_arrays
from ratecheck.running.export import EXPORT_ID, export_id, posed_problems
from ratecheck.schemes import Scheme
from refschemes.fields import Record

# A program may leave .npz files of its own in the folder, so ours are told by their names.
FILES = ("[!.]*.[jJ][sS][oO][nN]", "[!.]*.problem.npz", "[!.]*.solution.npz")
NOT_EXPORTED = "Another version of the claims made this export, which lacks this claim's problems. Export again."


class SolutionFiles:
    """The solutions in a folder, whatever their files are called. Their ids give the export's seed and ladder."""

    def __init__(self, scheme: Scheme, folder: Path) -> None:
        self.scheme, self.folder = scheme, folder
        self.solutions: dict[ProblemId, dict[str, Any]] = {}
        self.solution_files: dict[ProblemId, Path] = {}
        self.problem_files: dict[ProblemId, Path] = {}
        self.export_ids: set[str] = set()
        self.is_outdated = False  # whether another version of the claims made the export
        self.unjudged: list[Path] = []  # its problems that this version does not pose
        self._read_files()
        self.seed, self.ladder = self._the_one_export()

    def match(self, claims: Sequence[Claim]) -> None:
        """Refuses solutions to anything but the export's problems."""
        posed = posed_problems(self.scheme, claims, self.seed, self.ladder)
        self.is_outdated = bool(self.problem_files) and export_id(posed) not in self.export_ids
        for problem_id, file in self.solution_files.items():
            if str(problem_id) not in posed and problem_id not in self.problem_files:
                raise InputError(f"{file} was made for another problem: its problem_id is none of this export's.")
        if self.is_outdated:
            self.unjudged = [file for problem_id, file in self.problem_files.items() if str(problem_id) not in posed]

    def __call__(self, problem: Record, problem_id: str) -> dict[str, Any]:
        # With --levels, the problem may be posed under another ladder than the export's.
        exported = ProblemId(self.scheme.name, self.seed, self.ladder, problem_id.rpartition("-")[2])
        if exported in self.solutions:
            return self.solutions[exported]
        if self.is_outdated and exported not in self.problem_files and str(exported) == problem_id:
            raise SkippedError(NOT_EXPORTED)
        raise ImplementationError(f"No solution in {self.folder} has the problem_id {problem_id}.")

    def _read_files(self) -> None:
        wanted = {field.name for field in fields(self.scheme.solution)}
        only_in_solutions = wanted - {field.name for field in fields(self.scheme.problem)}
        for file in sorted(file for pattern in FILES for file in self.folder.glob(pattern)):
            content = read_arrays(file)
            if only_in_solutions & content.keys() or ("problem_id" in content and "format" not in content):
                self._add_solution(file, content)
            else:
                self._add_problem(file, content)
        if not self.solutions:
            names = "`, `".join(sorted(wanted))
            raise InputError(
                f"{self.folder} holds no JSON file with `problem_id` and `{names}`, nor such a NAME.solution.npz."
            )

    def _add_problem(self, file: Path, content: dict[str, Any]) -> None:
        problem_id = ProblemId.parse(content.get("problem_id"))
        if problem_id and problem_id.scheme == self.scheme.name:
            self.problem_files[problem_id] = file
            self.export_ids.add(str(content.get(EXPORT_ID)))

    def _add_solution(self, file: Path, content: dict[str, Any]) -> None:
        if "problem_id" not in content:
            raise InputError(f"{file} lacks `problem_id`; copy it from the problem that it solves.")
        if not (problem_id := ProblemId.parse(content["problem_id"])):
            raise InputError(f"{file} was made for another problem: {content['problem_id']!r} is no problem_id.")
        if problem_id in self.solutions and not _are_equal(self.solutions[problem_id], content):
            twin = self.solution_files[problem_id]
            raise InputError(f"{twin} and {file} are different solutions with the same problem_id.")
        self.solutions[problem_id], self.solution_files[problem_id] = content, file

    def _the_one_export(self) -> tuple[int, Ladder]:
        (first, first_file), *others = self.solution_files.items()
        for problem_id, file in others:
            if problem_id.export != first.export:
                raise InputError(f"{first_file} and {file} answer different exports; keep one export to a folder.")
        if first.scheme != self.scheme.name:
            raise InputError(f"{first_file} was made for a problem of {first.scheme!r}, not of {self.scheme.name!r}.")
        if strays := [file for problem_id, file in self.problem_files.items() if problem_id.export != first.export]:
            raise InputError(
                f"{self.folder} holds different exports: {first_file.name} answers one, and the {len(strays)} "
                f"problems of another, such as {strays[0].name}, are unanswered. Keep one export to a folder."
            )
        return first.seed, first.ladder


def _are_equal(first: dict[str, Any], second: dict[str, Any]) -> bool:
    return first.keys() == second.keys() and all(np.array_equal(first[name], second[name]) for name in first)
