"""How Theorem 3.4 depends on beta: u = (4 x (1 - x))^k satisfies PC(2k - 2) and no better.

A bump of width r and height r^(1/2) at the boundary costs a fixed penalty. It moves the coefficient by r and the
state by r^(k+1), so the worst noise leaves an error of order 1/(k+1) = 2/(beta + 4).
The slopes near it only as fast as r falls, which for beta = 6 is delta^(1/5). That is why the ladder is so long.
"""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial

from ratecheck.claims import Claim, RateClaim, Study, Trial, restated
from ratecheck.instances.diffusion_problems import tikhonov_problem, with_noise, worst_noise
from ratecheck.instances.elements import Space
from ratecheck.instances.manufactured import DiffusionSolution, x
from ratecheck.instances.meshes import uniform_mesh
from ratecheck.papers.fem import mutants as bugs
from ratecheck.papers.fem.optimality import solved
from ratecheck.papers.fem.tikhonov.rates import WORST, positivity

MARGIN = 0.03  # less than the gap between the orders for neighbouring betas, of which 1/5 - 1/6 is the least


def measure(trial: Trial, n: int, exact: DiffusionSolution, beta: int) -> dict[str, float]:
    space, delta = Space(uniform_mesh(1, n)), 4 / n**2
    objective = with_noise(tikhonov_problem(space, exact, delta**2), exact, delta, worst_noise)
    points = space.quadrature_points
    distance = 1 / 2 - abs(points[0] - 1 / 2)
    return {
        "delta": delta,
        "coefficient error": space.norm(space.error(exact.a, solved(trial, objective))),
        f"c0 of PC({beta})": (exact.weight(points) / distance**beta).min(),
    }


rate = partial(RateClaim, covers=["survey/Theorem 3.4"], x="delta", error="coefficient error", floor=0, demanding=True)


def bound(study: Study, beta: int) -> Claim:
    proven = Fraction(1, 4 * (1 + beta))
    false_bounds = [restated("the exponent for beta = 0", order=1 / 4, margin=MARGIN)] if beta >= 6 else []
    return rate(
        id=f"{study.name}.coefficient_error",
        statement=f"Under PC({beta}) and the worst noise, the L2 error of the coefficient is O(delta^({proven})).",
        role="as_printed",
        study=study,
        premises=[positivity(beta)],
        order=float(proven),
        mutants=[bugs.ADJOINT_SIGN, *false_bounds],
    )


def claims(beta: int) -> Iterator[Claim]:
    exact = DiffusionSolution(3 / 2 + x**2 * (3 - 2 * x) / 4, (4 * x * (1 - x)) ** (beta // 2 + 1), dim=1)
    study = Study(
        f"fem.tikhonov.1d.flat_state.beta{beta}",
        partial(measure, exact=exact, beta=beta),
        [2**k for k in range(7, 14)],
        f"{exact} on the unit interval; the worst noise; h = 1/n, delta = 4 h^2, gamma = delta^2",
        scheme="tikhonov",
    )
    attained = Fraction(2, beta + 4)
    as_for_beta_0 = [restated("the order attained for beta = 0", order=1 / 3)] if beta > 2 else []
    yield bound(study, beta)
    yield rate(
        id=f"{study.name}.sharp_coefficient_error",
        statement=f"Under the worst noise its order is exactly 2/(beta + 4) = {attained}.",
        study=study,
        premises=[positivity(beta)],
        order=float(attained),
        sharp=True,
        margin=MARGIN,
        mutants=[
            bugs.LINEAR_GAMMA,
            bugs.ADJOINT_SIGN,
            bugs.ADJOINT_WITHOUT_MASS,
            bugs.EARLY_STOP,
            *as_for_beta_0,
            restated("the order for the next smaller beta", order=2 / (beta + 2)),
            restated("the order for the next larger beta", order=2 / (beta + 6)),
        ],
    )


CLAIMS = [
    bound(WORST, beta=0),  # there the worst place is the state's critical point, which gives the order 1/3
    *(claim for beta in (2, 4, 6) for claim in claims(beta)),
]
