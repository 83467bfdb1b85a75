"""Claims that a quantity stays within a limit. As a counterexample, one passes by exceeding it."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from random import Random
from typing import Any
from unittest.mock import patch

from ratecheck.claims.claim import Claim, Finding, Role, StudyClaim, Table
from ratecheck.claims.lab import Lab, Trial
from ratecheck.errors import UndecidedError
from ratecheck.problem_id import Ladder

Case = Mapping[str, Any]  # the arguments of one measurement


@dataclass(frozen=True, kw_only=True)
class BoundClaim(StudyClaim):
    """The study's `quantity` is at most `limit` on every level where it is measured."""

    quantity: str
    limit: float
    kind = "property"

    def describe(self) -> dict[str, Any]:
        return super().describe() | {"quantity": self.quantity, "limit": self.limit, "worst": None}

    def judge_table(self, table: Table) -> Finding:
        measured = [trial for trial in table.trials if self.quantity in trial.values]
        return _judge_worst(Table(measured) if measured else table, self.quantity, self.limit, self.role)


@dataclass(frozen=True, kw_only=True)
class PropertyClaim(Claim):
    """`measure(trial, **case)` is at most `limit` for every case that Hypothesis draws from `given`.

    The `examples` are tried too. An outside implementation gets only those, so that they can be exported.
    """

    quantity: str
    measure: Callable[..., float]
    limit: float
    given: Mapping[str, Any]  # Hypothesis strategies
    examples: Sequence[Case] = ()
    draws: int = 100
    steered: bool = False  # whether Hypothesis climbs towards the limit
    instance: str = ""
    scheme: str | None = None
    kind = "property"

    @property
    def scheme_name(self) -> str | None:
        return self.scheme

    def describe(self) -> dict[str, Any]:
        return {"instance": self.instance, "quantity": self.quantity, "limit": self.limit, "worst": None}

    def fixed_trials(self, ladder: Ladder) -> int:
        return len(self.examples)

    def judge(self, lab: Lab) -> Finding:
        trials = [self._measured(lab, case, label) for case, label in _labelled(self.examples)]
        if lab.ladder == "full" and not any(map(self._violates, trials)):
            drawn = self._search(lab)
            violations = [trial for trial in drawn if self._violates(trial)]
            trials = violations[-1:] or trials + drawn  # Hypothesis ends with the simplest violation
        return _judge_worst(Table(trials), self.quantity, self.limit, self.role)

    def _measured(self, lab: Lab, case: Case, label: str) -> Trial:
        trial = lab.trial(self.scheme, label)
        trial.values = {self.quantity: float(self.measure(trial, **case))}
        return trial

    def _violates(self, trial: Trial) -> bool:
        return not trial.values[self.quantity] <= self.limit

    def _search(self, lab: Lab) -> list[Trial]:
        """All the cases that Hypothesis tries, in their order."""
        from hypothesis import HealthCheck, Phase, errors, find, settings, strategies, target

        trials = []

        def violates(case: Case) -> bool:
            trials.append(trial := self._measured(lab, case, _label(case)))
            if self.steered and math.isfinite(trial.values[self.quantity]):
                target(trial.values[self.quantity])
            return self._violates(trial)

        rules = settings(
            max_examples=self.draws * lab.scale,
            phases=[Phase.generate, Phase.target, Phase.shrink],
            database=None,
            deadline=None,
            derandomize=False,  # Hypothesis turns this on in CI, where it would override the seed
            suppress_health_check=list(HealthCheck),
        )
        cases = strategies.fixed_dictionaries(dict(self.given))
        # Hypothesis would mix in literals from whichever local modules this process has imported, and cache them.
        # It has no public switch for that. A version without this private function runs all the same.
        no_literals = patch("hypothesis.internal.conjecture.providers._get_local_constants", _no_literals, create=True)
        with no_literals, suppress(errors.NoSuchExample, errors.Flaky):  # a violation counts even if it does not recur
            find(cases, violates, settings=rules, random=Random(f"{lab.seed} {self.id}"))
        return trials


def _no_literals() -> Any:
    from hypothesis.internal.constants_ast import Constants

    return Constants()


def _labelled(cases: Sequence[Case]) -> Iterator[tuple[Case, str]]:
    """Different cases may print alike, as large arrays do. Their problems still need different names."""
    seen: Counter[str] = Counter()
    for case in cases:
        label = _label(case)
        seen[label] += 1
        yield case, label if seen[label] == 1 else f"{label} (number {seen[label]} that prints so)"


def _label(case: Case) -> str:
    return ", ".join(f"{name}={case[name]!r}" for name in sorted(case))


def _judge_worst(table: Table, quantity: str, limit: float, role: Role) -> Finding:
    if not table.trials:
        raise UndecidedError("There was no case to try.")
    values = table[quantity]
    worst, witness = float(values.max()), table.trials[values.argmax()]
    details: dict[str, Any] = {"worst": worst, "solve_seconds": table.solve_seconds}
    if worst > limit:
        reason = f"The {quantity} is {worst:.3g}, above the limit {limit:.3g}, at {witness.label}."
        details["counterexample"] = witness.label
    else:
        reason = f"The {quantity} is at most {worst:.3g} in {len(values)} cases; the limit is {limit:.3g}."
    passed = (worst > limit) == (role == "counterexample")
    return Finding("pass" if passed else "fail", reason, details, witness)
