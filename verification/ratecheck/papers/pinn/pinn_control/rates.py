"""Elliptic optimal control on the unit disc: Theorem 5.11 and the coercivity behind it."""

from collections.abc import Callable
from functools import partial
from types import SimpleNamespace
from typing import Any

import numpy as np
from hypothesis import strategies as st
from scipy.special import j0
from sympy import exp, sin

from ratecheck.claims import BoundClaim, Claim, Function, Premise, Trial, restated, x, y
from ratecheck.claims.inequalities import inequality, smaller_constant
from ratecheck.claims.trained_studies import UNTRAINED, any_points, scaled_field, settings, trained_rate, trained_study
from ratecheck.claims.training import LOSS, validated
from ratecheck.instances.domains import GAUSS, Rule, Sampler
from ratecheck.instances.loss_terms import sizes
from ratecheck.instances.validation import Validation
from ratecheck.papers.pinn.pinn_continuation.rates import BESSEL
from ratecheck.papers.pinn.pinn_control.loss import terms
from refschemes.neural import ControlProblem

COVERS, RATIO = ["survey/Theorem 5.11"], "ratio of the squared error to c times the loss"
RESCALED = "squared error times target over loss"  # so that draws, which end at different losses, are replicates
STATE, SHAPE = (Function((1 - x**2 - y**2) * factor, (x, y)) for factor in (exp(x), sin(2 * y)))  # p = lambda SHAPE


def constant(cost: float) -> float:
    """For gamma = (1/lambda, 1, 1/lambda). On the disc, harmonic extension has the squared norm 1/2."""
    return (cost + 1 / cost) * (1 / (BESSEL**4 + 1 / cost) + 1 / 2)


def weights(cost: float) -> dict[str, Any]:
    return {"cost": cost, "gamma_i": 1 / cost, "gamma_u": 1, "gamma_p": 1 / cost}


def errors_and_loss(cost: float, disc: Rule, circle: Rule, inside: Any, rim: Any) -> tuple[float, dict[str, float]]:
    """From the errors of u and p, which solve the system without its data."""
    rules = disc.fields() | circle.fields("boundary_")
    homogeneous = SimpleNamespace(**rules | weights(cost), source=0, desired=0)
    error = disc.square(inside.state) + (1 + cost**-2) * disc.square(inside.costate)
    return error, sizes(terms(homogeneous, inside, rim))


def measure(
    trial: Trial,
    target: float,
    cost: float,
    kind: str = "gauss",
    samples: int | None = None,
    solve: Callable[[Any], Any] | None = None,
) -> dict[str, float]:
    sampler, fine, circle = Sampler(kind, trial.rng, samples), GAUSS.ball([15, 37]), GAUSS.sphere([71])
    domain, validation = sampler.ball([12, 28]), Validation(trial.rng, fine, circle)
    problem = ControlProblem(
        **settings(trial, [32], validation.points, target),
        **domain.fields() | sampler.sphere([48]).fields("boundary_"),
        source=SHAPE(domain.x) - STATE.laplacian(domain.x),
        desired=STATE(domain.x) + cost * SHAPE.laplacian(domain.x),
        **weights(cost),
    )
    solution, X = (solve or trial.solve)(problem), validation.points.T
    validation.cross_check(solution, "state", "costate")
    truth = {
        "state": STATE(X),
        "state_laplacian": STATE.laplacian(X),
        "costate": cost * SHAPE(X),
        "costate_laplacian": cost * SHAPE.laplacian(X),
    }
    inside, rim = validation.split(SimpleNamespace(**{name: getattr(solution, name) - v for name, v in truth.items()}))
    trial.show("control", fine.x, -SHAPE(fine.x), -SHAPE(fine.x) - inside.costate / cost)
    error, loss = errors_and_loss(cost, fine, circle, inside, rim)
    return {
        "target": target,
        "squared error": error,
        RESCALED: error * target / sum(loss.values()),
        RATIO: error / (constant(cost) * sum(loss.values())),
        **validated(loss, 10 * target),
    }


def coercivity_ratio(trial: Trial, log_cost: float, u: tuple[float, float], p: tuple[float, float]) -> float:
    """Each error is a constant plus a multiple of the first eigenfunction."""
    cost, disc, circle = 10**log_cost, GAUSS.ball([12, 1]), GAUSS.sphere([1])
    mode, scale = j0(BESSEL * np.hypot(*disc.x)), cost**0.5
    inside = SimpleNamespace(
        state=u[0] + u[1] * mode,
        state_laplacian=-(BESSEL**2) * u[1] * mode,
        costate=scale * (p[0] + p[1] * mode),
        costate_laplacian=-(BESSEL**2) * scale * p[1] * mode,
    )
    rim = SimpleNamespace(state=np.array([u[0]]), costate=np.array([scale * p[0]]))
    error, loss = errors_and_loss(cost, disc, circle, inside, rim)
    return error / (constant(cost) * sum(loss.values()))


INSTANCE = f"u = {STATE.expression}, p = lambda {SHAPE.expression}; gamma = (1/lambda, 1, 1/lambda)"
DESIRED_SIGN = scaled_field("the desired state with the wrong sign", "desired", -1)


def claims(cost: float, name: str) -> list[Claim]:
    study = trained_study(
        f"pinn.control.{name}",
        partial(measure, cost=cost),
        [10.0**-k for k in range(8)],
        f"{INSTANCE}; lambda = {cost}; the levels are targets for the loss, which is bounded by ten times its target",
        replicates=3,  # two can agree by chance, and the scatter of the levels then looks like a bend
        short=4,
        scheme="pinn_control",
    )
    return [
        BoundClaim(
            id=f"{study.name}.explicit_bound",
            statement="The squared errors of state, costate and control are at most c times the loss, where "
            "c = (lambda + 1/lambda) (1/(lambda_1^2 + 1/lambda) + 1/2).",
            covers=COVERS,
            role="reconstructed",
            study=study,
            quantity=RATIO,
            limit=1,
            mutants=[UNTRAINED, DESIRED_SIGN, smaller_constant(1e-3)],
        ),
        trained_rate(
            id=f"{study.name}.error_order",
            statement="The squared error falls at least in proportion to the loss.",
            covers=COVERS,
            study=study,
            x="target",
            error=RESCALED,
            order=1,
            demanding=True,
            premises=[Premise("the loss spans six decades", lambda table: np.ptp(np.log10(table[LOSS])) >= 6)],
            mutants=[UNTRAINED, restated("order 2", order=2)],
        ),
    ]


PAIR = st.tuples(st.floats(-1, 1), st.floats(-1, 1))
CLAIMS = [
    inequality(
        id="pinn.control.coercivity",
        statement="For any errors of state and costate, their squares and the control's are at most c times the loss.",
        covers=COVERS,
        role="reconstructed",
        instance="constants plus multiples of the disc's first eigenfunction; gamma = (1/lambda, 1, 1/lambda)",
        measure=coercivity_ratio,
        given={"log_cost": st.floats(-3, 1), "u": PAIR, "p": st.tuples(st.floats(0.01, 1), st.floats(-1, 1))},
        examples=[{"log_cost": 0.0, "u": (0.0, -0.25), "p": (1.0, 0.0)}],
        mutants=[smaller_constant(0.7)],
    ),
    *claims(1, "unit_cost"),
    *claims(0.01, "small_cost"),
    any_points(
        "pinn.control",
        "pinn_control",
        COVERS,
        partial(measure, target=1e-2, cost=1),
        RATIO,
        1,
        f"{INSTANCE}; lambda = 1",
    ),
]
