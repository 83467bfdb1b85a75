"""The certificate for (5.15), with a profile g that hides the lowest mode of the source at the final time.

With a positive g the loss can always vanish, whatever its weights. Here no source explains the data's lowest mode.
"""

from functools import partial

import numpy as np

from ratecheck.claims import Trial, edited
from ratecheck.claims.stationarity import Certificate
from ratecheck.claims.stationarity_faults import EQUAL_WEIGHTS, doubled
from ratecheck.claims.trained_studies import settings
from ratecheck.instances.domains import GAUSS, warped_rectangle
from ratecheck.instances.polynomials import Change, Polynomials
from ratecheck.instances.tug_of_war import TugOfWar, varied
from ratecheck.instances.validation import Validation
from ratecheck.papers.pinn.pinn_parabolic.loss import cross_check, ends, terms
from refschemes.neural import ParabolicProblem

CYLINDER, COUNTS = [(0, np.pi), (0, 1)], [14, 10]
HIDING = 1 / (np.e - 1)  # the integral of (t - this) exp(t) over (0, 1) is 0


def pose(trial: Trial) -> TugOfWar:
    domain, side, space = (
        warped_rectangle(CYLINDER, COUNTS),
        GAUSS.faces(CYLINDER, COUNTS, axes=1),
        GAUSS.box(CYLINDER[:1], [16]),
    )
    validation, (rate, first, second) = (
        Validation(trial.rng, domain, side, *ends(space, 1)),
        varied(trial.rng, 2, -1, 0.2),
    )
    problem = ParabolicProblem(
        **settings(trial, [10, 10], validation.points)
        | domain.fields()
        | side.fields("boundary_")
        | space.fields("space_"),
        profile=rate * (domain.x[1] - HIDING),
        profile_rate=np.full_like(domain.weights, rate),
        data_laplacian=first * np.sin(space.x[0]) + second * np.sin(2 * space.x[0]),
        final_time=1,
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
CLAIMS = [CERTIFICATE.claim(pose, INSTANCE, FAULTS)]
