"""The estimate (5.12), and Theorem 5.4 on its loss."""

from ratecheck.claims.trained_studies import misreported
from ratecheck.papers.pinn.coefficient_studies import any_points_claim, bump_claim, square_claims, square_study
from ratecheck.papers.pinn.pinn_diffusion.loss import PINN, WHOLE_GRADIENT

STUDY = square_study(
    PINN,
    [0.2, 0.1, 0.06, 0.036, 0.01, 2e-3, 2e-4],
    replicates=lambda delta: 2 if delta > 0.01 else 1,
    finest=2e-6,
    why_finest="At delta = 2e-7 these networks end at three times the truth's loss, so they are no minimisers.",
)
CLAIMS = [
    *square_claims(PINN, STUDY, "survey/Theorem 5.4", [misreported("state_laplacian"), WHOLE_GRADIENT]),
    any_points_claim(PINN, limit=0.13),
    bump_claim(
        PINN,
        1 / 2,
        "corrected",
        "the proven exponent under PC(0)",
        aim=1,
        finest=0.2 / 32,
        why_finest="With a bump half as wide, training stalls at twice the least loss, so the claim would not hold.",
    ),
]
