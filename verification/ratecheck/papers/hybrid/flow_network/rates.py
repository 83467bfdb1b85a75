"""Theorem 4.5: a network for the dynamics, off the samples."""

from functools import partial

import numpy as np

from ratecheck.claims import Claim, Study, Trial, altered_problem, restated
from ratecheck.claims.trained_studies import UNTRAINED, settings, trained_rate, trained_study
from ratecheck.claims.training import validated
from ratecheck.instances import pendulum
from ratecheck.instances.domains import GAUSS
from ratecheck.instances.multistep_problems import FAMILY_NAMES, method
from refschemes.neural import FlowProblem

OFF_THE_SAMPLES = ["survey/Theorem 4.5"]


def from_short_flows(trial: Trial, h: float, family: str, steps: int, as_printed: bool = False) -> dict[str, float]:
    alpha, beta, order = (np.array(part, dtype=float) for part in method(family, steps))
    starts, fresh, inner = (GAUSS.box([(-r, r)] * 2, [count] * 2) for r, count in [(1, 12), (1, 15), (0.6, 12)])
    given, windows = (pendulum.flow(rule.points, np.linspace(0, h * steps, steps + 1)) for rule in (starts, fresh))
    if not as_printed:
        given, windows = given[:, ::-1], windows[:, ::-1]
    target = (0.005 * h ** (order + 1)) ** 2
    network = settings(trial, [20], np.vstack([inner.points, *windows]), target)
    solution = trial.solve(FlowProblem(**network, windows=given, step=h, alpha=alpha, beta=beta))
    found, along = np.split(solution.dynamics, [len(inner.points)])
    residual = beta @ along.reshape(windows.shape) - alpha @ windows / h
    f, leading = pendulum.derivative(0, inner.x), pendulum.derivative(int(order), inner.x)
    modified = f + pendulum.leading_coefficient(family, steps) * h**order * leading
    trial.show("second component of f", inner.x, f[:, 1], found[:, 1])
    distances = {"error": found - f, "remainder": found - modified, "distance from -f": found + f}
    return {
        "h": h,
        **{name: float(inner.weights @ np.linalg.norm(values, axis=1)) for name, values in distances.items()},
        **validated({"residual": fresh.square(residual) / 4}, 10 * target),
    }


def flow_study(name: str, family: str, steps: int, levels: list[float], as_printed: bool = False) -> Study:
    instance = (
        f"the pendulum from 144 starts in [-1, 1]^2; {FAMILY_NAMES[family]} {steps}; L1 errors on [-0.6, 0.6]^2; "
        "training stops at the root loss 0.005 h^(p+1), and the loss is bounded by ten times its target"
    )
    measure = partial(from_short_flows, family=family, steps=steps, as_printed=as_printed)
    return trained_study(f"hybrid.flow.{name}", measure, levels, instance, replicates=3, short=4, scheme="flow_network")


FORWARD = altered_problem("states counted forward, as printed", lambda problem: {"windows": problem.windows[:, ::-1]})


def flow_claims(family: str, steps: int, levels: list[float]) -> list[Claim]:
    study, order = flow_study(f"{family}{steps}", family, steps, levels), method(family, steps).order
    rate = partial(trained_rate, covers=OFF_THE_SAMPLES, role="corrected", study=study, margin=0.3)
    return [
        rate(
            id=f"{study.name}.convergence",
            statement=f"With the states counted backward, the L1 error off the samples has order exactly {order}.",
            order=order,
            sharp=True,
            mutants=[UNTRAINED, FORWARD],
        ),
        rate(
            id=f"{study.name}.modified_equation",
            statement=f"The network learns the inverse modified equation: f + xi h^{order} D^{order} f, where D "
            f"differentiates along f, up to O(h^{order + 1}).",
            error="remainder",
            order=order + 1,
            mutants=[UNTRAINED, restated("without the leading term", error="error")],
        ),
    ]


CLAIMS = [
    *flow_claims("ab", 1, [0.2, 0.1, 0.05, 0.025, 0.0125]),
    *flow_claims("bdf", 2, [0.2, 0.14, 0.1, 0.07, 0.05]),
    trained_rate(
        id="hybrid.flow.as_printed.learns_minus_f",
        statement="The printed loss counts the states forward. Its minimiser converges to -f, with order 1 here.",
        covers=OFF_THE_SAMPLES,
        role="counterexample",
        study=flow_study("as_printed", "ab", 1, [0.2, 0.1, 0.05, 0.025], as_printed=True),
        error="distance from -f",
        order=1,
        mutants=[
            UNTRAINED,
            restated("the corrected loss", study=flow_study("corrected", "ab", 1, [0.2, 0.1, 0.05, 0.025])),
        ],
    ),
]
