"""`ratecheck export`: the problems that a scheme's claims pose, as files."""

import hashlib
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from ratecheck.claims.claim import Claim, StudyClaim
from ratecheck.claims.lab import Lab
from ratecheck.errors import InputError, UndecidedError
from ratecheck.problem_id import Ladder
from ratecheck.running.evaluate import judge
from ratecheck.running.protocol import write_problem
from ratecheck.schemes import Scheme, even_if_diverged
from refschemes.fields import Record

EXPORT_ID = "export_id"  # a problem file's key. It tells whether this version poses the same set of problems.


def export(
    scheme: Scheme, claims: Sequence[Claim], folder: Path, seed: int, ladder: Ladder, suffix: str = "json"
) -> list[Path]:
    problems = posed_problems(scheme, claims, seed, ladder)
    header = {EXPORT_ID: export_id(problems)}
    files = {folder / f"{problem_id}.problem.{suffix}": problem_id for problem_id in problems}
    for file, problem_id in files.items():
        write_problem(file, scheme.name, problems[problem_id], problem_id, **header)
    return list(files)


def export_id(problem_ids: Iterable[str]) -> str:
    return hashlib.sha256(" ".join(sorted(problem_ids)).encode()).hexdigest()[:12]


def posed_problems(scheme: Scheme, claims: Sequence[Claim], seed: int, ladder: Ladder) -> dict[str, Record]:
    """No problem depends on a solution, so a run of the reference meets the same ones as any other."""
    problems = {}

    def recording(problem: Record, problem_id: str) -> Any:
        problems[problem_id] = problem
        if lab.latest and lab.latest.trained:  # such a trial poses one problem, so nothing need be trained
            raise UndecidedError
        return even_if_diverged(scheme.reference, problem)

    lab = Lab(recording, seed, ladder)
    walked = set()
    for claim in claims:
        entry = judge(claim, lab)[0]
        if entry.verdict == "error":
            raise InputError(f"The problems of {claim.id} cannot be posed. {entry.reason}")
        ended_at_a_training = lab.latest and lab.latest.trained
        if ended_at_a_training and isinstance(claim, StudyClaim) and claim.study not in walked:
            walked.add(claim.study)
            for _, level, trial in lab.unmeasured(claim.study):
                with suppress(UndecidedError):
                    claim.study.measure(trial, level)
    return problems
