"""What `ratecheck check` does with its options."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NoReturn

import click

from ratecheck.catalogue import claims_of
from ratecheck.claims import Claim
from ratecheck.commands.publishing import Gathered, gather, prepare_out, publish
from ratecheck.commands.shared import repeated
from ratecheck.errors import InputError, counted
from ratecheck.patterns import matching, select
from ratecheck.problem_id import Ladder
from ratecheck.report.collect import collect
from ratecheck.results import Entry, Environment, updated
from ratecheck.running.baseline import beside_baseline, load_baseline
from ratecheck.running.files_route import NOT_EXPORTED, SolutionFiles
from ratecheck.running.outside import Checker, OutsideWork, decisive_first
from ratecheck.running.runner import run_locally
from ratecheck.running.tasks import Job
from ratecheck.schemes import Scheme

WEAKER = "so the evidence is weaker than that of a whole check."


@dataclass(kw_only=True)
class Check:
    scheme: Scheme
    python: str | None
    command: str | None
    solutions: Path | None
    levels: int | None
    only: tuple[str, ...]
    skip: tuple[str, ...]
    exitfirst: bool
    jobs: int
    timeout: float
    seed: int | None
    out: Path
    files: tuple[Path, ...]
    baseline: Path | None
    unchecked: list[str] = field(default_factory=list)

    def run(self) -> NoReturn:
        if len(self.route) != 2:
            raise click.UsageError("Give exactly one of --python, --command and --solutions.")
        self.stored = {} if self.files and not self.baseline else load_baseline(self.baseline)
        self.ladder: Ladder = self.levels or "short"
        claims, gathered = self._judge_files(self.solutions) if self.solutions else self._judge_code()
        entries = [self._completed(c, gathered.found[Job(c.id)].entry) for c in claims if Job(c.id) in gathered.found]
        settings = Environment(
            implementation=self.route[1],
            scheme=self.scheme.name,
            seed=self.seed or 0,
            ladder=self.ladder,
            selected=len(claims),
            partial=gathered.is_partial,
            stopped_at=gathered.stopped_at,
            unchecked=self.unchecked,
        )
        publish(collect(entries, settings), gathered, self.out)

    @property
    def route(self) -> list[str]:
        """The option that reaches the implementation, and its value."""
        given = {"--python": self.python, "--command": self.command, "--solutions": self.solutions}
        return [word for option, value in given.items() for word in repeated(option, value)]

    def _judge_code(self) -> tuple[list[Claim], Gathered]:
        claims = self._chosen_claims()
        with TemporaryDirectory(prefix="ratecheck-", ignore_cleanup_errors=True) as scratch:
            work = OutsideWork(
                scheme=self.scheme.name,
                python=self.python,
                command=self.command,
                timeout=self.timeout,
                seed=self.seed or 0,
                ladder=self.ladder,
                files=self.files,
                scratch=Path(scratch),
            )
            if self.jobs == 1:
                with work.checker() as checker:
                    return claims, self._judge_here(checker, claims)
            prepare_out(self.out)
            tasks = decisive_first(claims, self.ladder, self.stored)
            return claims, gather(run_locally(tasks, work, self.jobs), len(claims), self.exitfirst)

    def _judge_files(self, folder: Path) -> tuple[list[Claim], Gathered]:
        files = SolutionFiles(self.scheme, folder)
        if self.seed not in (None, files.seed):
            raise InputError(f"These solutions were made for the problems of seed {files.seed}, not {self.seed}.")
        files.match(claims_of(self.scheme.name, files.ladder, self.files))
        self.seed, self.ladder = files.seed, self.levels or files.ladder
        claims = self._chosen_claims()
        gathered = self._judge_here(Checker(self.scheme, files, files.seed, self.ladder, self.files), claims)
        absent = {job.claim for job, judged in gathered.found.items() if judged.entry.reason == NOT_EXPORTED}
        if files.unjudged:
            outdated = counted(len(files.unjudged), "problem")
            self.unchecked.append(f"This export has {outdated} that the claims no longer pose. Export again.")
        elif 0 < len(absent) < len(claims):  # all that was exported is judged, as it was when it was exported
            newer = counted(len(absent), "newer claim")
            self.unchecked.append(f"This export has no problems for {newer}, {WEAKER} Export again.")
            claims = [claim for claim in claims if claim.id not in absent]
        return claims, gathered

    def _judge_here(self, checker: Checker, claims: Sequence[Claim]) -> Gathered:
        prepare_out(self.out)
        tasks = decisive_first(claims, self.ladder, self.stored)
        return gather(checker.outcomes(tasks, {claim.id: claim for claim in claims}), len(claims), self.exitfirst)

    def _chosen_claims(self) -> list[Claim]:
        every, posed = (claims_of(self.scheme.name, ladder, self.files) for ladder in ("full", self.ladder))
        selected = select(posed, self.only)
        skipped = {claim.id for claim in matching(every, self.skip)}
        claims = [claim for claim in selected if claim.id not in skipped]
        if not claims:
            raise InputError("--only and --skip leave no claim to check.")
        if left_out := len(every) - len(posed):
            demanding = f"Claims that need fine levels or very accurate training ({left_out} here)"
            self.unchecked.append(f"{demanding} run only with --levels.")
        if left_out := len(posed) - len(selected):
            self.unchecked.append(f"--only left out {left_out} of the {len(posed)} claims.")
        if left_out := len(selected) - len(claims):
            patterns = " or ".join(self.skip)
            self.unchecked.append(f"--skip left out {counted(left_out, 'claim')} matching {patterns}, {WEAKER}")
        return claims

    def _completed(self, claim: Claim, entry: Entry) -> Entry:
        entry = beside_baseline(claim, entry, self.stored.get(claim.id), self.ladder)
        if self.solutions:
            entry = updated(entry, solve_seconds=None)  # they were spent elsewhere
        words = ["ratecheck", "check", self.scheme.name, *self.route, "--only", claim.id]
        words += ["--seed", str(self.seed or 0), "--timeout", f"{self.timeout:g}"]
        words += [*repeated("--levels", self.levels), *repeated("--claims", *self.files)]
        return updated(entry, reproduce=shlex.join(words))
