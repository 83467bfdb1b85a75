"""What is false as printed around (5.11), (5.12) and Theorem 5.4."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from hypothesis import strategies as st

from ratecheck.claims import BoundClaim, Study, Trial, restated
from ratecheck.claims.inequalities import inequality, smaller_constant
from ratecheck.claims.trained_studies import UNTRAINED, trained_rate, trained_study
from ratecheck.claims.training import LOSS
from ratecheck.instances.diffusion_data import SQUARE, Rippled, WarpedRippled
from ratecheck.instances.domains import GAUSS
from ratecheck.papers.pinn.coefficient_studies import Formulation, measure
from ratecheck.papers.pinn.pinn_diffusion.loss import PINN, WHOLE_GRADIENT, terms_as_printed
from refschemes.neural import pinn_diffusion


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


AS_PRINTED = replace(PINN, terms=terms_as_printed)


class DenselyRippled(WarpedRippled):
    """The printed loss rewards a steep coefficient. On fewer points, a network can put a step between them."""

    points_per_side, fine_points_per_side = 32, 48


def boundary_study(form: Formulation, solve: Callable[[Any], Any]) -> Study:
    """The loss is validated with the boundary term that was trained on, which the truth need not make small."""

    def boundary_term(trial: Trial, delta: float) -> dict[str, float]:
        data = DenselyRippled(delta, 1)
        return measure(trial, form, data, delta**2 / 10, form.hidden(delta), slack=0.5, solve=solve)

    instance = f"{SQUARE} on the unit square; delta = 0.01; the loss is bounded by half the truth's"
    return trained_study("pinn.diffusion.boundary_term", boundary_term, [0.01], instance)


def without_noise(trial: Trial, gamma_a: float) -> dict[str, float]:
    return measure(trial, PINN, Rippled(0, 1), gamma_a, PINN.hidden(0))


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
        study=boundary_study(AS_PRINTED, WHOLE_GRADIENT.seeded_in(pinn_diffusion)),
        quantity="relative coefficient error",
        limit=0.25,
        mutants=[
            restated("the tangential derivative", study=boundary_study(PINN, pinn_diffusion)),
            restated(UNTRAINED.name, study=boundary_study(AS_PRINTED, UNTRAINED.seeded_in(pinn_diffusion))),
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
]
