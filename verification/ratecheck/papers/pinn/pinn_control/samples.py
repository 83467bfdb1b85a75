"""Theorem 5.11 against the number n of independent random points.

Its printed sample sizes have unknown exponents. The offset Rademacher complexity, on which it rests, gives 1/n.
"""

from ratecheck.claims import Trial
from ratecheck.claims.trained_studies import trained_study
from ratecheck.claims.training import BOUND
from ratecheck.papers.pinn.budgets import budget_rate
from ratecheck.papers.pinn.pinn_control.rates import COVERS, DESIRED_SIGN, INSTANCE, measure

LOSS_BOUND = 1000


def with_samples(trial: Trial, n: int) -> dict[str, float]:
    """Training goes on until its own error is negligible beside 1/n."""
    values = measure(trial, target=1 / n**2, cost=1, kind="random", samples=n)
    return values | {"points": n, BOUND: LOSS_BOUND}


STUDY = trained_study(
    "pinn.control.samples",
    with_samples,
    [32, 64, 128, 256, 512],
    f"{INSTANCE}; lambda = 1; n random points inside and n on the boundary; training stops at the loss 1/n^2; "
    f"the loss on fresh points is bounded by {LOSS_BOUND}",
    replicates=3,
    scheme="pinn_control",
)
CLAIMS = [
    budget_rate(
        id=f"{STUDY.name}.squared_error",
        statement="Over draws of n random points, the squared errors of state, costate and control are O(1/n).",
        covers=COVERS,
        role="reconstructed",
        study=STUDY,
        x="points",
        error="squared error",
        variable="n",
        order=1,
        mutants=[DESIRED_SIGN],
    )
]
