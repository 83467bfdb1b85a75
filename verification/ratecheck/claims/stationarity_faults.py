"""Seeded faults that the certificates of several trained schemes share."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from ratecheck.claims import Mutant, altered_problem
from ratecheck.claims.trained_studies import scaled_field
from ratecheck.instances.tug_of_war import equal_weights


def _cut_off_afterwards(solve: Callable[[Any], Any], problem: Any) -> Any:
    free = solve(replace(problem, **_without_box(problem)))
    a = free.coefficient.clip(problem.lower, problem.upper)
    gradient = free.coefficient_gradient * (a == free.coefficient)[:, None]
    return replace(free, coefficient=a, coefficient_gradient=gradient)


def _without_box(problem: Any) -> dict[str, float]:
    return {"lower": problem.lower / 1e3, "upper": problem.upper * 1e3}


def without_loss(mutant: Mutant) -> Mutant:
    fault = mutant.fault
    assert fault
    return replace(mutant, fault=lambda solve, problem: replace(fault(solve, problem), loss=None))


def doubled(*weights: str) -> list[Mutant]:
    return [scaled_field(f"{weight} doubled", weight, 2) for weight in weights]


def _loss_too_small(solve: Callable[[Any], Any], problem: Any) -> Any:
    solution = solve(problem)
    return replace(solution, loss=0.99 * solution.loss)


EQUAL_WEIGHTS = altered_problem("quadrature weights ignored", equal_weights)
IGNORED_BOUNDS = [
    altered_problem("box ignored", _without_box),
    Mutant("cut off only after the training", _cut_off_afterwards),
    scaled_field("lower bound ignored", "lower", 1e-3),
    scaled_field("upper bound ignored", "upper", 1e3),
]
LOSS_TOO_SMALL = Mutant("a returned loss that is 1% too small", _loss_too_small)
