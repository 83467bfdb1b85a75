"""Lemma 3.2 and Theorem 3.4, with the parameters of Remark 3.4, over three decades of noise."""

from fractions import Fraction
from functools import partial

import numpy as np

from ratecheck.claims import BoundClaim, Claim, Premise, RateClaim, Study, Trial
from ratecheck.claims.fem import tikhonov_mutants as bugs
from ratecheck.claims.fem.tikhonov_optimality import compare_with_minimiser, gap_claim, solved
from ratecheck.instances.elements import Space
from ratecheck.instances.meshes import uniform_mesh
from ratecheck.instances.tikhonov_objective import Evaluation
from ratecheck.instances.tikhonov_problems import SOLUTIONS, noisy_problem, white_noise, worst_noise

PARAMETERS = "h = 1/n, delta = 4 h^2, gamma = 0.01 delta^2, box [0.5, 5]"
FINEST_CERTIFIED = {1: 1024, 2: 48}  # beyond, the checker's plain solves lose digits (1D) or take too long (2D)


def measure(trial: Trial, n: int, dim: int, worst: bool = False) -> dict[str, float]:
    space, exact, delta = Space(uniform_mesh(dim, n)), SOLUTIONS[dim], 4 / n**2
    problem = noisy_problem(space, delta, 0.01 * delta**2, worst_noise if worst else white_noise(trial.rng))
    found = solved(trial, space, problem)
    interpolant = Evaluation(space, problem, exact.a(space.mesh.p))
    error, points = space.error(exact.a, found.a), space.quadrature_points
    weight, distance = exact.weight(points), np.minimum(points, 1 - points).min(axis=0)
    optimality = compare_with_minimiser(trial, found) if n <= FINEST_CERTIFIED[dim] else {}
    return optimality | {
        "delta": delta,
        "coefficient error": space.norm(error),
        "weighted error": space.integral((error / exact.a(points)) ** 2 * weight),
        "state error": space.norm(space.error(exact.u, found.u)),
        "scaled gradient": problem.gamma**0.5 * space.seminorm(found.a),
        "objective over the interpolant's": found.value / interpolant.value,
        "c0 of PC(0)": weight.min(),
        "c0 of PC(2)": (weight / distance**2).min(),
    }


def positivity(beta: int) -> Premise:
    return Premise(f"PC({beta}) holds with c0 = 1", lambda table: table[f"c0 of PC({beta})"].min() >= 1)


def white_noise_claims(study: Study, beta: int) -> list[Claim]:
    rate = partial(RateClaim, study=study, x="delta", role="as_printed", floor=0)
    exponent = Fraction(1, 4 * (1 + beta))
    return [
        rate(
            id=f"{study.name}.coefficient_error",
            statement=f"Under PC({beta}) the L2 error of the coefficient is O(delta^({exponent})).",
            covers=["survey/Theorem 3.4"],
            error="coefficient error",
            order=float(exponent),
            premises=[positivity(beta)],
            mutants=[bugs.ADJOINT_SIGN],
        ),
        rate(
            id=f"{study.name}.weighted_error",
            statement="The squared relative error, weighted by a |grad u|^2 + f u, integrates to O(delta^(1/2)).",
            covers=["survey/Theorem 3.4"],
            error="weighted error",
            order=1 / 2,
            mutants=[bugs.ADJOINT_SIGN],
        ),
        rate(
            id=f"{study.name}.state_error",
            statement="The L2 error of the minimiser's state is O(delta).",
            covers=["survey/Lemma 3.2"],
            error="state error",
            order=1,
            margin=0.2,
            mutants=[bugs.LINEAR_GAMMA, bugs.EARLY_STOP],
        ),
        rate(
            id=f"{study.name}.gradient_bound",
            statement="gamma^(1/2) |grad a| is O(delta): the minimiser's gradient stays bounded in L2.",
            covers=["survey/Lemma 3.2"],
            error="scaled gradient",
            order=1,
            margin=0.2,
            mutants=[bugs.EUCLIDEAN_MISFIT],
        ),
        gap_claim(id=f"{study.name}.minimiser", study=study, mutants=[bugs.LINEAR_GAMMA, bugs.EARLY_STOP]),
        BoundClaim(
            id=f"{study.name}.beats_interpolant",
            statement="The minimiser's objective is at most that of the interpolated true coefficient.",
            covers=["survey/Lemma 3.2"],
            role="as_printed",
            study=study,
            quantity="objective over the interpolant's",
            limit=1,
            mutants=[bugs.LINEAR_GAMMA, bugs.EUCLIDEAN_MISFIT, bugs.EARLY_STOP],
        ),
    ]


INTERVAL = Study(
    "fem.tikhonov.1d.white_noise",
    partial(measure, dim=1),
    levels=[16, 32, 64, 128, 256, 512, 1024, 2048],
    short=5,
    replicates=6,
    scheme="tikhonov",
    instance=f"{SOLUTIONS[1]} on the unit interval; white noise; {PARAMETERS}",
)
SQUARE = Study(
    "fem.tikhonov.2d.white_noise",
    partial(measure, dim=2),
    levels=[8, 12, 16, 24, 32, 48, 64, 128, 256],
    short=6,
    replicates=lambda n: 3 if n <= 32 else 1,  # a draw on a fine mesh averages over many nodes by itself
    scheme="tikhonov",
    instance=f"{SOLUTIONS[2]} on the unit square; white noise; {PARAMETERS}",
)
WORST = Study(
    "fem.tikhonov.1d.worst_noise",
    partial(measure, dim=1, worst=True),
    levels=[32, 45, 64, 90, 128, 181, 256, 512, 1024, 2048],
    short=7,
    scheme="tikhonov",
    instance=f"{SOLUTIONS[1]} on the unit interval; the noise that the scheme amplifies most; {PARAMETERS}",
)

CLAIMS = [
    *white_noise_claims(INTERVAL, beta=0),
    *white_noise_claims(SQUARE, beta=2),
    gap_claim(id=f"{WORST.name}.minimiser", study=WORST, mutants=bugs.GROSS),
    RateClaim(
        id=f"{WORST.name}.sharp_coefficient_error",
        statement="Under the worst noise the coefficient error has order exactly 1/3, where 1/4 is proven: "
        "a bump of width r at the state's critical point moves the coefficient by r and the state by r^3.",
        covers=["survey/Theorem 3.4"],
        study=WORST,
        x="delta",
        error="coefficient error",
        order=1 / 3,
        sharp=True,
        margin=0.04,
        floor=0,
        mutants=[bugs.LINEAR_GAMMA, bugs.ADJOINT_SIGN, bugs.ADJOINT_WITHOUT_MASS, bugs.EARLY_STOP],
    ),
]
