"""Theorem 5.4 against the width. On the square, Lemma 4.1 gives a network of size W the accuracy W^(-1/2)."""

from ratecheck.claims import BoundClaim, Trial
from ratecheck.claims.trained_studies import UNTRAINED, trained_study
from ratecheck.claims.training import BOUND, LOSS
from ratecheck.instances.diffusion_data import SQUARE, Rippled
from ratecheck.papers.pinn.budgets import NARROW, budget_rate
from ratecheck.papers.pinn.coefficient_studies import measure
from ratecheck.papers.pinn.pinn_diffusion.loss import PINN

LOSS_BOUND = 10


def with_width(trial: Trial, width: int) -> dict[str, float]:
    delta = 0.05 / width**0.5
    values = measure(trial, PINN, Rippled(delta, PINN.smoothness), delta**2 / 10, [width])
    return values | {"width": width, BOUND: LOSS_BOUND}


STUDY = trained_study(
    "pinn.diffusion.width",
    with_width,
    [12, 18, 27, 40],
    f"{SQUARE} on the unit square; one hidden layer of W neurons; delta = W^(-1/2)/20 in H^1; "
    f"gamma_a = delta^2/10; the loss is bounded by {LOSS_BOUND}",
    replicates=2,
    scheme=PINN.scheme,
)
CLAIMS = [
    budget_rate(
        id=f"{STUDY.name}.loss_order",
        statement="With epsilon ~ delta ~ W^(-1/2) and gamma_a ~ delta^2, the loss is O(1/W) in the width W.",
        covers=["survey/Theorem 5.4"],
        role="corrected",
        study=STUDY,
        x="width",
        error=LOSS,
        variable="n",
        order=1,
        mutants=[UNTRAINED, NARROW],
    ),
    BoundClaim(
        id=f"{STUDY.name}.beats_truth",
        statement="With the width W ~ delta^-2 that keeps epsilon ~ delta, the loss is at most the truth's, "
        "which is O(delta^2 + gamma_a).",
        covers=["survey/Theorem 5.4"],
        role="corrected",
        study=STUDY,
        quantity="ratio of the loss to the truth's",
        limit=1,
        demanding=True,
        mutants=[UNTRAINED, NARROW],
    ),
]
