"""The certificate for (5.15), with a profile g that hides the lowest mode of the source at the final time.

With a positive g the loss can always vanish, whatever its weights. Here no source explains the data's lowest mode.
"""

from functools import partial

import numpy as np

from ratecheck.claims import Trial, altered_problem, edited
from ratecheck.claims.stationarity import Certificate
from ratecheck.claims.stationarity_faults import EQUAL_WEIGHTS, doubled
from ratecheck.claims.trained_studies import settings
from ratecheck.instances.domains import GAUSS, warped_rectangle
from ratecheck.instances.polynomials import Change, Polynomials
from ratecheck.instances.tug_of_war import TugOfWar, varied
from ratecheck.instances.validation import Validation
from ratecheck.papers.pinn.pinn_parabolic.loss import cross_check, ends, terms
from refschemes.neural import ParabolicProblem

COUNTS = [20, 20]  # with fewer points, a network can hide a jump between them or just before T
HIDDEN = [14, 14]  # narrower networks more often stop on a plateau
LATER = 1.5  # a final time


def pose(trial: Trial, final_time: float = 1) -> TugOfWar:
    cylinder = [(0, np.pi), (0, final_time)]
    hiding = final_time - 1 + final_time / np.expm1(final_time)  # the integral of (t - this) exp(t) over (0, T) is 0
    domain, side = warped_rectangle(cylinder, COUNTS), GAUSS.faces(cylinder, COUNTS, axes=1)
    space = GAUSS.box(cylinder[:1], [16])
    validation = Validation(trial.rng, domain, side, *ends(space, final_time))
    rate, first, second = varied(trial.rng, 2, -1, 0.2)
    problem = ParabolicProblem(
        **settings(trial, HIDDEN, validation.points)
        | domain.fields()
        | side.fields("boundary_")
        | space.fields("space_"),
        profile=rate * (domain.x[1] - hiding),
        profile_rate=np.full_like(domain.weights, rate),
        data_laplacian=first * np.sin(space.x[0]) + second * np.sin(2 * space.x[0]),
        final_time=final_time,
        gamma_d=0.8,
        gamma_b=0.3,
        gamma_i=0.08,
    )

    def changes(degree: int) -> list[Change]:
        u = Polynomials(validation.points, degree)
        axes = {"state_laplacian": (0, 0), "state_tt": (1, 1), "state_laplacian_t": (0, 0, 1)}
        state = u.with_gradient("state") | {name: u.derivative(*along) for name, along in axes.items()}
        return [Polynomials(validation.points[:, :1], degree).values("source"), state]

    return TugOfWar(
        problem,
        lambda p, answer: terms(p, *validation.split(answer)),
        changes,
        cross_check=partial(cross_check, validation),
    )


INSTANCE = "(0, pi), T = 1, g = 2 (t - 1 / (e - 1)), and Laplace z = 0.2 sin 2x - sin x"
FAULTS = [
    *doubled("gamma_d", "gamma_b", "gamma_i"),
    edited("the equation without its time derivative", {"r, r_t)": "r)"}),
    edited("the initial value in L2", {"first.value, first.gradient, laplacian(first, t))": "first.value)"}),
    edited("the boundary term in L2", {"rim.value, rim[t], rim[t, t])": "rim.value)"}),
    EQUAL_WEIGHTS,
]
CERTIFICATE = Certificate("pinn.parabolic", "pinn_parabolic", ["survey/(5.16)"])
UNIT_TIME = altered_problem("the final time taken as 1", lambda _: {"final_time": 1})
LATER_INSTANCE = f"(0, pi), T = {LATER}, a linear g that hides the lowest mode, and Laplace z = 0.2 sin 2x - sin x"
CLAIMS = [
    CERTIFICATE.claim(pose, INSTANCE, FAULTS),
    CERTIFICATE.variant("at_a_later_time", partial(pose, final_time=LATER), LATER_INSTANCE, UNIT_TIME),
]
