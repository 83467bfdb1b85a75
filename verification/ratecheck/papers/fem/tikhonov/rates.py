"""Lemma 3.2 and Theorem 3.4, with the parameters of Remark 3.4."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from ratecheck.claims import BoundClaim, Claim, Premise, RateClaim, Study, Trial
from ratecheck.claims.claim import Role
from ratecheck.instances.diffusion_problems import (
    ON_THE_DISC,
    SOLUTIONS,
    NoiseKind,
    noise_of,
    tikhonov_problem,
    with_noise,
)
from ratecheck.instances.elements import Space
from ratecheck.instances.manufactured import DiffusionSolution
from ratecheck.instances.meshes import disc, uniform_mesh
from ratecheck.papers.fem import mutants as bugs
from ratecheck.papers.fem.optimality import compare_with_minimiser, gap_claim, solved
from ratecheck.papers.fem.tikhonov.optimality import COVERS
from refschemes.fields import Array

PARAMETERS = "h = 1/n, delta = 4 h^2, gamma = 0.01 delta^2, box [0.5, 5]"
TOO_MANY_NODES = "The next mesh has more nodes than the reference accepts, since its factors would take several GB."


def measure(
    trial: Trial, n: int, exact: DiffusionSolution, mesh: Callable[[int], Any], noise: NoiseKind = "white"
) -> dict[str, float]:
    space, delta = Space(mesh(n)), 4 / n**2
    clean = tikhonov_problem(space, exact, 0.01 * delta**2)
    objective = with_noise(clean, exact, delta, noise_of(noise, trial.rng))
    found, interpolant = objective.at(solved(trial, objective)), objective.at(exact.a(space.nodes))
    error, points = space.error(exact.a, found.a), space.quadrature_points
    weight = exact.weight(points)
    distance = 1 - np.hypot(*points) if mesh is disc else np.minimum(points, 1 - points).min(axis=0)
    trial.show("coefficient", space.nodes, interpolant.a, found.a)
    return {
        "delta": delta,
        "coefficient error": space.norm(error),
        "weighted error": space.integral((error / exact.a(points)) ** 2 * weight),
        "state error": space.norm(space.error(exact.u, found.u)),
        # A gradient below the truth's is bounded whatever its trend, so it counts as the truth's.
        "scaled gradient": objective.gamma**0.5 * max(space.seminorm(found.a), space.seminorm(interpolant.a)),
        "ratio of the objective to the interpolated truth's": found.value / interpolant.value,
        **positivity_constants(exact, points, distance),
        **compare_with_minimiser(trial, objective, found.a),
    }


def positivity_constants(exact: DiffusionSolution, points: Array, distance: Array) -> dict[str, float]:
    weight, inside = exact.weight(points), distance > 1e-12  # in 3D some quadrature points lie on faces
    return {f"c0 of PC({beta})": np.min(weight[inside] / distance[inside] ** beta) for beta in (0, 2, 4)}


def positivity(beta: int) -> Premise:
    return Premise(f"PC({beta}) holds with c0 = 1", lambda table: table[f"c0 of PC({beta})"].min() >= 1)


def error_claims(study: Study, beta: int, role: Role) -> list[Claim]:
    """The two bounds of Theorem 3.4."""
    rate = partial(RateClaim, study=study, x="delta", role=role, floor=0, covers=["survey/Theorem 3.4"])
    exponent = Fraction(1, 4 * (1 + beta))
    return [
        rate(
            id=f"{study.name}.coefficient_error",
            statement=f"Under PC({beta}) the L2 error of the coefficient is O(delta^({exponent})).",
            error="coefficient error",
            order=float(exponent),
            premises=[positivity(beta)],
            mutants=[bugs.ADJOINT_SIGN],
        ),
        rate(
            id=f"{study.name}.weighted_error",
            statement="The squared relative error, weighted by a |grad u|^2 + f u, integrates to O(delta^(1/2)).",
            error="weighted error",
            order=1 / 2,
            mutants=[bugs.ADJOINT_SIGN],
        ),
    ]


def theorem_claims(study: Study, beta: int) -> list[Claim]:
    return [
        *error_claims(study, beta, role="as_printed"),
        gap_claim(
            id=f"{study.name}.minimiser", covers=COVERS, study=study, mutants=[bugs.LINEAR_GAMMA, bugs.EARLY_STOP]
        ),
    ]


def lemma_claims(study: Study) -> list[Claim]:
    rate = partial(RateClaim, study=study, x="delta", role="as_printed", floor=0, covers=["survey/Lemma 3.2"])
    return [
        rate(
            id=f"{study.name}.state_error",
            statement="The L2 error of the minimiser's state is O(delta).",
            error="state error",
            order=1,
            margin=0.2,
            mutants=[bugs.LINEAR_GAMMA, bugs.EARLY_STOP],
        ),
        rate(
            id=f"{study.name}.gradient_bound",
            statement="gamma^(1/2) |grad a| is O(delta): the minimiser's gradient stays bounded in L2.",
            error="scaled gradient",
            order=1,
            margin=0.2,
            mutants=[bugs.EUCLIDEAN_MISFIT],
        ),
        BoundClaim(
            id=f"{study.name}.beats_interpolant",
            statement="The minimiser's objective is at most that of the interpolated true coefficient.",
            covers=["survey/Lemma 3.2"],
            role="as_printed",
            study=study,
            quantity="ratio of the objective to the interpolated truth's",
            limit=1,
            mutants=[bugs.LINEAR_GAMMA, bugs.EUCLIDEAN_MISFIT, bugs.EARLY_STOP],
        ),
    ]


def white(name: str, domain: str, exact: DiffusionSolution, mesh: Callable[[int], Any], **ladder: Any) -> Study:
    instance = f"{exact} on the unit {domain}; white noise; {PARAMETERS}"
    measured = partial(measure, exact=exact, mesh=mesh)
    return Study(f"fem.tikhonov.{name}", measured, instance=instance, scheme="tikhonov", **ladder)


LINE, PLANE, SOLID = (partial(uniform_mesh, dim) for dim in (1, 2, 3))
INTERVAL = white(
    "1d.white_noise", "interval", SOLUTIONS[1], LINE, levels=[2**k for k in range(4, 12)], short=5, replicates=6
)
# A draw on a fine mesh averages over many nodes by itself, and needs no replicates.
SQUARE = white(
    "2d.white_noise",
    "square",
    SOLUTIONS[2],
    PLANE,
    levels=[8, 12, 16, 24, 32, 48, 64, 128, 256],
    finest=512,
    why_finest=TOO_MANY_NODES,
    short=6,
    replicates=lambda n: 3 if n <= 32 else 1,
)
DISC = white(
    "2d.disc",
    "disc",
    ON_THE_DISC,
    disc,
    levels=[4, 8, 16, 32, 64],
    finest=256,
    why_finest=TOO_MANY_NODES,
    short=4,
    replicates=lambda n: 4 if n <= 16 else 1,
)
CUBE = white(
    "3d.white_noise",
    "cube",
    SOLUTIONS[3],
    SOLID,
    levels=[5, 7, 9, 12, 16],
    finest=32,
    why_finest=TOO_MANY_NODES,
    short=4,
    replicates=lambda n: 3 if n <= 12 else 1,
)
WORST = Study(
    "fem.tikhonov.1d.worst_noise",
    partial(measure, exact=SOLUTIONS[1], mesh=LINE, noise="worst"),
    levels=[32, 45, 64, 90, 128, 181, 256, 512, 1024, 2048],
    short=7,
    scheme="tikhonov",
    instance=f"{SOLUTIONS[1]} on the unit interval; the noise that the scheme amplifies most; {PARAMETERS}",
)

CLAIMS = [
    *theorem_claims(INTERVAL, beta=0),
    *lemma_claims(INTERVAL),
    *theorem_claims(SQUARE, beta=2),
    *lemma_claims(SQUARE),
    *theorem_claims(DISC, beta=0),
    *theorem_claims(CUBE, beta=4),  # this state's gradient vanishes to second order at the cube's corners
    gap_claim(id=f"{WORST.name}.minimiser", covers=COVERS, study=WORST, mutants=bugs.GROSS),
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
