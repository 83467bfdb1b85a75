"""Theorem 3.4 for any discretisation, with gamma and h coupled to delta as in Remark 3.4."""

from functools import partial

import numpy as np

from ratecheck.claims import Claim, Study, Trial
from ratecheck.instances.continuous import noisy_problem, root_mean_square
from ratecheck.instances.diffusion_problems import SOLUTIONS
from ratecheck.instances.manufactured import DiffusionSolution
from ratecheck.papers.fem.tikhonov.rates import error_claims, positivity_constants

UNIT = 1000  # of the state. It keeps the objective above the default tolerances of common optimisers.


def measure(trial: Trial, n: int, exact: DiffusionSolution) -> dict[str, float]:
    delta = 4 * UNIT / n**2
    problem = noisy_problem(exact, n, delta, 0.01 * delta**2, trial.rng)
    a, points = trial.solve(problem).coefficient, problem.validation_points.T
    truth, distance = exact.a(points), np.minimum(points, 1 - points).min(axis=0)
    return {
        "delta": delta,
        "h": 1 / n,
        "gamma": problem.gamma,
        "coefficient error": root_mean_square(a - truth),
        "weighted error": np.mean((a / truth - 1) ** 2 * exact.weight(points)) / UNIT**2,
        **positivity_constants(exact, points, distance),
    }


def claims_for(dim: int, beta: int, levels: list[int], replicates: int) -> list[Claim]:
    exact = DiffusionSolution(SOLUTIONS[dim].a.expression, UNIT * SOLUTIONS[dim].u.expression, dim)
    study = Study(
        f"fem.tikhonov_continuous.{dim}d.white_noise",
        partial(measure, exact=exact),
        levels,
        f"{exact}; white noise; h = 1/n, delta = {4 * UNIT} h^2, gamma = 0.01 delta^2, box [0.5, 5]",
        replicates,
        scheme="tikhonov_continuous",
        finest=1100 if dim == 1 else None,  # in 2D, no `--scale` gets near that
        why_finest="The checker scales the noise with a dense matrix, whose memory grows as n^2.",
    )
    return error_claims(study, beta, role="observed")


CLAIMS = [
    *claims_for(1, beta=0, levels=[12, 16, 24, 32, 48, 64, 96], replicates=4),
    *claims_for(2, beta=2, levels=[8, 12, 16, 24, 32], replicates=2),
]
