"""Where experiments meet an implementation: every problem goes through `Trial.solve`."""

import math
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ratecheck.claims import training
from ratecheck.claims.diagnosis import Note, Notes
from ratecheck.errors import ClaimEndedError, ImplementationError, RefutedError
from ratecheck.instances.pictures import Shown
from ratecheck.problem_id import Ladder, ProblemId, digest
from ratecheck.schemes import Implementation, even_if_diverged, find_scheme
from refschemes.errors import MissingExtraError, NotConvergedError
from refschemes.fields import Record

Solver = Callable[[Any, str], Any]  # (problem, problem_id) -> solution


def calling(implementation: Implementation) -> Solver:
    return lambda problem, _: even_if_diverged(implementation, problem)


@dataclass(frozen=True, eq=False)
class Study:
    """An experiment on a ladder of levels. Claims that share a study share its solves."""

    name: str  # seeds the study's random numbers
    measure: Callable[[Trial, Any], Mapping[str, float]]  # (trial, level) -> named quantities
    levels: Sequence[Any]  # coarse to fine
    instance: str = ""  # in words, for the report
    replicates: int | Callable[[Any], int] = 1
    short: int | None = None  # how many levels an outside implementation gets; by default all
    scheme: str | None = None
    trained: bool = False  # then `measure` includes `training.validated(...)`
    finest: float | None = None  # the level that `--scale` does not go beyond
    why_finest: str = ""  # the reason for that, in sentences, for the report

    @property
    def ladder_end(self) -> str | None:
        """Where `--scale` stops and why, in sentences."""
        if self.finest is None:
            return None
        return f"The ladder does not go beyond the level {self.finest:.7g}. {self.why_finest}".strip()

    def scaled_levels(self, scale: int) -> list[Any]:
        """With `scale` - 1 more levels, if three or more numbers make a ladder."""
        levels = list(self.levels)
        if len(levels) < 3 or not all(isinstance(level, Real) for level in levels):
            return levels
        for _ in range(scale - 1):
            last, finer = levels[-1], _next_level(*levels[-3:])
            is_beyond_the_finest = self.finest is not None and (finer - self.finest) * (finer - last) > 0
            if finer == last or is_beyond_the_finest:
                break
            levels.append(finer)
        return levels

    def ladder_levels(self, ladder: Ladder, scale: int = 1) -> list[Any]:
        count = ladder if isinstance(ladder, int) else {"short": self.short, "full": None}[ladder]
        return self.scaled_levels(scale)[:count]

    def draws(self, level: Any, scale: int) -> int:
        """A study without replicates is taken to be deterministic, unless it trains."""
        if callable(self.replicates):
            return scale * self.replicates(level)
        is_random = self.replicates > 1 or self.trained
        return scale * self.replicates if is_random else 1


def _next_level(first: Any, second: Any, third: Any) -> Any:
    """A ladder that grows in equal steps goes on so, and any other by its last ratio."""
    step = third - second
    finer = third + step if step == second - first > 0 else third * third / second
    return round(finer) if isinstance(third, Integral) else finer


