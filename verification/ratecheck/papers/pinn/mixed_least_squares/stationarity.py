"""The certificate for (5.3), on a gradient, a source and a boundary flux that do not fit together.

The instance is radial. The loss does not control the flux along the boundary, so a conflict in that would lead to
ever thinner layers.
"""

from functools import partial

import numpy as np

from ratecheck.claims import Trial
from ratecheck.claims.stationarity import EQUAL_WEIGHTS, Certificate, doubled
from ratecheck.claims.trained_studies import settings
from ratecheck.instances.domains import GAUSS, twisted_disc
from ratecheck.instances.polynomials import Change, Polynomials
from ratecheck.instances.tug_of_war import TugOfWar, varied
from ratecheck.instances.validation import Validation
from ratecheck.papers.pinn.coefficient_studies import SOURCE_LEFT_OUT, WRONG_PENALTIES
from ratecheck.papers.pinn.mixed_least_squares.loss import MIXED
from refschemes.neural import MixedProblem


def pose(trial: Trial, lower: float = 0.1, upper: float = 10, gamma_a: float = 0.003, rim: float = 1) -> TugOfWar:
    """The source belongs to a = 3.5 r^2 - 0.2, and the boundary flux to the value `rim`."""
    domain, boundary = twisted_disc(32, 9), GAUSS.sphere([32])
    validation = Validation(trial.rng, domain, boundary)
    slope, a0, a1, rim = varied(trial.rng, 0.5, -0.2, 3.5, rim)
    problem = MixedProblem(
        **settings(trial, [16], validation.points) | domain.fields() | boundary.fields("boundary_"),
        source=slope * (2 * a0 + 4 * a1 * np.sum(domain.x**2, axis=0)),
        data_gradient=-slope * domain.points,
        boundary_flux=-rim * slope * boundary.points,
        gamma_sigma=0.1,
        gamma_b=0.15,
        gamma_a=gamma_a,
        lower=lower,
        upper=upper,
        start=1.5,
    )

    def changes(degree: int) -> list[Change]:
        polynomials = Polynomials(validation.points, degree)
        divergence = np.hstack([polynomials.derivative(0), polynomials.derivative(1)])
        flux = polynomials.columns("flux", 2) | {"flux_divergence": divergence}
        return [polynomials.with_gradient("coefficient"), flux]

    return TugOfWar(
        problem,
        lambda p, answer: MIXED.terms(p, *validation.split(answer)),
        changes,
        start={"coefficient": problem.start},
        cross_check=partial(MIXED.cross_check, validation),
    )


INSTANCE = "on the unit disc, z = -r^2/4; the source belongs to a = 3.5 r^2 - 0.2"
FAULTS = [*doubled("gamma_sigma", "gamma_b", "gamma_a"), *WRONG_PENALTIES, SOURCE_LEFT_OUT, EQUAL_WEIGHTS]
IN_A_BOX = partial(pose, lower=0.9, upper=2.2, gamma_a=0.002, rim=3.3)
CERTIFICATE = Certificate(MIXED.name, MIXED.scheme, ["survey/Lemma 5.4"])
CLAIMS = [
    CERTIFICATE.claim(pose, f"{INSTANCE}, and the boundary flux to a = 1", FAULTS),
    CERTIFICATE.box_claim(IN_A_BOX, f"{INSTANCE}; the box [0.9, 2.2]"),
]
