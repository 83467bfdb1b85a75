"""The units of work of `ratecheck run`, and how any process does one."""

import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from threadpoolctl import threadpool_limits

from ratecheck.catalogue import load_claims
from ratecheck.claims import Claim, Mutant
from ratecheck.claims.claim import Finding
from ratecheck.results import Entry
from ratecheck.running.evaluate import MutantLabs, entry_for, evaluate


@dataclass(frozen=True)
class Settings:
    seed: int
    files: tuple[Path, ...] = ()  # a user's claims
    scale: int = 1


class Job(NamedTuple):
    claim: str
    mutant: str | None


Task = tuple[Job, ...]  # jobs that share their solves, and so run in one process
Outcome = tuple[Job, Entry]


def plan(claims: Sequence[Claim], mutants: bool, seconds: Mapping[str, float]) -> list[Task]:
    """The tasks, slowest first by the claims' expected `seconds`."""
    groups = defaultdict(list)
    cost: dict[str, float] = defaultdict(float)
    for claim in claims:
        cost[claim.group] += seconds.get(claim.id, 0)
        groups[claim.group, ""].append(Job(claim.id, None))
        for mutant in claim.mutants if mutants else ():
            groups[claim.group, mutant.name if _solves_anew(mutant) else ""].append(Job(claim.id, mutant.name))
    return [tuple(groups[key]) for key in sorted(groups, key=lambda key: -cost[key[0]])]


def work(job: Job, task: Task, settings: Settings) -> Entry:
    os.environ["OMP_NUM_THREADS"] = "1"  # for PyTorch, which may not be loaded yet
    claim, labs = load_claims(settings.files)[job.claim], _labs(task, settings)
    with threadpool_limits(1):  # the processes already fill the cores, and sums keep their order
        if job.mutant is None:
            return evaluate(claim, labs.reference, keep_problem=True)
        return labs.evaluate(claim, next(mutant for mutant in claim.mutants if mutant.name == job.mutant))


def lost(job: Job, settings: Settings, reason: str) -> Entry:
    return entry_for(load_claims(settings.files)[job.claim], Finding("error", reason))


def with_mutants(claim: Claim, entries: Mapping[Job, Entry]) -> Entry:
    mutants = []
    for mutant in claim.mutants:
        entry = entries.get(Job(claim.id, mutant.name), {"verdict": "skipped", "reason": "The run was interrupted."})
        mutants.append({"name": mutant.name, "verdict": entry["verdict"], "reason": entry["reason"]})
    return entries[Job(claim.id, None)] | {"mutants": mutants}


def _solves_anew(mutant: Mutant) -> bool:
    return mutant.fault is not None or "study" in mutant.changes


@lru_cache(maxsize=1)
def _labs(task: Task, settings: Settings) -> MutantLabs:
    return MutantLabs(settings.seed, scale=settings.scale)


def forget(settings: Settings) -> None:
    _labs.cache_clear()
    if settings.files:
        load_claims.cache_clear()
