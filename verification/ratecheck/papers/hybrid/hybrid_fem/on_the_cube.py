"""Theorem 4.2 in three dimensions, with as many neurons as there are cells along an edge."""

from ratecheck.claims import BoundClaim, Trial
from ratecheck.claims.own_loss import OWN_LOSS, check_returned_loss
from ratecheck.claims.stationarity_faults import without_loss
from ratecheck.claims.trained_studies import UNTRAINED, scaled_field, trained_study
from ratecheck.claims.training import BOUND
from ratecheck.instances.diffusion_problems import SOLUTIONS
from ratecheck.papers.hybrid.hybrid_fem.rates import CONSTANT_GAMMA, LINEAR_GAMMA, RATIO, measure
from ratecheck.papers.pinn.budgets import budget_rate

LOSS_BOUND = 0.1
DOUBLE_LOAD = without_loss(scaled_field("the load counted twice", "source", 2))


def on_the_cube(trial: Trial, n: int) -> dict[str, float]:
    values = measure(trial, n, dim=3, subdivisions=0, hidden=[n])
    check_returned_loss(trial, values[OWN_LOSS])
    return values | {BOUND: LOSS_BOUND}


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
        mutants=[UNTRAINED, DOUBLE_LOAD, LINEAR_GAMMA, CONSTANT_GAMMA],
    ),
    BoundClaim(
        id=f"{STUDY.name}.beats_truth",
        statement="On fresh points the loss is at most the truth's.",
        covers=["survey/Lemma 4.3"],
        study=STUDY,
        quantity=RATIO,
        limit=1,
        demanding=True,
        mutants=[UNTRAINED, DOUBLE_LOAD, without_loss(LINEAR_GAMMA)],
    ),
]
