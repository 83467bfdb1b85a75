"""Point sources: Theorems 5.7 and 5.9."""

from collections.abc import Callable
from functools import partial
from itertools import combinations, permutations
from typing import Any

import numpy as np
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from sympy import cos, exp

from ratecheck.claims import Claim, Function, Trial, altered_solution, restated, x, y, z
from ratecheck.claims.inequalities import inequality, smaller_constant
from ratecheck.claims.trained_studies import UNTRAINED, any_points, scaled_field, settings, trained_rate, trained_study
from ratecheck.claims.training import validated
from ratecheck.instances.domains import GAUSS, Rule, Sampler
from ratecheck.instances.loss_terms import sizes
from ratecheck.instances.validation import Validation
from ratecheck.papers.pinn.pinn_point_sources.loss import potential, terms
from refschemes.fields import Array
from refschemes.neural import PointSourceProblem

COVERS = ["survey/Theorem 5.9"]
REGULAR = {d: Function(3 * exp(x) * cos(y) / 10, (x, y, z)[:d]) for d in (2, 3)}
SEPARATED = np.array([[1, 0.4, 0.2, 0.1], [1.5, -0.3, -0.35, -0.25]])  # rows (c, x)
# By dimension, the points per axis in the ball and on the sphere.
COUNTS = {2: ([8, 24], [64]), 3: ([6, 7, 14], [12, 24])}
FINE_COUNTS = {2: ([11, 35], [101]), 3: ([7, 9, 17], [15, 29])}
FINEST = {2: 1e-5, 3: 1e-4}  # delta, by dimension


def true_data(sources: Array, sphere: Rule) -> Array:
    """Columns f and g."""
    v, (w, dw) = REGULAR[sphere.points.shape[1]], potential(sources, sphere.points)
    return np.c_[w + v(sphere.x), np.sum((dw + v.gradient(sphere.x).T) * sphere.normals, axis=1)]


def ring(count: int, radius: float, turn: float = 0) -> Array:
    angles = 2 * np.pi * (np.arange(count) + turn) / count
    return np.c_[np.ones(count), 0.2 + radius * np.cos(angles), 0.1 + radius * np.sin(angles)]


def measure(
    trial: Trial,
    size: float,
    d: int = 2,
    merging: int = 0,
    prony: bool = True,
    kind: str = "gauss",
    samples: int | None = None,
    solve: Callable[[Any], Any] | None = None,
) -> dict[str, float]:
    """`size` is delta or, if so many sources are `merging`, the radius of their ring."""
    sampler, truth = Sampler(kind, trial.rng, samples), ring(merging, size) if merging else SEPARATED[:, : d + 1]
    (ball_counts, sphere_counts), (fine_ball_counts, fine_sphere_counts) = COUNTS[d], FINE_COUNTS[d]
    domain, sphere = sampler.ball(ball_counts), sampler.sphere(sphere_counts)
    fine, rim = GAUSS.ball(fine_ball_counts), GAUSS.sphere(fine_sphere_counts)

    def noise(on: Rule) -> Array:
        if merging:
            return true_data(ring(merging, size, turn=0.5), on) - true_data(truth, on)
        return np.c_[np.sin(2 * on.x[0] + on.x[1]), np.cos(on.x[0] - 2 * on.x[-1])]

    scale = 1 if merging else size / rim.norm(noise(rim))
    delta, validation = scale * rim.norm(noise(rim)), Validation(trial.rng, fine, rim)
    shared = settings(trial, [24 if d == 2 else 48], validation.points, target=(0.01 * delta) ** 2 if merging else 0)
    guesses = trial.rng.uniform(-0.4, 0.4, (4, len(truth), d))

    def pose(domain: Rule, sphere: Rule) -> PointSourceProblem:
        f, g = (true_data(truth, sphere) + scale * noise(sphere)).T
        return PointSourceProblem(
            **shared | domain.fields() | sphere.fields("boundary_"),
            boundary_normals=sphere.normals,
            boundary_values=f,
            boundary_fluxes=g,
            gamma_d=1,
            gamma_b=1,
            guesses=guesses,
            prony=prony,
        )

    solution = (solve or trial.solve)(pose(domain, sphere))
    validation.cross_check(solution, "state")
    (inside, edge), found = validation.split(solution), np.c_[solution.strengths, solution.locations]
    gaps = [np.array(order) - truth for order in permutations(found)]
    error = min(np.linalg.norm(gap[:, 1:], axis=1).max() + np.abs(gap[:, 0]).max() for gap in gaps)
    regular = REGULAR[d](fine.x)
    u, true_u = inside.state + potential(found, fine.points)[0], regular + potential(truth, fine.points)[0]
    trial.show("state", fine.x, true_u, u)
    return {
        "delta": delta,
        "error of the sources": error,
        "distance to the nearest found": cdist(truth[:, 1:], solution.locations).min(axis=1).max(),
        "total error": error + fine.norm(inside.state - regular) + float(fine.weights @ np.abs(u - true_u)),
        **validated(sizes(terms(pose(fine, rim), found, inside, edge)), 10 * shared["target"] or delta**2),
    }


FLUX_SIGN = scaled_field("the flux along the inward normal", "boundary_fluxes", -1)
DOUBLED = altered_solution("Phi normalised by twice the sphere", lambda _, found: {"strengths": 2 * found.strengths})


