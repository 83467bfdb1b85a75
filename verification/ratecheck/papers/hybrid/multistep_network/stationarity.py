"""The certificate for (4.16), on a coarse periodic orbit, where the start-up contradicts the method's own equations."""

from functools import partial
from typing import Any

import numpy as np

from ratecheck.claims import Trial, altered_problem, edited
from ratecheck.claims.stationarity import Certificate
from ratecheck.claims.trained_studies import fields_of, settings
from ratecheck.instances.loss_terms import Term, square
from ratecheck.instances.multistep_problems import linear_system, posed
from ratecheck.instances.polynomials import Polynomials
from ratecheck.instances.tug_of_war import TugOfWar, varied
from refschemes.neural import TrajectoryProblem

VISITS = [0, 1, 2, 3, 4, 0, 1, 2, 3, 4, 0, 1]  # the five points, in the order of the states


def pose(trial: Trial, family: str = "ab") -> TugOfWar:
    angles, radii = varied(trial.rng, 0.3, 1.3, 2.4, 3.6, 5), varied(trial.rng, 1, 0.8, 1, 0.7, 0.9)
    points = radii[:, None] * np.c_[np.cos(angles), np.sin(angles)]
    given = posed(points[VISITS], 0.5, family, 3)
    problem = TrajectoryProblem(**fields_of(given), **settings(trial, [12], points))
    (A, B), starts = linear_system(given), len(given.alpha) - 1 - given.explicit

    def terms(p: Any, answer: Any) -> list[Term]:
        residual = A @ answer.dynamics[VISITS[: A.shape[1]]] - B @ p.states
        weight = 1 / (len(VISITS) - 1)
        return [square("start-up", weight, residual[:starts]), square("method's residual", weight, residual[starts:])]

    return TugOfWar(problem, terms, lambda degree: [Polynomials(points, degree).columns("dynamics", 2)])


INSTANCE = "12 states on an orbit through five points"
SHORT_START_UP = edited("M - 1 starting values for any method", {"M - problem.explicit": "M - 1"})
FAULTS = [
    edited("no start-up", {"if starts:": "if False:"}),
    edited("the start-up weighed twice", {"Square(1 / N, f_theta(": "Square(2 / N, f_theta("}),
    altered_problem("start-up one order too low", lambda problem: {"order": problem.order - 1}),
]
CERTIFICATE = Certificate("hybrid.multistep", "multistep_network", ["survey/Theorem 4.4"])
CLAIMS = [
    CERTIFICATE.claim(pose, f"{INSTANCE}; Adams-Bashforth 3", FAULTS),
    CERTIFICATE.variant("implicit", partial(pose, family="bdf"), f"{INSTANCE}; BDF 3", SHORT_START_UP),
]
