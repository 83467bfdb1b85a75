"""Theorem 4.2 in three dimensions, with as many neurons as there are cells along an edge."""

from ratecheck.claims import Trial
from ratecheck.claims.trained_studies import scaled_field, trained_study
from ratecheck.claims.training import BOUND
from ratecheck.instances.diffusion_problems import SOLUTIONS
from ratecheck.papers.hybrid.hybrid_fem.rates import measure
from ratecheck.papers.pinn.budgets import budget_rate

LOSS_BOUND = 0.1


def on_the_cube(trial: Trial, n: int) -> dict[str, float]:
    return measure(trial, n, dim=3, subdivisions=0, hidden=[n]) | {BOUND: LOSS_BOUND}


STUDY = trained_study(
    "hybrid.dnn_fem.3d",
    on_the_cube,
    [6, 8, 10, 13],
    f"{SOLUTIONS[3]} on the unit cube; white noise; h = 1/n, delta = 4 h^2, gamma = 0.01 delta^2; n neurons; "
    f"the loss is bounded by {LOSS_BOUND}",
    replicates=2,
    scheme="hybrid_fem",
)
CLAIMS = [
    budget_rate(
        id=f"{STUDY.name}.weighted_error",
        statement="In 3D too, the weighted squared error is O(delta^(1/2)).",
        covers=["survey/Theorem 4.2"],
        role="as_printed",
        study=STUDY,
        x="delta",
        error="weighted error",
        order=1 / 2,
        mutants=[scaled_field("the load counted twice", "source", 2)],
    )
]
