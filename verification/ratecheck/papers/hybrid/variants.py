"""Claims on the four schemes that Section 4.2 reviews. No theorem states their rates, so these are observed."""

from collections.abc import Callable, Mapping
from functools import partial
from types import SimpleNamespace
from typing import Any, Protocol

from ratecheck.claims import BoundClaim, Claim, Mutant, RateClaim, Study, Trial, restated
from ratecheck.claims.trained_studies import UNTRAINED, scaled_field, settings, trained_rate, trained_study
from ratecheck.claims.training import validated
from ratecheck.instances.domains import Rule
from ratecheck.instances.elements import Space
from ratecheck.instances.meshes import oriented_cells
from refschemes.fields import Array, Record
from refschemes.solvers.networks import Loss, Workbench
from refschemes.solvers.networks.linearisation import Linearisation

ERROR = "relative coefficient error"
RECOVERED, FIRST_STEP = 0.05, 1e-4
HALF_SOURCE = scaled_field("the source halved", "source", 0.5)


class Variant(Protocol):
    """On a mesh of n cells a side. The validation `points` start with those of the `rule`."""

    hidden: list[int]
    stop: float  # the target, as a fraction of the truth's loss
    rule: Rule
    points: Array
    truth: SimpleNamespace  # a perfect solution, the coefficient first

    def problem(self, settings: Mapping[str, Any]) -> Record: ...

    def loss(self, solution: Any) -> dict[str, float]: ...


def mesh_fields(space: Space) -> dict[str, Any]:
    return {"points": space.mesh.p.T, "cells": oriented_cells(space.mesh), "boundary": space.boundary}


def posed(trial: Trial, variant: Variant) -> Any:
    """Training stops near the truth's loss, which is the discretisation error: nothing else regularises."""
    target = variant.stop * sum(variant.loss(variant.truth).values())
    return variant.problem(settings(trial, variant.hidden, variant.points, target))


def measure(trial: Trial, n: int, kind: Callable[[int], Variant]) -> dict[str, float]:
    variant = kind(n)
    problem = posed(trial, variant)
    solution = trial.solve(problem)
    name = next(iter(vars(variant.truth)))
    truth, found = (getattr(side, name)[: len(variant.rule.points)] for side in (variant.truth, solution))
    trial.show(name, variant.rule.x, *(values.reshape(len(truth), -1)[:, 0] for values in (truth, found)))
    error = variant.rule.norm(found - truth) / variant.rule.norm(truth)
    return {"h": 1 / n, ERROR: error, **validated(variant.loss(solution), 10 * problem.target / variant.stop)}


def taylor_remainder(
    trial: Trial, size: float, kind: Callable[[int], Variant], make_loss: Callable[..., Loss], factor: float = 1
) -> dict[str, float]:
    trial.rng = trial.common_rng
    problem = posed(trial, kind(6))
    bench = Workbench(problem.seed, problem.hidden)
    loss = make_loss(problem, bench)
    theta = loss.theta + bench.tensor(0.02 * trial.rng.standard_normal(len(loss.theta)))
    direction = bench.tensor(trial.rng.standard_normal(len(theta)))
    loss.move_to(theta)
    r, slope = loss.residuals(), factor * Linearisation(loss).times(direction)

    def remainder(step: float) -> float:
        loss.move_to(theta + step * direction)
        return float((loss.residuals() - r - step * slope).norm())

    return {"step": size, "relative remainder": remainder(size) / remainder(FIRST_STEP)}


def claims(
    scheme: str, key: str, kind: Any, make_loss: Callable[..., Loss], levels: list[int], order: float, fault: Mutant
) -> list[Claim]:
    name, covers = f"hybrid.{scheme}", [f"survey/{key}"]
    instance = f"{kind.instance}; the loss has the target {kind.stop:g} and the bound 10, times the truth's"
    study = trained_study(name, partial(measure, kind=kind), levels, instance, replicates=4, scheme=scheme)

    def taylor(factor: float) -> Study:
        remainder = partial(taylor_remainder, kind=kind, make_loss=make_loss, factor=factor)
        return Study(
            f"{name}.taylor", remainder, [FIRST_STEP / 2**k for k in range(6)], f"{kind.instance}; h = 1/6", finest=1e-6
        )

    return [
        BoundClaim(
            id=f"{name}.recovery",
            statement="On every mesh, the network recovers the manufactured coefficient to within 5% in L2.",
            covers=covers,
            study=study,
            quantity=ERROR,
            limit=RECOVERED,
            mutants=[UNTRAINED, fault],
        ),
        trained_rate(
            id=f"{name}.refinement",
            statement=f"With exact data the coefficient's L2 error is observed to be O(h^{order:g}).",
            covers=covers,
            study=study,
            error=ERROR,
            order=order,
            mutants=[UNTRAINED, fault, restated("order 4", order=4)],
        ),
        RateClaim(
            id=f"{name}.taylor_test",
            statement="The reference's Jacobian is the derivative of its residuals: the Taylor remainder has order 2.",
            covers=covers,
            study=taylor(1),
            x="step",
            error="relative remainder",
            order=2,
            sharp=True,
            margin=0.1,
            floor=0,
            mutants=[restated("a Jacobian that is 1% too large", study=taylor(1.01))],
        ),
    ]
