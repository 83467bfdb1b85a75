"""Theorem 5.3, and Lemma 5.4 on its loss."""

from functools import partial

import numpy as np

from ratecheck.claims import RateClaim, Study, Trial, restated
from ratecheck.claims.trained_studies import misreported
from ratecheck.papers.pinn.coefficient_studies import any_points_claim, bump_claim, square_claims, square_study
from ratecheck.papers.pinn.mixed_least_squares.loss import MIXED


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


STUDY = square_study(
    MIXED,
    [0.1, 0.04, 0.015, 5e-3, 1e-3],
    replicates=lambda delta: 3 if delta > 0.01 else 2,
    finest=2e-4,
    why_finest="Less noise needs a wider network still, and one draw there already trains for a quarter of a minute.",
)
CLAIMS = [
    *square_claims(MIXED, STUDY, "survey/Lemma 5.4", [misreported("flux_divergence")]),
    any_points_claim(MIXED, limit=0.03),
    bump_claim(
        MIXED,
        2 / 3,
        "observed",
        "where 1/2 is proven",
        finest=0.2 / 128,
        why_finest="The grid on which the checker measures the noise would not resolve a narrower bump.",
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
