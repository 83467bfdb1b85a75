"""The units of work of `ratecheck run`, and how any process does one."""

import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, Protocol

from threadpoolctl import threadpool_limits

from ratecheck.catalogue import load_claims
from ratecheck.claims import Claim, Mutant
from ratecheck.claims.claim import Finding
from ratecheck.results import Entry, MutantResult, updated
from ratecheck.running.evaluate import MutantLabs, judge
from ratecheck.running.evidence import Judged, with_evidence
from ratecheck.running.processes import release_free_memory


class Job(NamedTuple):
    claim: str
    mutant: str | None = None


Task = tuple[Job, ...]  # jobs that share their solves, and so run in one process
Outcome = tuple[Job, Judged]


class Work(Protocol):
    """What is sent to the processes that do the jobs."""

    @property
    def files(self) -> tuple[Path, ...]:
        """A user's claims."""

    def do(self, job: Job, task: Task) -> Judged: ...


@dataclass(frozen=True)
class ReferenceWork:
    seed: int
    files: tuple[Path, ...] = ()
    scale: int = 1

    def do(self, job: Job, task: Task) -> Judged:
        os.environ["OMP_NUM_THREADS"] = "1"  # for PyTorch, which may not be loaded yet
        claim, labs = load_claims(self.files)[job.claim], _labs(task, self)
        if job == task[0]:
            release_free_memory()
        with threadpool_limits(1):  # the processes already fill the cores, and sums keep their order
            if job.mutant is None:
                entry, evidence = with_evidence(*judge(claim, labs.reference))
                files = {name: content for trial in labs.reference.consulted for name, content in trial.files.items()}
                return Judged(entry, evidence | files)
            mutant = next(mutant for mutant in claim.mutants if mutant.name == job.mutant)
            entry, _ = judge(*labs.seeded(claim, mutant))
            return Judged(entry, {})


@lru_cache(maxsize=1)
def _labs(task: Task, work: ReferenceWork) -> MutantLabs:
    return MutantLabs(work.seed, scale=work.scale)


def plan(claims: Sequence[Claim], mutants: bool, seconds: Mapping[str, float]) -> list[Task]:
    """The tasks, slowest first by the claims' expected `seconds`."""
    groups = defaultdict(list)
    cost: dict[str, float] = defaultdict(float)
    for claim in claims:
        cost[claim.group] += seconds.get(claim.id, 0)
        groups[claim.group, ""].append(Job(claim.id))
        for mutant in claim.mutants if mutants else ():
            groups[claim.group, mutant.name if _solves_anew(mutant) else ""].append(Job(claim.id, mutant.name))
    return [tuple(groups[key]) for key in sorted(groups, key=lambda key: -cost[key[0]])]


def _solves_anew(mutant: Mutant) -> bool:
    return mutant.fault is not None or "study" in mutant.changes


def lost(job: Job, work: Work, reason: str) -> Judged:
    return Judged(load_claims(work.files)[job.claim].entry(Finding("error", reason)), {})


def with_mutants(claim: Claim, found: Mapping[Job, Judged]) -> Entry:
    mutants = []
    for mutant in claim.mutants:
        if judged := found.get(Job(claim.id, mutant.name)):
            mutants.append(MutantResult(mutant.name, judged.entry.verdict, judged.entry.reason))
        else:
            mutants.append(MutantResult(mutant.name, "skipped", "The run was interrupted."))
    return updated(found[Job(claim.id)].entry, mutants=mutants)
