"""Theorem 5.9 against the number n of random points. It asks for n ~ epsilon^-4, and here delta ~ epsilon."""

from typing import Any

import numpy as np

from ratecheck.claims import BoundClaim, Trial
from ratecheck.claims.own_loss import OwnLoss
from ratecheck.claims.stationarity_faults import without_loss
from ratecheck.claims.trained_studies import UNTRAINED, trained_study
from ratecheck.claims.training import BOUND
from ratecheck.instances.loss_terms import Term
from ratecheck.papers.pinn.budgets import FIRST_POINTS, budget_rate
from ratecheck.papers.pinn.pinn_point_sources.loss import terms
from ratecheck.papers.pinn.pinn_point_sources.rates import COVERS, DOUBLED, measure

LOSS_BOUND = 10
RATIO = "ratio of the loss on the given points to delta^2"
FAULTS = [UNTRAINED, without_loss(DOUBLED), FIRST_POINTS]


def with_found_sources(problem: Any, inside: Any, rim: Any) -> list[Term]:
    return terms(problem, np.c_[inside.strengths, inside.locations], inside, rim)


def with_samples(trial: Trial, n: int) -> dict[str, float]:
    """From guesses, since random points give Prony's moments too few digits."""
    own = OwnLoss(trial, with_found_sources)
    values = measure(trial, 0.1 * n**-0.25, prony=False, kind="random", samples=n, solve=own.solve)
    return values | {RATIO: own.value / values["delta"] ** 2, "points": n, BOUND: LOSS_BOUND}


STUDY = trained_study(
    "pinn.point_sources.samples",
    with_samples,
    [128, 256, 512, 1024],
    "two separated sources in the disc; n random points inside and n on the boundary; delta = n^(-1/4)/10; "
    f"the loss is bounded by {LOSS_BOUND}",
    replicates=2,
    scheme="pinn_point_sources",
)
CLAIMS = [
    budget_rate(
        id=f"{STUDY.name}.total_error",
        statement="On n random points, with epsilon ~ delta ~ n^(-1/4), the total error for M = 2 is O(n^(-1/8)).",
        covers=COVERS,
        role="as_printed",
        study=STUDY,
        x="points",
        error="total error",
        variable="n",
        order=1 / 8,
        mutants=FAULTS,
    ),
    BoundClaim(
        id=f"{STUDY.name}.beats_truth",
        statement="On all n given points, the loss is at most delta^2, which is the truth's on average.",
        covers=COVERS,
        study=STUDY,
        quantity=RATIO,
        limit=1,
        demanding=True,
        mutants=FAULTS,
    ),
]
