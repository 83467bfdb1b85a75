"""The certificate for (5.20), on Cauchy data that no point source explains."""

import numpy as np

from ratecheck.claims import Trial
from ratecheck.claims.stationarity import Certificate
from ratecheck.claims.stationarity_faults import EQUAL_WEIGHTS, doubled
from ratecheck.claims.trained_studies import settings
from ratecheck.instances.domains import GAUSS, twisted_disc
from ratecheck.instances.polynomials import Change, Polynomials
from ratecheck.instances.tug_of_war import TugOfWar, varied
from ratecheck.instances.validation import Validation
from ratecheck.papers.pinn.pinn_point_sources.loss import potential, terms
from refschemes.neural import PointSourceProblem


def pose(trial: Trial) -> TugOfWar:
    domain, circle = twisted_disc(24, 9), GAUSS.sphere([40])
    validation, source = Validation(trial.rng, domain, circle), varied(trial.rng, 6, 0.2, -0.1)
    (w, dw), (x, y), (c1, c2) = potential(source[None], circle.points), circle.x, varied(trial.rng, 0.3, 0.4)
    problem = PointSourceProblem(
        **settings(trial, [16], validation.points) | domain.fields() | circle.fields("boundary_"),
        boundary_normals=circle.normals,
        boundary_values=w + c1 * (x**2 - y**2) + x / 2,
        boundary_fluxes=np.sum(dw * circle.normals, axis=1) + c2 * 2 * x * y + x / 2,
        gamma_d=20,
        gamma_b=5,
        guesses=trial.rng.uniform(-0.2, 0.2, (2, 1, 2)),
        prony=0,
    )

    def changes(degree: int) -> list[Change]:
        state = Polynomials(validation.points, degree).with_laplacian("state")
        return [state, {"strengths": np.ones((1, 1))}, {"locations": np.eye(2)[None]}]

    return TugOfWar(
        problem,
        lambda p, answer: terms(p, np.c_[answer.strengths, answer.locations], *validation.split(answer)),
        changes,
        start={"strengths": source[:1], "locations": problem.guesses[0]},
        cross_check=lambda solution: validation.cross_check(solution, "state"),
    )


INSTANCE = "one source in the unit disc; its values and its fluxes carry different errors in the second mode"
FAULTS = [*doubled("gamma_d", "gamma_b"), EQUAL_WEIGHTS]
CERTIFICATE = Certificate("pinn.point_sources", "pinn_point_sources", ["survey/Theorem 5.9"])
CLAIMS = [CERTIFICATE.claim(pose, INSTANCE, FAULTS)]
