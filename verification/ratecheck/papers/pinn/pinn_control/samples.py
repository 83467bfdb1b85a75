"""Theorem 5.11 against the number n of independent random points.

Its printed sample sizes have unknown exponents. The offset Rademacher complexity, on which it rests, gives 1/n.
"""

from ratecheck.claims import BoundClaim, Trial
from ratecheck.claims.own_loss import OwnLoss
from ratecheck.claims.stationarity_faults import without_loss
from ratecheck.claims.trained_studies import UNTRAINED, trained_study
from ratecheck.claims.training import BOUND
from ratecheck.papers.pinn.budgets import FIRST_POINTS, budget_rate
from ratecheck.papers.pinn.pinn_control.loss import terms
from ratecheck.papers.pinn.pinn_control.rates import COVERS, DESIRED_SIGN, INSTANCE, measure

LOSS_BOUND = 1000
RATIO = "ratio of the loss on the given points to its target"


def with_samples(trial: Trial, n: int) -> dict[str, float]:
    """Training goes on until its own error is negligible beside 1/n."""
    own, target = OwnLoss(trial, terms), 1 / n**2
    values = measure(trial, target, cost=1, kind="random", samples=n, solve=own.solve)
    return values | {"points": n, RATIO: own.value / target, BOUND: LOSS_BOUND}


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
        mutants=[UNTRAINED, without_loss(DESIRED_SIGN), FIRST_POINTS],
    ),
    BoundClaim(
        id=f"{STUDY.name}.reaches_the_target",
        statement="On all n given points, the loss is at most twice the target at which training stops.",
        covers=COVERS,
        study=STUDY,
        quantity=RATIO,
        limit=2,
        demanding=True,
        mutants=[UNTRAINED, without_loss(FIRST_POINTS)],
    ),
]
