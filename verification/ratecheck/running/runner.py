"""`ratecheck run`: claims and their mutants on the reference, over several processes."""

import os
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from pathlib import Path
from queue import SimpleQueue
from tempfile import TemporaryDirectory

from hypothesis.configuration import set_hypothesis_home_dir
from threadpoolctl import threadpool_limits

from ratecheck.claims import Claim
from ratecheck.claims.catalogue import load_claims
from ratecheck.claims.claim import Finding
from ratecheck.claims.lab import Lab
from ratecheck.errors import ImplementationError, InputError
from ratecheck.results import Entry
from ratecheck.running.evaluate import MutantLabs, entry_for, evaluate
from ratecheck.running.processes import Worker


@dataclass(frozen=True)
class Settings:
    seed: int
    out: Path | None  # for the problems of claims that do not pass
    files: tuple[Path, ...] = ()  # a user's claims


@dataclass(frozen=True)
class Task:
    """The claims of one group, on the reference or on their mutant of one name."""

    claims: tuple[str, ...]
    mutant: str | None


def plan(claims: Sequence[Claim], mutants: bool, seconds: Mapping[str, float]) -> list[Task]:
    """The tasks, slowest first by the claims' expected `seconds`."""
    groups = defaultdict(list)
    cost: dict[str, float] = defaultdict(float)
    for claim in claims:
        cost[claim.group] += seconds.get(claim.id, 0)
        for name in [None, *(mutant.name for mutant in claim.mutants if mutants)]:
            groups[claim.group, name].append(claim.id)
    return [Task(tuple(groups[key]), key[1]) for key in sorted(groups, key=lambda key: -cost[key[0]])]


def run(
    tasks: Sequence[Task], settings: Settings, jobs: int | None, done: Callable[[Entry, str | None], None]
) -> dict[tuple[str, str | None], Entry]:
    """The entry of each (claim id, mutant name). A process that dies costs only its own task."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    workers = [Worker() for _ in range(min(jobs or cores, len(tasks)))]
    idle: SimpleQueue[Worker] = SimpleQueue()
    for worker in workers:
        idle.put(worker)

    def dispatch(task: Task, scratch: str) -> list[Entry]:
        worker = idle.get()
        try:
            return worker.call(_work, task, settings, scratch)
        except (ImplementationError, InputError) as cause:
            return [entry_for(load_claims(settings.files)[id_], Finding("error", str(cause))) for id_ in task.claims]
        finally:
            idle.put(worker)

    entries = {}
    with TemporaryDirectory() as scratch, ThreadPoolExecutor(len(workers)) as pool:
        try:
            pending = {pool.submit(dispatch, task, scratch): task for task in tasks}
            for future in as_completed(pending):
                for entry in future.result():
                    entries[entry["id"], pending[future].mutant] = entry
                    done(entry, pending[future].mutant)
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
            for worker in workers:
                worker.close(for_good=True)
    return entries


def with_mutants(claim: Claim, entries: Mapping[tuple[str, str | None], Entry]) -> Entry:
    outcomes = [(mutant.name, entries[claim.id, mutant.name]) for mutant in claim.mutants]
    mutants = [{"name": name, "verdict": e["verdict"], "reason": e["reason"]} for name, e in outcomes]
    return entries[claim.id, None] | {"mutants": mutants}


def _work(task: Task, settings: Settings, scratch: str) -> list[Entry]:
    set_hypothesis_home_dir(scratch)  # or it leaves a cache in the user's folder
    claims = [load_claims(settings.files)[id_] for id_ in task.claims]
    with threadpool_limits(1):  # the processes already fill the cores
        if task.mutant is None:
            lab = Lab(seed=settings.seed)
            return [evaluate(claim, lab, settings.out) for claim in claims]
        labs = MutantLabs(settings.seed)
        return [labs.evaluate(claim, m) for claim in claims for m in claim.mutants if m.name == task.mutant]
