"""What is false as printed around (5.11), (5.12), Theorem 5.4 and Lemma 5.4."""

from functools import partial
from typing import Any
from unittest.mock import patch

import numpy as np
from hypothesis import strategies as st

from ratecheck.claims import BoundClaim, RateClaim, Study, Trial, restated
from ratecheck.claims.inequalities import inequality, smaller_constant
from ratecheck.claims.trained_studies import UNTRAINED, trained_rate, trained_study
from ratecheck.claims.training import LOSS
from ratecheck.instances.diffusion_data import SQUARE, Rippled
from ratecheck.instances.domains import GAUSS
from ratecheck.papers.pinn.diffusion_studies import measure
from refschemes.neural import diffusion


def stability_ratio(trial: Trial, level: float, ripple: float, waves: int, as_printed: bool) -> float:
    """-(a u')' = 1 on (0, 1) with the truth 1, so u = x (1 - x) / 2. The other coefficient is level + ripple cos."""
    rule = GAUSS.panels(np.linspace(0, 1, 9), 12)
    s, k = rule.x[0], waves * np.pi
    a, slope = level * (1 + ripple * np.cos(k * s)), -level * ripple * k * np.sin(k * s)
    du, other = 0.5 - s, (rule.weights @ (s / a) / (rule.weights @ (1 / a)) - s) / a
    left, change = rule.weights @ ((1 - a) ** 2 * (du**2 + s * (1 - s) / 2)), rule.norm(other - du)
    if as_printed:  # with any constant, say 100; the tiny term keeps the ratio finite
        return float(left / (100 * rule.norm(slope) * (2 * change) ** 0.5 + 1e-9))
    return float(left / (2 * a.max() * (rule.norm(slope) / 8 + np.abs(1 - a).max() * rule.norm(du)) * change))


def boundary_term(trial: Trial, delta: float, whole_gradient: bool, trained: bool = True) -> dict[str, float]:
    """The loss is validated with the same boundary term, which the truth does not make small."""

    def solve(problem: Any) -> Any:
        keep = (lambda gradient, _: gradient) if whole_gradient else diffusion.tangential
        with patch.object(diffusion, "tangential", keep):
            return (diffusion.pinn_diffusion if trained else UNTRAINED.seeded_in(diffusion.pinn_diffusion))(problem)

    return measure(
        trial, Rippled(delta, 1), False, delta**2 / 10, [10, 10], slack=0.5, solve=solve, whole_gradient=whole_gradient
    )


def boundary_study(**options: Any) -> Study:
    instance = f"{SQUARE} on the unit square; delta = 0.01; the loss is bounded by half the truth's"
    return trained_study("pinn.diffusion.boundary_term", partial(boundary_term, **options), [0.01], instance)


def without_noise(trial: Trial, gamma_a: float) -> dict[str, float]:
    return measure(trial, Rippled(0, 1), False, gamma_a, [10, 10])


def trace_growth(trial: Trial, modes: int, s: float) -> dict[str, float]:
    """Noise on (0, pi) whose modes have equal slopes at 0 on a logarithmic scale."""
    k = np.arange(1.0, modes + 1)
    size = np.sum((1 + k**2) ** s / k ** (4 * s - 2))
    return {
        "log of the modes": np.log(modes) + np.euler_gamma,
        "norm over trace, squared": size / np.sum(k ** (2 - 2 * s)) ** 2,
    }


def trace_study(s: float) -> Study:
    instance = f"the sum of k^{1 - 2 * s:g} sin(k x) over k <= K on (0, pi), in H^{s:g}; its derivative at 0"
    return Study("pinn.mixed.trace", partial(trace_growth, s=s), [4**k for k in range(4, 11)], instance)


stability = partial(
    inequality,
    covers=["survey/(5.12)"],
    instance="-(a u')' = 1 on (0, 1), for a = 1 and for a constant plus a cosine",
    given={"level": st.floats(0.3, 0.9) | st.floats(1.1, 3), "ripple": st.floats(0, 0.5), "waves": st.integers(1, 6)},
    examples=[{"level": 2.0, "ripple": 0.0, "waves": 1}],
)
PRINTED, CORRECTED = (partial(stability_ratio, as_printed=flag) for flag in (True, False))
CLAIMS = [
    stability(
        id="pinn.diffusion.stability_as_printed",
        statement="(5.12) is false for two different constants, for which its right side is 0.",
        role="counterexample",
        measure=PRINTED,
        mutants=[restated("the corrected estimate", measure=CORRECTED)],
    ),
    stability(
        id="pinn.diffusion.stability",
        statement="With w = 1 - a / truth, the weighted error is at most 2 max(a) (max |u| |grad w| + "
        "max |w| |grad u|) times the L2 change of the state's gradient, to the power 1.",
        role="corrected",
        measure=CORRECTED,
        mutants=[smaller_constant(0.95)],
    ),
    BoundClaim(
        id="pinn.diffusion.boundary_term_as_printed",
        statement="The printed empirical boundary term penalises the normal derivative too. The coefficient is then "
        "more than 25% wrong.",
        covers=["survey/(5.12)"],
        role="counterexample",
        study=boundary_study(whole_gradient=True),
        quantity="relative coefficient error",
        limit=0.25,
        mutants=[
            restated("the tangential derivative", study=boundary_study(whole_gradient=False)),
            restated(UNTRAINED.name, study=boundary_study(whole_gradient=True, trained=False)),
        ],
    ),
    trained_rate(
        id="pinn.diffusion.loss_needs_gamma_a",
        statement="Without noise the trained loss has order exactly 1 in gamma_a, which the printed bound leaves out.",
        covers=["survey/Theorem 5.4"],
        role="counterexample",
        study=trained_study(
            "pinn.diffusion.exact_data",
            without_noise,
            [1e-3, 3e-4, 1e-4, 3e-5],
            f"{SQUARE} on the unit square; the loss is bounded by twice the truth's",
            replicates=2,
            scheme="pinn_diffusion",
        ),
        x="gamma_a",
        error=LOSS,
        order=1,
        sharp=True,
        demanding=True,
        mutants=[UNTRAINED, restated("order 2, as without the penalty", order=2)],
    ),
    RateClaim(
        id="pinn.mixed.trace_as_printed",
        statement="The H^(3/2) norm of the noise does not bound its gradient on the boundary, as the proof assumes: "
        "their squared ratio falls as 1 / log K.",
        covers=["survey/Lemma 5.4"],
        role="counterexample",
        study=trace_study(1.5),
        x="log of the modes",
        error="norm over trace, squared",
        variable="n",
        order=1,
        floor=0,
        mutants=[restated("noise in H^2", study=trace_study(2))],
    ),
]
