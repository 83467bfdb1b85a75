"""The certificate for (5.25), on data whose Laplacian does not fit the source."""

import numpy as np

from ratecheck.claims import Trial
from ratecheck.claims.stationarity import Certificate
from ratecheck.claims.stationarity_faults import EQUAL_WEIGHTS, doubled
from ratecheck.claims.trained_studies import scaled_field, settings
from ratecheck.instances.domains import twisted_disc
from ratecheck.instances.polynomials import Polynomials
from ratecheck.instances.tug_of_war import TugOfWar, varied
from ratecheck.instances.validation import Validation
from ratecheck.papers.pinn.pinn_continuation.loss import terms
from refschemes.neural import ContinuationProblem

RADIUS = 0.9  # of the subdomain


def pose(trial: Trial) -> TugOfWar:
    domain, observed = twisted_disc(24, 9), twisted_disc(20, 9, RADIUS)
    validation, (height, tilt, f0, f1) = Validation(trial.rng, domain, observed), varied(trial.rng, 1, 0.5, 1, 2)
    problem = ContinuationProblem(
        **settings(trial, [16], validation.points) | domain.fields() | observed.fields("data_"),
        source=f0 + f1 * domain.x[1],
        data=height * np.sum(observed.x**2, axis=0) + tilt * observed.x[0],
        gamma=0.005,
    )
    return TugOfWar(
        problem,
        lambda p, answer: terms(p, *validation.split(answer)),
        lambda degree: [Polynomials(validation.points, degree).with_laplacian("state")],
        cross_check=lambda solution: validation.cross_check(solution, "state"),
    )


INSTANCE = f"on the unit disc, f = 1 + 2y; the data x^2 + y^2 + x/2 for r < {RADIUS}"
FAULTS = [*doubled("gamma"), scaled_field("the source left out", "source", 0), EQUAL_WEIGHTS]
CERTIFICATE = Certificate("pinn.continuation", "pinn_continuation", ["survey/Proposition 5.1"])
CLAIMS = [CERTIFICATE.claim(pose, INSTANCE, FAULTS)]