class Trial:
    """One measurement, with random numbers of its own that depend only on the seed and its label."""

    def __init__(self, lab: Lab, scheme: str | None, label: str, trained: bool = False) -> None:
        self.scheme, self.label, self.trained = scheme, label, trained
        # Not the lab itself: in a cycle, large problems would stay in memory until a collection.
        self.solver, self.seed, self.ladder = lab.solver, lab.seed, lab.ladder
        self.rng = np.random.default_rng([lab.seed, *label.encode()])
        self.common_rng = np.random.default_rng(lab.seed)  # the same on every level
        self.level = ""  # of its study, in words
        self.values: Mapping[str, float] = {}
        self.problem: Record | None = None  # the last one posed
        self.solution: Record | None = None  # the answer to it, if one was accepted
        self.notes = Notes()
        self.problem_id, self.solves = "", 0
        self.seconds = 0.0  # spent in the implementation
        self.shown: Shown | None = None
        self.files: dict[str, bytes] = {}  # that `run` stores, by their path in the folder of results

    def show(self, name: str, points: ArrayLike, truth: ArrayLike, found: ArrayLike, cells: Any = None) -> None:
        """Offers the report a picture. It takes that of a study's last trial.

        The N `points` are N x d or d x N. In a plane the picture covers the `cells` between them, or else the mesh
        of the last problem, or else their convex hull.
        """
        self.shown = Shown.of(name, points, truth, found, cells, self.problem)

    def diagnose(self, sentence: str, implied: Mapping[str, float] | None = None, about: str | None = None) -> None:
        """Names a cause. It is shown if a claim does not pass and this trial is its witness.

        `implied` maps a weight's field name to the factor by which the answer says that it was off.
        With `about`, the name of a measured quantity, only the claims on that quantity show the sentence.
        """
        factors = {name: float(factor) for name, factor in (implied or {}).items() if math.isfinite(factor)}
        self.notes.causes.append(Note(sentence, factors, about))

    def remark(self, sentence: str, about: str | None = None) -> None:
        """Records evidence that is no cause, such as the worst node. It is shown after the causes."""
        self.notes.remarks.append(Note(sentence, about=about))

    def diagnose_later(self, work: Callable[[], object]) -> None:
        """`work()` calls `diagnose` or `remark`. It runs only if they would be shown, so it may be costly."""
        self.notes.postponed.append(work)

    def leave_unchecked(self, sentence: str) -> None:
        """Says what the answer gave no means to check. The summary shows it, even if the claim passes."""
        self.notes.unchecked.append(sentence)

    def solve(self, problem: Record) -> Any:
        if self.scheme is None:
            raise TypeError("`Trial.solve` needs a study or claim that names its `scheme`")
        scheme, self.problem, self.solution = find_scheme(self.scheme), problem, None
        self.solves += 1  # two problems of one trial may differ by less than the digest sees
        name = digest(f"{self.label}, solve {self.solves}", problem)
        self.problem_id = str(ProblemId(scheme.name, self.seed, self.ladder, name))
        solver = self.solver or calling(scheme.reference)
        # Other code may write into its problem. The built-in references do not, and a copy can take hundreds of MB.
        is_trusted = self.solver is None and scheme.reference.__module__.startswith("refschemes.")
        handed = problem if is_trusted else deepcopy(problem)
        started = time.perf_counter()
        try:
            result = solver(handed, self.problem_id)
        except ClaimEndedError, MissingExtraError:
            raise
        except (Exception, SystemExit) as cause:
            if not (self.trained and isinstance(cause, NotConvergedError) and cause.last):
                raise ImplementationError(f"The implementation raised {type(cause).__name__}: {cause}") from cause
            result = cause.last  # its validated loss decides
        self.seconds += time.perf_counter() - started
        self.solution = scheme.accept(problem, result)
        return self.solution


class Lab:
    """Runs studies, each once, on one implementation; on the reference if none is given."""

    def __init__(self, solver: Solver | None = None, seed: int = 0, ladder: Ladder = "full", scale: int = 1):
        self.solver, self.seed, self.ladder, self.scale = solver, seed, ladder, scale
        self.latest: Trial | None = None  # to blame for an exception
        self.consulted: list[Trial] = []  # by the claim that is being judged
        self._done: dict[Study, list[Trial]] = {}
        self._ended: dict[Study, tuple[Exception, Trial | None]] = {}

    def trial(self, scheme: str | None, label: str, trained: bool = False) -> Trial:
        self.latest = Trial(self, scheme, label, trained)
        self.consulted.append(self.latest)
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
        self.consulted += self._done[study]
        return self._done[study]

    def _run(self, study: Study) -> list[Trial]:
        trials: list[Trial] = []
        for rung, level, trial in self.unmeasured(study):
            trial.values = study.measure(trial, level)
            if study.trained and rung < training.COARSEST and training.stalled(trial.values):
                raise RefutedError(training.missed_on_a_coarse_level(trial.values, trial.label))
            if trials:
                trials[-1].shown = None
            trials.append(trial)
        return trials

    def unmeasured(self, study: Study) -> Iterator[tuple[int, Any, Trial]]:
        """The study's trials, each with the number and the value of its level."""
        for rung, level in enumerate(study.ladder_levels(self.ladder, self.scale)):
            for draw in range(study.draws(level, self.scale)):
                trial = self.trial(study.scheme, f"{study.name}, level {level}, draw {draw}", study.trained)
                trial.level = str(level)
                yield rung, level, trial
