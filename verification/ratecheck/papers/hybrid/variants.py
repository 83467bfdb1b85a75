"""Claims on the four schemes that Section 4.2 reviews. No theorem states their rates, so these are observed."""

from collections.abc import Callable, Mapping
from functools import partial
from types import SimpleNamespace
from typing import Any, Protocol

from ratecheck.claims import BoundClaim, Claim, Mutant, Study, Trial, restated
from ratecheck.claims.trained_studies import UNTRAINED, scaled_field, settings, trained_rate, trained_study
from ratecheck.claims.training import validated
from ratecheck.errors import RefutedError, UndecidedError
from ratecheck.gradients.check import check_gradient
from ratecheck.instances.domains import Rule
from ratecheck.instances.elements import Space
from ratecheck.instances.meshes import oriented_cells
from refschemes.fields import Array, Record
from refschemes.solvers.networks import Loss, Workbench
from refschemes.solvers.networks.jacobian import Recording

ERROR = "relative coefficient error"
DISCREPANCY = "relative discrepancy"
RECOVERED, EXACT_JACOBIAN = 0.05, 1e-6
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


def jacobian_error(
    trial: Trial, n: int, kind: Callable[[int], Variant], make_loss: Callable[..., Loss], factor: float = 1
) -> dict[str, float]:
    """A random combination of the residuals has the same combination of the Jacobian's rows as its gradient."""
    problem = posed(trial, kind(n))
    bench = Workbench(problem.seed, problem.hidden)
    loss = make_loss(problem, bench)
    theta = loss.theta.cpu().numpy() + 0.02 * trial.rng.standard_normal(len(loss.theta))
    weights = bench.tensor(trial.rng.standard_normal(len(loss.residuals())))

    def combination(parameters: Array) -> tuple[float, Array]:
        loss.move_to(bench.tensor(parameters))
        gradient = loss.theta.new_zeros(len(parameters))
        for block in Recording(loss).blocks():
            gradient.index_add_(0, block.columns, weights[block.rows] @ block.entries)
        return float(weights @ loss.residuals()), factor * gradient.cpu().numpy()

    check = check_gradient(combination, theta, seed=trial.seed)
    if check.verdict == "fail":
        raise RefutedError(check.reason)
    if check.verdict == "inconclusive" or check.discrepancy is None:
        raise UndecidedError(check.reason)
    return {DISCREPANCY: check.discrepancy}


def claims(
    scheme: str, key: str, kind: Any, make_loss: Callable[..., Loss], levels: list[int], order: float, fault: Mutant
) -> list[Claim]:
    name, covers = f"hybrid.{scheme}", [f"survey/{key}"]
    instance = f"{kind.instance}; the loss has the target {kind.stop:g} and the bound 10, times the truth's"
    study = trained_study(name, partial(measure, kind=kind), levels, instance, replicates=4, scheme=scheme)

    def taylor(factor: float) -> Study:
        error = partial(jacobian_error, kind=kind, make_loss=make_loss, factor=factor)
        return Study(f"{name}.taylor", error, [6], f"{kind.instance}; h = 1/6")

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
        BoundClaim(
            id=f"{name}.taylor_test",
            statement="The reference's Jacobian is the derivative of its residuals, as their differences measure it.",
            covers=covers,
            study=taylor(1),
            quantity=DISCREPANCY,
            limit=EXACT_JACOBIAN,
            mutants=[restated("a Jacobian that is 1% too large", study=taylor(1.01))],
        ),
    ]
