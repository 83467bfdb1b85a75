"""Theorem 4.2 under the worst noise, with a width that grows as Remark 4.1 asks.

A network of width W approximates a coefficient in W^(2,inf) to epsilon ~ W^-2, so epsilon ~ delta means W ~ 1/h.
The minimiser has a narrow bump at the state's critical point.
"""

from functools import partial

from ratecheck.claims import BoundClaim, Trial, restated
from ratecheck.claims.own_loss import OWN_LOSS, check_returned_loss
from ratecheck.claims.stationarity_faults import without_loss
from ratecheck.claims.trained_studies import UNTRAINED, trained_study
from ratecheck.claims.training import BOUND
from ratecheck.instances.diffusion_problems import SOLUTIONS, worst_noise
from ratecheck.papers.fem.tikhonov.rates import positivity
from ratecheck.papers.hybrid.hybrid_fem.rates import CONSTANT_GAMMA, LINEAR_GAMMA, RATIO, measure
from ratecheck.papers.pinn.budgets import NARROW, budget_rate

CELLS_PER_NEURON, SECOND_LAYER = 4, 6
LOSS_BOUND = 2e-3
FAULTS = [UNTRAINED, without_loss(CONSTANT_GAMMA), LINEAR_GAMMA]


def with_worst_noise(trial: Trial, n: int) -> dict[str, float]:
    width = n // CELLS_PER_NEURON
    values = measure(trial, n, dim=1, subdivisions=1, hidden=[width, SECOND_LAYER], noise=worst_noise)
    check_returned_loss(trial, values[OWN_LOSS])
    return values | {"width": width, BOUND: LOSS_BOUND}


STUDY = trained_study(
    "hybrid.dnn_fem.1d.worst_noise",
    with_worst_noise,
    [23, 32, 45, 64],
    f"{SOLUTIONS[1]}; the worst noise; h = 1/n, delta = 4 h^2, gamma = 0.01 delta^2; layers of n/{CELLS_PER_NEURON} "
    f"and {SECOND_LAYER} neurons; the loss is bounded by {LOSS_BOUND}",
    replicates=2,
    scheme="hybrid_fem",
    finest=129,
    why_finest="On 183 cells, half of the trainings end in a smooth local minimiser without the bump, "
    "at 2.5 times the loss. The claims would fail there, but the theorem says nothing of local minimisers.",
)
rate = partial(
    budget_rate,
    covers=["survey/Theorem 4.2"],
    study=STUDY,
    x="delta",
    error="coefficient error",
    premises=[positivity(0)],
)
CLAIMS = [
    BoundClaim(
        id=f"{STUDY.name}.finds_the_bump",
        statement="The loss is at most half the truth's. The minimiser has 0.39 of it, a network without its bump 0.9.",
        covers=["survey/Theorem 4.2"],
        study=STUDY,
        quantity=RATIO,
        limit=0.5,
        demanding=True,
        mutants=[UNTRAINED, NARROW, without_loss(LINEAR_GAMMA)],
    ),
    rate(
        id=f"{STUDY.name}.state_error",
        statement="With a width that keeps epsilon ~ delta, the L2 error of the state is O(delta).",
        covers=["survey/Lemma 4.3"],
        role="as_printed",
        error="state error",
        order=1,
        mutants=FAULTS,
    ),
    rate(
        id=f"{STUDY.name}.coefficient_error",
        statement="With a width that keeps epsilon ~ delta, the L2 error under the worst noise is O(delta^(1/4)).",
        role="as_printed",
        order=1 / 4,
        mutants=[*FAULTS, restated("order 1/2", order=1 / 2)],
    ),
    rate(
        id=f"{STUDY.name}.sharp_coefficient_error",
        statement="Its order is exactly 1/3, as for finite elements.",
        order=1 / 3,
        sharp=True,
        mutants=[*FAULTS, restated("the proven order 1/4", order=1 / 4)],
    ),
]
