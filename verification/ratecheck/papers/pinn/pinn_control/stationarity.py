"""The certificate, on a disc that is cut along a circle.

On a plain domain the loss can always vanish, whatever its weights. Along a cut, u and p would need a kink to be 0,
so for smooth functions the boundary terms pull against the equations.
"""

from dataclasses import replace

from ratecheck.claims import Trial
from ratecheck.claims.stationarity import Certificate
from ratecheck.claims.stationarity_faults import EQUAL_WEIGHTS, doubled
from ratecheck.claims.trained_studies import scaled_field, settings
from ratecheck.instances.domains import GAUSS, Rule, joined, twisted_disc
from ratecheck.instances.polynomials import Polynomials
from ratecheck.instances.tug_of_war import TugOfWar, varied
from ratecheck.instances.validation import Validation
from ratecheck.papers.pinn.pinn_control.loss import terms
from refschemes.neural import ControlProblem

CUT = 0.4  # its radius


def pose(trial: Trial) -> TugOfWar:
    domain, outer, inner = twisted_disc(56, 4), GAUSS.sphere([28]), GAUSS.sphere([16])
    boundary = joined([outer, Rule(CUT * inner.points, CUT * inner.weights, inner.normals)])
    validation, (f0, f1, d0, d1) = Validation(trial.rng, domain, boundary), varied(trial.rng, 4, 2, -4, 2)
    problem = ControlProblem(
        **settings(trial, [20], validation.points) | domain.fields() | boundary.fields("boundary_"),
        source=f0 + f1 * domain.x[0],
        desired=d0 + d1 * domain.x[1],
        cost=0.2,
        gamma_i=0.6,
        gamma_u=40,
        gamma_p=12,
    )
    return TugOfWar(
        problem,
        lambda p, answer: terms(p, *validation.split(answer)),
        lambda degree: [Polynomials(validation.points, degree).with_laplacian(name) for name in ("state", "costate")],
        cross_check=lambda solution: validation.cross_check(solution, "state", "costate"),
        misreadings={
            "with lambda doubled": lambda p, answer: terms(replace(p, cost=2 * p.cost), *validation.split(answer)),
            "with lambda halved": lambda p, answer: terms(replace(p, cost=p.cost / 2), *validation.split(answer)),
        },
    )


INSTANCE = f"the unit disc, whose boundary includes a cut along r = {CUT}; f = 4 + 2x, u_d = 2y - 4, lambda = 1/5"
FAULTS = [*doubled("gamma_i", "gamma_u", "gamma_p"), scaled_field("lambda doubled", "cost", 2), EQUAL_WEIGHTS]
CERTIFICATE = Certificate("pinn.control", "pinn_control", ["survey/Theorem 5.11"])
CLAIMS = [CERTIFICATE.claim(pose, INSTANCE, FAULTS)]
