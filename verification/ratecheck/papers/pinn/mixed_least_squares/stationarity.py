"""The certificate for (5.3), on a gradient, a source and a boundary flux that do not fit together.

The instance is radial. The loss does not control the flux along the boundary, so a conflict in that would lead to
ever thinner layers.
"""

from functools import partial

import numpy as np

from ratecheck.claims import Trial
from ratecheck.claims.stationarity import Certificate
from ratecheck.claims.stationarity_faults import EQUAL_WEIGHTS, doubled
from ratecheck.claims.trained_studies import settings
from ratecheck.instances.domains import GAUSS, twisted_disc
from ratecheck.instances.polynomials import Change, Polynomials
from ratecheck.instances.tug_of_war import TugOfWar, varied
from ratecheck.instances.validation import Validation
from ratecheck.papers.pinn.coefficient_studies import SOURCE_LEFT_OUT, WRONG_PENALTIES
from ratecheck.papers.pinn.mixed_least_squares.loss import MIXED
from refschemes.neural import MixedProblem


def pose(trial: Trial, gamma_a: float = 0.003, rim: float = 1.6) -> TugOfWar:
    """The source belongs to a = 0.3 + 3 r^2, and the boundary flux to the value `rim`."""
    domain, boundary = twisted_disc(56, 5), GAUSS.sphere([32])
    validation = Validation(trial.rng, domain, boundary)
    slope, a0, a1, rim = varied(trial.rng, 0.5, 0.3, 3, rim)
    r2 = np.sum(domain.x**2, axis=0)
    problem = MixedProblem(
        **settings(trial, [16], validation.points) | domain.fields() | boundary.fields("boundary_"),
        source=slope * (4 * a0 * (1 - r2) + a1 * r2 * (8 - 6 * r2)),
        data_gradient=-slope * (2 - r2[:, None]) * domain.points,
        boundary_flux=-rim * slope * boundary.points,
        gamma_sigma=0.1,
        gamma_b=0.15,
        gamma_a=gamma_a,
        lower=0.1,
        upper=10,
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


INSTANCE = "on the unit disc, z = r^4/8 - r^2/2; the source belongs to a = 0.3 + 3 r^2"
FAULTS = [*doubled("gamma_sigma", "gamma_b", "gamma_a"), *WRONG_PENALTIES, SOURCE_LEFT_OUT, EQUAL_WEIGHTS]
IN_A_BOX = partial(pose, gamma_a=0.002, rim=3.3)
CERTIFICATE = Certificate(MIXED.name, MIXED.scheme, ["survey/Lemma 5.4"])
CLAIMS = [
    CERTIFICATE.claim(pose, f"{INSTANCE}, and the boundary flux to a = 1.6", FAULTS),
    # While the flux is still near 0, it drags the coefficient down, and below the box that has no gradient.
    CERTIFICATE.box_claim(IN_A_BOX, INSTANCE, room=2),
]
