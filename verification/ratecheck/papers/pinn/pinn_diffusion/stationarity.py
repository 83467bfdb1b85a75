"""The certificate for (5.11), on data that fit neither the equation nor the boundary condition."""

from functools import partial

import numpy as np
from sympy import cos, pi, sin

from ratecheck.claims import Function, Trial, edited, x, y
from ratecheck.claims.stationarity import Certificate
from ratecheck.claims.stationarity_faults import EQUAL_WEIGHTS, doubled
from ratecheck.claims.trained_studies import scaled_field, settings
from ratecheck.instances.domains import GAUSS, warped_rectangle
from ratecheck.instances.polynomials import Change, Polynomials
from ratecheck.instances.tug_of_war import TugOfWar, varied
from ratecheck.instances.validation import Validation
from ratecheck.papers.pinn.coefficient_studies import SOURCE_LEFT_OUT, WRONG_PENALTIES
from ratecheck.papers.pinn.pinn_diffusion.loss import PINN, WHOLE_GRADIENT, terms_as_printed
from refschemes.neural import PinnDiffusionProblem

SIDES, COUNTS = [(0, 1)] * 2, [16, 16]
MODES = [Function(z, (x, y)) for z in (sin(pi * x) * sin(pi * y), x * (1 + y), cos(pi * y))]


def pose(trial: Trial, gamma_a: float = 0.008) -> TugOfWar:
    domain, boundary = warped_rectangle(SIDES, COUNTS), GAUSS.faces(SIDES, COUNTS)
    validation = Validation(trial.rng, domain, boundary)
    amplitudes, (f0, *slope) = varied(trial.rng, 0.3, 0.15, 0.05), varied(trial.rng, 6, 8, -3)
    problem = PinnDiffusionProblem(
        **settings(trial, [10, 10], validation.points) | domain.fields() | boundary.fields("boundary_"),
        boundary_normals=boundary.normals,
        source=f0 + domain.points @ slope,
        data=amplitudes @ [mode(domain.x) for mode in MODES],
        data_gradient=np.array([mode.gradient(domain.x) for mode in MODES]).T @ amplitudes,
        gamma_d=0.006,
        gamma_b=0.25,
        gamma_a=gamma_a,
        lower=0.1,
        upper=10,
        start=1,
    )

    def changes(degree: int) -> list[Change]:
        polynomials = Polynomials(validation.points, degree)
        return [polynomials.with_gradient("coefficient"), polynomials.with_laplacian("state")]

    return TugOfWar(
        problem,
        lambda p, answer: PINN.terms(p, *validation.split(answer)),
        changes,
        start={"coefficient": problem.start},
        cross_check=partial(PINN.cross_check, validation),
        misreadings={
            "with the whole gradient on the boundary": lambda p, answer: terms_as_printed(p, *validation.split(answer))
        },
    )


INSTANCE = "on the unit square, f = 6 + 8x - 3y and z = 0.3 sin(pi x) sin(pi y) + 0.15 x (1 + y) + 0.05 cos(pi y)"
FAULTS = [
    *doubled("gamma_d", "gamma_b", "gamma_a"),
    *WRONG_PENALTIES,
    SOURCE_LEFT_OUT,
    scaled_field("no boundary term", "gamma_b", 0),
    edited("the misfit in L2", {", u.gradient - p.data_gradient": ""}),
    edited("the boundary term in L2", {"rim.value, slope)": "rim.value)"}),
    WHOLE_GRADIENT,
    EQUAL_WEIGHTS,
]
CERTIFICATE = Certificate(PINN.name, PINN.scheme, ["survey/Theorem 5.4"])
IN_A_BOX = partial(pose, gamma_a=0.0005)
CLAIMS = [
    CERTIFICATE.claim(pose, INSTANCE, FAULTS),
    CERTIFICATE.box_claim(IN_A_BOX, INSTANCE),
]
