"""The experiments and claims that the mixed loss (5.3) and the physics-informed loss (5.11) share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from ratecheck.claims import BoundClaim, Claim, Mutant, Study, Trial, altered_problem, restated
from ratecheck.claims.claim import Role
from ratecheck.claims.inequalities import smaller_constant
from ratecheck.claims.trained_studies import UNTRAINED, any_points, scaled_field, settings, trained_rate, trained_study
from ratecheck.claims.training import LOSS, validated
from ratecheck.instances.diffusion_data import BOX, ROD, SQUARE, Bumped, Data, Rippled
from ratecheck.instances.domains import GAUSS, Rule, Sampler
from ratecheck.instances.loss_terms import Term, sizes, total
from ratecheck.instances.validation import Validation
from ratecheck.papers.fem.tikhonov.rates import positivity, positivity_constants

HEAVY_PENALTY = altered_problem("gamma_a taken as 1", lambda problem: {"gamma_a": 1})
SOURCE_SIGN = scaled_field("the source with the wrong sign", "source", -1)
SOURCE_LEFT_OUT = scaled_field("the source left out", "source", 0)
WRONG_PENALTIES = [
    scaled_field("no penalty", "gamma_a", 0),
    scaled_field("gamma_a times 10", "gamma_a", 10),
    altered_problem("gamma_a ~ delta, not delta^2", lambda problem: {"gamma_a": problem.gamma_a**0.5}),
]


@dataclass(frozen=True)
class Formulation:
    """What sets one of the two schemes apart."""

    scheme: str
    name: str  # with which its claims' ids start
    theorem: str
    role: Role  # of the claims on that
    smoothness: float  # the noise is measured in H^smoothness
    hidden: Callable[[float], Sequence[int]]  # on the square, for a noise level
    pose: Callable[..., Any]  # (data, domain, boundary, **shared fields) -> problem
    terms: Callable[[Any, Any, Any], list[Term]]  # (problem, answer at its points, answer at its boundary points)
    cross_check: Callable[[Validation, Any], None]

    def problem(self, data: Data, rules: tuple[Rule, Rule], **fields: Any) -> Any:
        domain, boundary = rules
        given = {"source": data.f(domain.x), "data_gradient": data.data(domain.x)[1], "gamma_b": 1}
        points = domain.fields() | boundary.fields("boundary_")
        return self.pose(data, domain, boundary, **points | BOX | given | fields)

    @property
    def square_instance(self) -> str:
        return f"{SQUARE} on the unit square; smooth noise of size delta in H^{self.smoothness:g}; gamma_a = delta^2/10"


def measure(
    trial: Trial,
    form: Formulation,
    data: Data,
    gamma_a: float,
    hidden: Sequence[int],
    kind: str = "gauss",
    slack: float = 2,
    solve: Callable[[Any], Any] | None = None,
    aim: float = 0,
) -> dict[str, float]:
    """A minimiser's loss is at most a rival's. Where that is nearly minimal, `slack` allows for approximation.

    The problem's `target` is `aim` times the rival's loss. A training that has a target cannot settle on a plateau.
    """
    training_rules, rules = data.rules(Sampler(kind, trial.rng)), data.rules(GAUSS, fine=True)
    validation = Validation(trial.rng, *rules, step=2e-4 if data.dim == 1 else 1e-3)
    shared = settings(trial, hidden, validation.points) | {"gamma_a": gamma_a}
    fresh, fine = form.problem(data, rules, **shared), rules[0]
    rival = total(form.terms(fresh, *(data.rival(rule.x) for rule in rules)))
    solution = (solve or trial.solve)(form.problem(data, training_rules, **shared | {"target": aim * rival}))
    form.cross_check(validation, solution)
    inside, rim = validation.split(solution)
    values = validated(sizes(form.terms(fresh, inside, rim)), slack * rival)

    a, truth = inside.coefficient.clip(fresh.lower, fresh.upper), data.a(fine.x)
    trial.show("coefficient", fine.x, truth, a)
    if isinstance(data, Rippled):
        values["weighted error"] = float(fine.weights @ ((a / truth - 1) ** 2 * data.weight(fine.x)))
        values |= positivity_constants(data.exact, fine.x, np.minimum(fine.x, 1 - fine.x).min(axis=0))
    return values | {
        "delta": data.delta,
        "gamma_a": gamma_a,
        "coefficient error": fine.norm(a - truth),
        "relative coefficient error": fine.norm(a - truth) / fine.norm(truth),
        "ratio of the loss to the truth's": values[LOSS] / rival,
    }


def on_the_square(trial: Trial, delta: float, form: Formulation, kind: str = "gauss") -> dict[str, float]:
    return measure(trial, form, Rippled(delta, form.smoothness), delta**2 / 10, form.hidden(delta), kind, slack=1)


def with_a_bump(trial: Trial, width: float, form: Formulation, aim: float) -> dict[str, float]:
    return measure(trial, form, Bumped(width, form.smoothness), Bumped(width, 1).delta ** 2 / 20, [16, 6], aim=aim)


def square_study(form: Formulation, levels: list[float], **ladder: Any) -> Study:
    """Draws tell an optimiser's scatter from a drifting order."""
    instance = f"{form.square_instance}; the loss is bounded by the truth's"
    measure = partial(on_the_square, form=form)
    return trained_study(f"{form.name}.2d", measure, levels, instance, short=4, scheme=form.scheme, **ladder)


