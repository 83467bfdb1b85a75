"""`ratecheck check`: claims on somebody else's implementation."""

import os
from collections import defaultdict
from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from ratecheck.catalogue import claims_of, load_claims
from ratecheck.claims.claim import Claim
from ratecheck.claims.lab import Lab, Solver
from ratecheck.errors import ImplementationError
from ratecheck.problem_id import Ladder
from ratecheck.results import Entry, updated
from ratecheck.running.command_route import Command
from ratecheck.running.comparison import Comparison
from ratecheck.running.evaluate import judge
from ratecheck.running.evidence import Judged, with_evidence
from ratecheck.running.processes import TimedOutError
from ratecheck.running.python_route import PythonFunction
from ratecheck.running.tasks import Job, Outcome, Task
from ratecheck.schemes import Scheme, find_scheme

PATIENCE = 2  # time-outs in a row, after which a program is taken to hang on everything
CALL_SECONDS = 0.05  # a guess at what any solve costs, however small its problem


class Checker:
    """Judges claims on one implementation, and explains those that do not pass."""

    def __init__(self, scheme: Scheme, solver: Solver, seed: int, ladder: Ladder, files: tuple[Path, ...] = ()):
        self.solver, self.time_outs = solver, 0
        self.lab = Lab(self._solve_until_hopeless, seed, ladder)
        self.comparison = Comparison(scheme, claims_of(scheme.name, "full", files))

    def judge(self, claim: Claim) -> Judged:
        entry, witness = judge(claim, self.lab)
        if witness:
            entry = updated(entry, answers=self.comparison.examine(claim, witness))
        return with_evidence(entry, witness)

    def outcomes(self, tasks: Sequence[Task], claims: Mapping[str, Claim]) -> Generator[Outcome]:
        for task in tasks:
            for job in task:
                yield job, self.judge(claims[job.claim])

    def _solve_until_hopeless(self, problem: Any, problem_id: str) -> Any:
        if self.time_outs >= PATIENCE:
            raise ImplementationError(f"This was not run, because the last {PATIENCE} solves timed out.")
        earlier, self.time_outs = self.time_outs, 0
        try:
            return self.solver(problem, problem_id)
        except TimedOutError:
            self.time_outs = earlier + 1
            raise


@dataclass(frozen=True, kw_only=True)
class OutsideWork:
    """How to reach a function or a program, from this process or from others."""

    scheme: str
    python: str | None
    command: str | None
    timeout: float
    seed: int
    ladder: Ladder
    files: tuple[Path, ...]
    scratch: Path  # for the command's files

    @contextmanager
    def checker(self) -> Iterator[Checker]:
        load_claims(self.files)
        with ExitStack() as stack:
            solver: Solver
            if self.command is not None:
                solver = Command(self.scheme, self.command, self.timeout, self.scratch)
            else:
                function = PythonFunction(self.scheme, str(self.python), self.timeout, self.files)
                solver = stack.enter_context(closing(function))
                function.load()
            yield Checker(find_scheme(self.scheme), solver, self.seed, self.ladder, self.files)

    def do(self, job: Job, task: Task) -> Judged:
        """In one of several processes, which already fill the cores."""
        os.environ.setdefault("OMP_NUM_THREADS", "1")
        with threadpool_limits(1):
            return _checker_of_this_process(self).judge(load_claims(self.files)[job.claim])


_UNTIL_EXIT = ExitStack()  # never closed: the process is killed together with its children


@cache
def _checker_of_this_process(work: OutsideWork) -> Checker:
    return _UNTIL_EXIT.enter_context(work.checker())


def decisive_first(claims: Sequence[Claim], ladder: Ladder, stored: Mapping[str, Entry]) -> list[Task]:
    """One task per study. The next is always the one that rejects the most new seeded faults per second."""
    groups = defaultdict(list)
    for claim in claims:
        groups[claim.group].append(claim)
    seconds = {name: _expected_seconds(group[0], ladder, stored.get(group[0].id)) for name, group in groups.items()}
    faults = {name: {m.name for claim in group for m in claim.mutants if m.fault} for name, group in groups.items()}
    tasks, rejected = [], set[str]()
    while groups:
        name = max(groups, key=lambda name: (len(faults[name] - rejected) / seconds[name], -seconds[name]))
        rejected |= faults[name]
        tasks.append(tuple(Job(claim.id) for claim in groups.pop(name)))
    return tasks


def _expected_seconds(claim: Claim, ladder: Ladder, stored: Entry | None) -> float:
    solves = claim.fixed_trials(ladder)
    measured = stored.figures.solve_seconds[:solves] if stored else []
    return sum(measured) + CALL_SECONDS * max(solves, 1)
