"""The certificate, on trajectories that share their past and differ in their newest state."""

from typing import Any

import numpy as np

from ratecheck.claims import Trial, altered_problem, edited
from ratecheck.claims.stationarity import Certificate
from ratecheck.claims.trained_studies import settings
from ratecheck.instances import pendulum
from ratecheck.instances.domains import GAUSS
from ratecheck.instances.loss_terms import Term, square
from ratecheck.instances.multistep_problems import method
from ratecheck.instances.polynomials import Polynomials
from ratecheck.instances.tug_of_war import TugOfWar, varied
from refschemes.neural import FlowProblem

STEP = 0.4
KICKS = np.array([-1, -0.5, 3])  # of each start's three trajectories; their mean is not their median


def pose(trial: Trial) -> TugOfWar:
    alpha, beta = (np.array(part, dtype=float) for part in method("ab", 2)[:2])
    starts = GAUSS.box([(-1, 1)] * 2, [2, 2]).points * varied(trial.rng, 1.5, 1.5)
    windows = np.repeat(pendulum.flow(starts, np.linspace(0, 2 * STEP, 3))[:, ::-1], len(KICKS), axis=0)
    windows[:, 0] += np.outer(np.tile(KICKS, len(starts)), varied(trial.rng, 0.04, -0.03))
    points = windows[:, 1:].reshape(-1, 2)  # beta[0] is 0
    problem = FlowProblem(**settings(trial, [12], points), windows=windows, step=STEP, alpha=alpha, beta=beta)

    def terms(p: Any, answer: Any) -> list[Term]:
        residual = beta[1:] @ answer.dynamics.reshape(-1, 2, 2) - alpha @ windows / STEP
        return [square("residual", 1 / len(windows), residual)]

    return TugOfWar(problem, terms, lambda degree: [Polynomials(points, degree).columns("dynamics", 2)])


INSTANCE = "the pendulum from four starts, three times each, with other errors in the newest state; Adams-Bashforth 2"
RESIDUAL = "combination(problem.beta, f_theta, windows) - slopes"
FAULTS = [
    edited("the fourth power of the residual", {RESIDUAL: f"({RESIDUAL}) ** 2"}),
    altered_problem("the last trajectory left out", lambda problem: {"windows": problem.windows[:-1]}),
]
CERTIFICATE = Certificate("hybrid.flow", "flow_network", ["survey/Theorem 4.5"])
CLAIMS = [CERTIFICATE.claim(pose, INSTANCE, FAULTS)]