def square_claims(form: Formulation, study: Study, loss_bound: str, faults: list[Mutant]) -> list[Claim]:
    rate = partial(trained_rate, covers=[form.theorem], role=form.role, study=study, x="delta")
    return [
        rate(
            id=f"{study.name}.coefficient_error",
            statement="Under PC(2) the L2 error of the coefficient is O(delta^(1/6)).",
            error="coefficient error",
            order=1 / 6,
            premises=[positivity(2)],
            mutants=[UNTRAINED, SOURCE_SIGN, *faults],
        ),
        rate(
            id=f"{study.name}.weighted_error",
            statement="The squared relative error, weighted by a |grad u|^2 + f u, integrates to O(delta).",
            error="weighted error",
            order=1,
            mutants=[UNTRAINED, HEAVY_PENALTY, restated("order 3", order=3)],
        ),
        BoundClaim(
            id=f"{study.name}.beats_truth",
            statement="On fresh points the loss is at most the truth's, which is O(delta^2 + gamma_a).",
            covers=[loss_bound],
            role="corrected",
            study=study,
            quantity="ratio of the loss to the truth's",
            limit=1,
            mutants=[UNTRAINED, HEAVY_PENALTY, smaller_constant(0.1)],
        ),
    ]


def any_points_claim(form: Formulation, limit: float) -> Claim:
    measure, instance = partial(on_the_square, delta=0.1, form=form), f"{form.square_instance}; delta = 0.1"
    return any_points(form.name, form.scheme, [form.theorem], measure, "relative coefficient error", limit, instance)


def bump_claim(
    form: Formulation, order: float, role: Role, beside_the_proof: str, aim: float = 0, **ladder: Any
) -> Claim:
    norm = f"H^{form.smoothness:g}"
    study = trained_study(
        f"{form.name}.1d",
        partial(with_a_bump, form=form, aim=aim),
        [0.2 / 2**k for k in range(6)],
        f"-(a u')' = 1 on (-1, 1), a = {ROD}; the data belong to a + sqrt(l) sech(x/l)^2; delta in {norm}; "
        "gamma_a is 1/20 of the squared H^1 noise; the loss is bounded by twice that of this second coefficient"
        + (f"; the target is {aim:g} times that coefficient's loss" if aim else ""),
        replicates=2,
        scheme=form.scheme,
        **ladder,
    )
    return trained_rate(
        id=f"{study.name}.sharp_coefficient_error",
        statement=f"With a narrow bump where u' = 0, the coefficient error has order exactly {order:.3g} in the "
        f"{norm} noise, {beside_the_proof}.",
        covers=[form.theorem],
        role=role,
        study=study,
        x="delta",
        error="coefficient error",
        order=order,
        sharp=True,
        margin=0.08,
        demanding=True,
        mutants=[UNTRAINED, restated("order 1", order=1), restated("order 1/3", order=1 / 3)],
    )
