"""Theorems 5.2 and 5.3 against the number n of independent random points.

The statistical terms of Theorem 5.3 fall as n^(-1/2), and delta^2 and gamma_a are coupled to fall so too. Each
training has the truth's loss as its target, which a minimiser meets. Without a target, a training that settles
above the minimum scatters the error so much that the order can be inconclusive.
"""

from dataclasses import replace

import numpy as np

from ratecheck.claims import BoundClaim, Trial, altered_problem
from ratecheck.claims.trained_studies import UNTRAINED, settings, trained_study
from ratecheck.claims.training import validated
from ratecheck.instances.diffusion_data import SQUARE, Rippled
from ratecheck.instances.domains import GAUSS, Sampler
from ratecheck.instances.loss_terms import sizes, total
from ratecheck.instances.validation import Validation
from ratecheck.papers.pinn.budgets import FIRST_POINTS, budget_rate
from ratecheck.papers.pinn.mixed_least_squares.loss import MIXED

LOSS_BOUND = 5
# By n. The ends of the range in which the order may be read get the most draws.
DRAWS, FURTHER_DRAWS = {64: 3, 128: 3, 256: 8, 512: 4, 1024: 4, 2048: 8}, 4
RATIO = "ratio of the loss on the given points to the truth's"


def measure(trial: Trial, n: int) -> dict[str, float]:
    data, sampler = Rippled(n**-0.25, MIXED.smoothness), Sampler("random", trial.rng)
    drawn = sampler.box(data.sides, [n // 2, 1]), sampler.faces(data.sides, [n // 8] * 2)
    fine = data.rules(GAUSS, fine=True)
    validation = Validation(trial.rng, *fine, *drawn)
    shared = settings(trial, [12], validation.points) | {"gamma_a": data.delta**2 / 10}
    problem = MIXED.problem(data, drawn, **shared)
    truths = total(MIXED.terms(problem, *(data.rival(rule.x) for rule in drawn)))
    solution = trial.solve(replace(problem, target=truths))
    MIXED.cross_check(validation, solution)
    inside, rim, *at_drawn = validation.split(solution)
    population = MIXED.terms(MIXED.problem(data, fine, **shared), inside, rim)
    own = total(MIXED.terms(problem, *at_drawn))
    empirical = [own] if solution.loss is None else [own, solution.loss]
    domain = fine[0]
    error = inside.coefficient.clip(problem.lower, problem.upper) / data.a(domain.x) - 1
    # A minimiser on few points may be far off between them. That is the theorem's small probability, and no stall.
    bound = np.inf if own <= truths else LOSS_BOUND
    return {
        "points": n,
        "weighted error": float(domain.weights @ (error**2 * data.weight(domain.x))),
        "statistical error": max(abs(total(population) - loss) for loss in empirical),
        RATIO: own / truths,
        **validated(sizes(population), bound),
    }


# These faults put the target out of reach, so they train to the minimum of their own loss instead.
SUMS = altered_problem(
    "sums for means",
    lambda p: {"weights": 1 + 0 * p.weights, "boundary_weights": 1 + 0 * p.boundary_weights, "target": 0},
)
HEAVY_PENALTY = altered_problem("gamma_a taken as 1", lambda _: {"gamma_a": 1, "target": 0})
STUDY = trained_study(
    "pinn.mixed.samples",
    measure,
    list(DRAWS),
    f"{SQUARE} on the unit square; n random points inside and n on the boundary; delta = n^(-1/4) in H^1.5; "
    f"gamma_a = delta^2/10; 12 neurons; the target is the truth's loss on the given points; "
    f"the loss is bounded by {LOSS_BOUND}, unless it beats the truth's on the given points",
    replicates=lambda n: DRAWS.get(n, FURTHER_DRAWS),
    scheme=MIXED.scheme,
)
CLAIMS = [
    budget_rate(
        id=f"{STUDY.name}.statistical_error",
        statement="At the trained networks, the empirical loss is within O(n^(-1/2)) of the population loss.",
        covers=["survey/Theorem 5.2"],
        role="as_printed",
        study=STUDY,
        x="points",
        variable="n",
        error="statistical error",
        order=1 / 2,
        mutants=[UNTRAINED, SUMS],
    ),
    budget_rate(
        id=f"{STUDY.name}.weighted_error",
        statement="On n random points, with delta ~ n^(-1/4), the weighted squared error is O(n^(-1/4)).",
        covers=["survey/Theorem 5.3"],
        role="as_printed",
        study=STUDY,
        x="points",
        variable="n",
        error="weighted error",
        order=1 / 4,
        mutants=[UNTRAINED, HEAVY_PENALTY],
    ),
    BoundClaim(
        id=f"{STUDY.name}.beats_truth",
        statement="On all n given points, the loss is at most the truth's, as that of a minimiser is.",
        covers=["survey/Theorem 5.3"],
        study=STUDY,
        quantity=RATIO,
        limit=1,
        demanding=True,
        mutants=[UNTRAINED, HEAVY_PENALTY, FIRST_POINTS],
    ),
]
