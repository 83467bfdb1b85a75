"""Seeded faults. A claim must reject each of its mutants with the verdict `fail`."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from types import ModuleType
from typing import Any

from ratecheck.claims.private_copy import Patch, patched
from ratecheck.schemes import Implementation
from refschemes.errors import NotConvergedError


@dataclass(frozen=True, eq=False)
class Mutant:
    name: str
    fault: Callable[[Implementation, Any], Any] | None = None  # (reference, problem) -> a wrong solution
    changes: Mapping[str, Any] = field(default_factory=dict)  # to the claim's own fields
    patch: Patch | None = None  # to the reference that `fault` is given

    def seeded_in(self, reference: Implementation) -> Implementation:
        """Faulty code does not know that it failed, so the reference's own alarm is ignored."""

        @cache
        def code() -> Implementation:
            return patched(reference, self.patch) if self.patch else reference

        def unguarded(problem: Any) -> Any:
            try:
                return code()(problem)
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


def edited(name: str, edits: Mapping[str, str], module: Any = None, **names: Any) -> Mutant:
    """Runs a private copy of the reference, with each old text of its page replaced by the new one.

    The new text may use the given `names`. With `module`, or a function of it, that is edited instead of the page.
    """
    target = inspect.getmodule(module) if module else None
    return Mutant(name, _solve, patch=Patch(target.__name__ if target else None, edits, names))


def swapped(name: str, module: ModuleType, **functions: Any) -> Mutant:
    """Runs a private copy of the reference, with the named functions of one of its modules replaced."""
    if unknown := [function for function in functions if not hasattr(module, function)]:
        raise AttributeError(f"{module.__name__} has no {unknown[0]!r} to swap")
    return Mutant(name, _solve, patch=Patch(module.__name__, names=functions))


def restated(name: str, **changes: Any) -> Mutant:
    """A false statement: the claim with a stronger `order`, another `study`, and so on."""
    return Mutant(name, changes=changes)


def _solve(solve: Implementation, problem: Any) -> Any:
    return solve(problem)
