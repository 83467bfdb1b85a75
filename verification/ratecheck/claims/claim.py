"""What all kinds of claim have in common."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from numbers import Real
from typing import Any, ClassVar, Literal, get_args

import numpy as np

from ratecheck.claims import training
from ratecheck.claims.lab import Lab, Study, Trial
from ratecheck.claims.mutant import Mutant
from ratecheck.errors import RefutedError, suggestion
from ratecheck.problem_id import Ladder
from ratecheck.results import ID, Entry, Measurements, entry_from
from refschemes.fields import Array

Role = Literal["as_printed", "corrected", "reconstructed", "counterexample", "observed"]


@dataclass(frozen=True)
class Finding:
    verdict: str
    reason: str
    details: dict[str, Any] = field(default_factory=dict)  # further keys of results.json
    witness: Trial | None = None  # whose problem shows a failure best


@dataclass(frozen=True, kw_only=True)
class Claim(ABC):
    id: str
    statement: str
    covers: Sequence[str] = ()
    role: Role = "observed"
    mutants: Sequence[Mutant] = ()
    demanding: bool = False  # needs more than a short ladder or common optimisers reach, so a short check omits it
    kind: ClassVar[str]

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if isinstance(value, Real) and not isinstance(value, int | float):  # a fraction, or NumPy's or SymPy's
                object.__setattr__(self, name, float(value))
        if not ID.fullmatch(self.id):
            raise ValueError(f"the id {self.id!r} may hold only letters, digits, '.', '_' and '-'")
        if self.role not in get_args(Role):
            raise ValueError(f"the role of {self.id} must be one of {get_args(Role)}, not {self.role!r}")

    @property
    @abstractmethod
    def scheme_name(self) -> str | None: ...

    @property
    def group(self) -> str:
        """Claims of one group run in one process."""
        return self.id

    @abstractmethod
    def describe(self) -> dict[str, Any]:
        """The keys of results.json that are known before anything runs."""

    @abstractmethod
    def fixed_trials(self, ladder: Ladder) -> int:
        """How many trials an outside implementation gets."""

    @abstractmethod
    def judge(self, lab: Lab) -> Finding: ...

    def entry(self, finding: Finding) -> Entry:
        about = {"id": self.id, "kind": self.kind, "scheme": self.scheme_name, "role": self.role}
        covers = [self.covers] if isinstance(self.covers, str) else list(self.covers)
        outcome = {"statement": self.statement, "verdict": finding.verdict, "reason": finding.reason, "seconds": 0}
        return entry_from({**about, "covers": covers, **self.describe(), **outcome, **finding.details})


class Table:
    """A study's measurements, by the name of the quantity."""

    def __init__(self, trials: list[Trial]) -> None:
        self.trials = trials

    @property
    def solve_seconds(self) -> list[float]:
        return [round(trial.seconds, 6) for trial in self.trials if trial.problem is not None]

    def measurements(self, study: str) -> Measurements:
        """Every quantity that is a number in some trial."""
        names = dict.fromkeys(name for trial in self.trials for name in trial.values)
        columns = {str(name): [_finite(trial.values.get(name)) for trial in self.trials] for name in names}
        numeric = {name: values for name, values in columns.items() if values.count(None) < len(values)}
        return Measurements(study, [trial.level for trial in self.trials], numeric)

    def __getitem__(self, name: str) -> Array:
        for trial in self.trials:
            if name not in trial.values:
                raise LookupError(f"the study measures no {name!r}.{suggestion(name, trial.values)}")
            if not np.isfinite(trial.values[name]):
                raise RefutedError(f"The {name} is {trial.values[name]} at {trial.label}.")
        return np.array([trial.values[name] for trial in self.trials], dtype=float)


def _finite(value: Any) -> float | None:
    try:
        number = float(value)
    except TypeError, ValueError:
        return None
    return number if np.isfinite(number) else None


@dataclass(frozen=True)
class Premise:
    """A hypothesis of the statement, checked on the instance."""

    statement: str
    holds: Callable[[Table], Any]


@dataclass(frozen=True, kw_only=True)
class StudyClaim(Claim):
    study: Study
    premises: Sequence[Premise] = ()

    @property
    def scheme_name(self) -> str | None:
        return self.study.scheme

    @property
    def group(self) -> str:
        return self.study.name

    def describe(self) -> dict[str, Any]:
        premises = [premise.statement for premise in self.premises]
        if self.study.trained:
            premises.append("on points that it was not trained on, each network's loss meets the stated bound")
        return {"instance": self.study.instance, "premises": premises, "ladder_end": self.study.ladder_end}

    def fixed_trials(self, ladder: Ladder) -> int:
        return sum(self.study.draws(level, 1) for level in self.study.ladder_levels(ladder))

    def judge(self, lab: Lab) -> Finding:
        table = Table(lab.trials(self.study))
        finding = self._judge_trained(table) if self.study.trained else self.judge_table(table)
        finding.details["measurements"] = table.measurements(self.study.name)
        if table.trials and (shown := table.trials[-1].shown):
            finding.details["picture"] = shown.picture()
        for premise in self.premises:
            if not premise.holds(table):
                reason = f"The instance does not meet the premise that {premise.statement}."
                return Finding("inconclusive", reason, finding.details)
        return finding

    def _judge_trained(self, table: Table) -> Finding:
        """Levels from the first stall on can neither confirm nor refute."""
        finding = self.judge_table(table)
        good = list(takewhile(lambda trial: not training.stalled(trial.values), table.trials))
        if len(good) == len(table.trials):
            return finding
        if (before := self.judge_table(Table(good))).verdict == "fail":
            return before
        first = table.trials[len(good)]
        return Finding(
            "inconclusive", training.missed_on_a_fine_level(first.values, first.label), finding.details, first
        )

    @abstractmethod
    def judge_table(self, table: Table) -> Finding: ...
