"""Claims that a quantity stays within a limit. As a counterexample, one passes by exceeding it."""

import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from random import Random
from typing import Any
from unittest.mock import patch

from ratecheck.claims.claim import Claim, Finding, Role, StudyClaim, Table
from ratecheck.claims.lab import Lab, Trial
from ratecheck.errors import UndecidedError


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
    examples: Sequence[Mapping[str, Any]] = ()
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

    def judge(self, lab: Lab) -> Finding:
        tried: dict[str, Trial] = {}

        def measured(case: Mapping[str, Any]) -> float:
            label = _label(case)
            if label not in tried:
                trial = lab.trial(self.scheme, label)
                trial.values = {self.quantity: self.measure(trial, **case)}
                tried[label] = trial
            return float(tried[label].values[self.quantity])

        held = [measured(case) <= self.limit for case in self.examples]
        shrunk = self._search(measured, lab) if lab.ladder == "full" and all(held) else None
        trials = list(tried.values()) if shrunk is None else [tried[_label(shrunk)]]
        return _judge_worst(Table(trials), self.quantity, self.limit, self.role)

    def _search(self, measured: Callable[[Any], float], lab: Lab) -> Mapping[str, Any] | None:
        from hypothesis import HealthCheck, Phase, errors, find, settings, strategies, target
        from hypothesis.internal.constants_ast import Constants

        def violates(case: Mapping[str, Any]) -> bool:
            value = measured(case)
            if self.steered and math.isfinite(value):
                target(value)
            return not value <= self.limit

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
        no_literals = patch("hypothesis.internal.conjecture.providers._get_local_constants", Constants)
        with no_literals, suppress(errors.NoSuchExample):
            return find(cases, violates, settings=rules, random=Random(f"{lab.seed} {self.id}"))
        return None


def _label(case: Mapping[str, Any]) -> str:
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
