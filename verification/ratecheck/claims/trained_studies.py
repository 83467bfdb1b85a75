"""What the claims on trained networks have in common."""

from collections.abc import Callable, Sequence
from dataclasses import fields
from functools import partial
from typing import Any

from ratecheck.claims import (
    BoundClaim,
    Mutant,
    RateClaim,
    Study,
    Trial,
    altered_problem,
    altered_solution,
    edited,
)
from refschemes.fields import Record
from refschemes.solvers.networks import training

trained_study = partial(Study, trained=True)
trained_rate = partial(RateClaim, floor=0)
UNTRAINED = edited("an untrained network", {"return _best_attempt(": "return _as_it_stands("}, training)


def settings(trial: Trial, hidden: Sequence[int], validation_points: Any, target: float = 0) -> dict[str, Any]:
    seed = int(trial.rng.integers(2**31))
    return {"hidden": hidden, "seed": seed, "target": target, "validation_points": validation_points}


def fields_of(record: Record) -> dict[str, Any]:
    return {field.name: getattr(record, field.name) for field in fields(record)}


def scaled_field(name: str, field: str, factor: float) -> Mutant:
    return altered_problem(name, lambda problem: {field: factor * getattr(problem, field)})


def misreported(field: str) -> Mutant:
    return altered_solution(f"{field} returned as 0", lambda _, solution: {field: 0 * getattr(solution, field)})


def any_points(
    name: str,
    scheme: str,
    covers: Sequence[str],
    measure: Callable[..., Any],
    quantity: str,
    limit: float,
    instance: str,
) -> BoundClaim:
    """The other claims train on Gauss points. `limit` is a proven bound, or about 1.5 times the value on those."""
    study = trained_study(
        f"{name}.any_points",
        lambda trial, kind: measure(trial, kind=kind),
        ["sobol", "random"],
        instance,
        scheme=scheme,
    )
    return BoundClaim(
        id=study.name,
        statement=f"Trained on Sobol or on independent random points, the {quantity} is at most {limit:g}.",
        covers=covers,
        study=study,
        quantity=quantity,
        limit=limit,
        mutants=[UNTRAINED],
    )
