"""Where experiments meet an implementation: every problem goes through `Trial.solve`."""

import time
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import numpy as np

from ratecheck.errors import ClaimEndedError, ImplementationError
from ratecheck.problem_id import Ladder, ProblemId, digest
from ratecheck.schemes import Implementation, find_scheme
from refschemes.fields import Record

Solver = Callable[[Any, str], Any]  # (problem, problem_id) -> solution


def calling(implementation: Implementation) -> Solver:
    return lambda problem, _: implementation(problem)


@dataclass(frozen=True, eq=False)
class Study:
    """An experiment on a ladder of levels. Claims that share a study share its solves."""

    name: str  # seeds the study's random numbers
    measure: Callable[["Trial", Any], Mapping[str, float]]  # (trial, level) -> named quantities
    levels: Sequence[Any]  # coarse to fine
    instance: str = ""  # in words, for the report
    replicates: int | Callable[[Any], int] = 1
    short: int | None = None  # how many levels an outside implementation gets; by default all
    scheme: str | None = None


class Trial:
    """One measurement, with random numbers of its own that depend only on the seed and its label."""

    def __init__(self, lab: "Lab", scheme: str | None, label: str) -> None:
        self.lab, self.scheme, self.label = lab, scheme, label
        self.rng = np.random.default_rng([lab.seed, *label.encode()])
        self.common_rng = np.random.default_rng(lab.seed)  # the same on every level
        self.values: Mapping[str, float] = {}
        self.problem: Record | None = None  # the last one posed
        self.problem_id, self.solves = "", 0
        self.seconds = 0.0  # spent in the implementation

    def solve(self, problem: Record) -> Any:
        if self.scheme is None:
            raise TypeError("`Trial.solve` needs a study or claim that names its `scheme`")
        scheme, self.problem = find_scheme(self.scheme), problem
        self.solves += 1  # two problems of one trial may differ by less than the digest sees
        name = digest(f"{self.label}, solve {self.solves}", problem)
        self.problem_id = str(ProblemId(scheme.name, self.lab.seed, self.lab.ladder, name))
        solver, copy = self.lab.solver or calling(scheme.reference), deepcopy(problem)
        started = time.perf_counter()
        try:
            result = solver(copy, self.problem_id)
        except ClaimEndedError:
            raise
        except (Exception, SystemExit) as cause:
            raise ImplementationError(f"The implementation raised {type(cause).__name__}: {cause}") from cause
        self.seconds += time.perf_counter() - started
        return scheme.accept(problem, result)


class Lab:
    """Runs studies, each once, on one implementation; on the reference if none is given."""

    def __init__(self, solver: Solver | None = None, seed: int = 0, ladder: Ladder = "full"):
        self.solver, self.seed, self.ladder = solver, seed, ladder
        self.latest: Trial | None = None  # to blame for an exception
        self._done: dict[Study, list[Trial]] = {}
        self._ended: dict[Study, tuple[Exception, Trial | None]] = {}

    def trial(self, scheme: str | None, label: str) -> Trial:
        self.latest = Trial(self, scheme, label)
        return self.latest

    def trials(self, study: Study) -> list[Trial]:
        if study in self._ended:
            cause, self.latest = self._ended[study]
            raise cause
        if study not in self._done:
            try:
                self._done[study] = self._run(study)
            except Exception as cause:
                self._ended[study] = cause, self.latest
                raise
        return self._done[study]

    def _run(self, study: Study) -> list[Trial]:
        count = self.ladder if isinstance(self.ladder, int) else {"short": study.short}.get(self.ladder)
        trials = []
        for level in study.levels[:count]:
            for draw in range(study.replicates(level) if callable(study.replicates) else study.replicates):
                trial = self.trial(study.scheme, f"{study.name}, level {level}, draw {draw}")
                trial.values = study.measure(trial, level)
                trials.append(trial)
        return trials
