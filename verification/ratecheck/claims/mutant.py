"""Seeded faults. A claim must reject each of its mutants with the verdict `fail`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from types import ModuleType
from typing import Any
from unittest.mock import patch

from ratecheck.schemes import Implementation
from refschemes.errors import NotConvergedError


@dataclass(frozen=True, eq=False)
class Mutant:
    name: str
    fault: Callable[[Implementation, Any], Any] | None = None  # (reference, problem) -> a wrong solution
    changes: Mapping[str, Any] = field(default_factory=dict)  # to the claim's own fields

    def seeded_in(self, reference: Implementation) -> Implementation:
        """Faulty code does not know that it failed, so the reference's own alarm is ignored."""

        def unguarded(problem: Any) -> Any:
            try:
                return reference(problem)
            except NotConvergedError as alarm:
                if alarm.last is None:
                    raise
                return alarm.last

        return lambda problem: self.fault(unguarded, problem) if self.fault else reference(problem)


def altered_problem(name: str, changes: Callable[[Any], Mapping[str, Any]]) -> Mutant:
    """Solves the problem with the fields `changes(problem)` replaced."""
    return Mutant(name, lambda solve, problem: solve(replace(problem, **changes(problem))))


def altered_solution(name: str, changes: Callable[[Any, Any], Mapping[str, Any]]) -> Mutant:
    """Returns the solution with the fields `changes(problem, solution)` replaced."""

    def fault(solve: Implementation, problem: Any) -> Any:
        solution = solve(problem)
        return replace(solution, **changes(problem, solution))

    return Mutant(name, fault)


def swapped(name: str, module: ModuleType, **functions: Callable[..., Any]) -> Mutant:
    """Runs the reference with the named functions of one of its modules replaced."""

    def fault(solve: Implementation, problem: Any) -> Any:
        with patch.multiple(module, **functions):  # type: ignore[call-overload]
            return solve(problem)

    return Mutant(name, fault)


def restated(name: str, **changes: Any) -> Mutant:
    """A false statement: the claim with a stronger `order`, another `study`, and so on."""
    return Mutant(name, changes=changes)
