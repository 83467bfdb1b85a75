"""Theorem 5.9 against the number n of random points. It asks for n ~ epsilon^-4, and here delta ~ epsilon."""

from ratecheck.claims import Trial
from ratecheck.claims.trained_studies import trained_study
from ratecheck.claims.training import BOUND
from ratecheck.papers.pinn.budgets import budget_rate
from ratecheck.papers.pinn.pinn_point_sources.rates import COVERS, DOUBLED, measure

LOSS_BOUND = 10


def with_samples(trial: Trial, n: int) -> dict[str, float]:
    """From guesses, since random points give Prony's moments too few digits."""
    values = measure(trial, 0.1 * n**-0.25, prony=False, kind="random", samples=n)
    return values | {"points": n, BOUND: LOSS_BOUND}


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
        mutants=[DOUBLED],
    )
]