def separated(d: int, prony: bool, levels: list[float]) -> list[Claim]:
    name = f"pinn.point_sources.{d}d.{'prony' if prony else 'random'}_start"
    instance = f"sources (c, x) = {SEPARATED[:, : d + 1].tolist()} in the unit ball; "
    instance += "smooth noise of size delta in L2; the loss is bounded by the truth's"
    study = trained_study(
        name,
        partial(measure, d=d, prony=prony),
        levels,
        instance,
        2,
        short=4,
        scheme="pinn_point_sources",
        finest=FINEST[d],
        why_finest="With less noise, the accuracy of a network of this width nears delta, and its loss the bound.",
    )
    rate = partial(trained_rate, covers=COVERS, study=study, x="delta")
    return [
        rate(
            id=f"{name}.total_error",
            statement="The errors of two sources, of the regular part in L2 and of the state in L1 are O(delta^(1/2)).",
            role="as_printed",
            error="total error",
            order=1 / 2,
            mutants=[UNTRAINED, DOUBLED, FLUX_SIGN],
        ),
        rate(
            id=f"{name}.separated",
            statement="While the sources stay apart, their error has order exactly 1.",
            error="error of the sources",
            order=1,
            sharp=True,
            margin=0.2,
            mutants=[UNTRAINED, restated("order 1/2", order=0.5)],
        ),
    ]


def merging(count: int, radii: list[float]) -> Claim:
    name = f"pinn.point_sources.merging.m{count}"
    instance = (
        f"{count} unit sources on a shrinking ring in the disc; the data belong to the ring turned by half a step; "
        "training stops at the root loss delta/100, and the loss is bounded by ten times its target"
    )
    return trained_rate(
        id=name,
        statement=f"As {count} sources merge, and so leave Assumption 5.6, their locations' error has order 1/{count}.",
        covers=COVERS,
        study=trained_study(name, partial(measure, merging=count), radii, instance, 2, scheme="pinn_point_sources"),
        x="delta",
        error="distance to the nearest found",
        order=1 / count,
        sharp=True,
        margin=0.05,
        demanding=True,
        mutants=[
            UNTRAINED,
            restated(f"order 1/{count - 1}", order=1 / (count - 1)),
            restated(f"order 1/{count + 1}", order=1 / (count + 1)),
        ],
    )


def stability_ratio(
    trial: Trial, count: int, radius: float, turn: float, jitter: float, lipschitz: bool = False
) -> float:
    """In the unit disc with equal Dirichlet data, where the flux is a sum of Poisson kernels."""
    first, circle = ring(count, radius) - [0, 0.2, 0.1], GAUSS.sphere([256])
    second = (
        ring(count, radius, turn) - [0, 0.2, 0.1] + jitter * radius * trial.common_rng.uniform(-0.3, 0.3, first.shape)
    )
    c, places = np.r_[first[:, 0], -second[:, 0]], np.r_[first, second][:, 1:] @ [1, 1j]
    kernels = (1 - np.abs(places) ** 2) / np.abs((circle.points @ [1, 1j])[:, None] - places) ** 2 / (2 * np.pi)
    distance = np.abs(places[:count, None] - places[count:]).min(axis=1).max()
    rho = min((abs(a - b) for a, b in combinations(places[:count], 2)), default=1)
    left, beta = distance if lipschitz else distance**count * rho ** (count - 1), 1 + np.abs(places).max()
    return float(left / ((2 * np.pi) ** 0.5 * beta ** (2 * count - 1) * circle.norm(kernels @ c)))


CLAIMS = [
    inequality(
        id="pinn.point_sources.stability",
        statement="With equal Dirichlet data, |c| d^M rho^(M-1) is at most sqrt(perimeter) beta^(2M-1) times the L2 "
        "difference of the fluxes, where a source of strength c lies d away from all of the other set.",
        covers=["survey/Theorem 5.7"],
        role="reconstructed",
        instance="rings of M = 1, 2 or 3 sources in the unit disc, turned and disturbed",
        measure=stability_ratio,
        given={
            "count": st.integers(1, 3),
            "radius": st.floats(0.01, 0.5),
            "turn": st.floats(0.05, 0.5),
            "jitter": st.floats(0, 1),
        },
        examples=[{"count": count, "radius": 0.01, "turn": 0.5, "jitter": 0.0} for count in (1, 2, 3)],
        mutants=[
            smaller_constant(0.6),
            restated("exponent 1, whatever the separation", measure=partial(stability_ratio, lipschitz=True)),
        ],
    ),
    *separated(2, True, [0.03, 0.01, 3e-3, 1e-3, 1e-4]),
    *separated(2, False, [0.03, 0.01, 3e-3, 1e-3, 1e-4]),
    *separated(3, True, [0.05, 0.02, 8e-3, 3e-3, 1e-3]),
    *separated(3, False, [0.05, 0.02, 8e-3, 3e-3]),
    merging(2, [0.4, 0.2, 0.1, 0.05, 0.02]),
    merging(3, [0.4, 0.28, 0.2, 0.12, 0.06]),
    any_points(
        "pinn.point_sources",
        "pinn_point_sources",
        COVERS,
        partial(measure, size=0.01, prony=False),
        "error of the sources",
        0.11,
        "the separated sources in the disc; delta = 0.01",
    ),
]
