"""Theorem 5.7 in the unit ball, where the two states differ in their Dirichlet data too."""

from collections.abc import Iterator
from functools import partial
from itertools import permutations

import numpy as np
from hypothesis import strategies as st
from scipy.spatial.distance import cdist, pdist

from ratecheck.claims import Claim, Premise, RateClaim, Study, Trial, restated
from ratecheck.claims.inequalities import inequality, smaller_constant
from ratecheck.instances.domains import GAUSS
from ratecheck.papers.pinn.pinn_point_sources.loss import potential
from refschemes.fields import Array

COVERS = ["survey/Theorem 5.7"]
SPHERE = GAUSS.sphere([24, 48])
PROJECTIONS = [slice(0, 2), slice(1, 3)]  # of (5.18)
PLANE = np.array([[1, 1, 1], [1, -2, 1]]) / np.sqrt([[3], [6]])  # neither projection flattens it
DISTANCE, DATA = "distance of the sources", "difference of the Cauchy data"
SEPARATED = Premise("Assumption 5.6 holds with rho = 0.1", lambda table: table["rho"].min() >= 0.1)


def ring(count: int, radius: float, turn: float = 0) -> Array:
    angles = 2 * np.pi * (np.arange(count) + turn) / count
    return radius * np.c_[np.cos(angles), np.sin(angles)] @ PLANE


def separation(places: Array) -> float:
    return min(pdist(places[:, projection]).min(initial=1) for projection in PROJECTIONS)


def cauchy_norms(first: Array, second: Array, tilt: float = 0) -> tuple[float, float]:
    """Of the difference of the values and of the fluxes, for unit sources.

    The regular parts differ by a linear function. With `tilt` = -1 it cancels the dipole's values, with 2 its flux.
    """
    strengths, places = np.repeat([1, -1], len(first)), np.r_[first, second]
    w, gradient = potential(np.c_[strengths, places], SPHERE.points)
    linear = tilt * SPHERE.points @ (strengths @ places) / (4 * np.pi)
    return SPHERE.norm(w + linear), SPHERE.norm(np.sum(gradient * SPHERE.normals, axis=1) + linear)


def stability_ratio(
    trial: Trial, count: int, radius: float, turn: float, tilt: float, with_values: int = 1, with_fluxes: int = 1
) -> float:
    """Green's formula, for the polynomial in a projection that vanishes at every source but one, gives the bound."""
    first, second = ring(count, radius), ring(count, radius, turn)
    values, fluxes = cauchy_norms(first, second, tilt)
    distance = max(cdist(first[:, projection], second[:, projection]).min(axis=1).max() for projection in PROJECTIONS)
    beta, degree = 1 + radius, 2 * count - 1
    data = with_fluxes * beta**degree * fluxes + with_values * degree * beta ** (degree - 1) * values
    return float(distance**count * separation(first) ** (count - 1) / ((4 * np.pi) ** 0.5 * data))


def compared(first: Array, second: Array) -> dict[str, float]:
    distance = min(np.linalg.norm(first - order, axis=1).max() for order in permutations(second))
    return {DISTANCE: distance, DATA: sum(cauchy_norms(first, second)), "rho": min(map(separation, (first, second)))}


def turned(trial: Trial, turn: float, count: int) -> dict[str, float]:
    return compared(ring(count, 0.5), ring(count, 0.5, turn))


def shrunk(trial: Trial, radius: float, count: int) -> dict[str, float]:
    return compared(ring(count, radius), ring(count, radius, turn=0.5))


def rate_claims(count: int) -> Iterator[Claim]:
    name, sizes = f"pinn.point_sources.stability_3d.m{count}", [2.0**-k for k in range(4, 10)]
    rate = partial(RateClaim, covers=COVERS, x=DATA, error=DISTANCE, order=1 / count, floor=0)
    instance = f"a ring of {count} unit sources in the ball, and that ring turned"
    yield rate(
        id=f"{name}.separated",
        statement=f"In 3D, for M = {count} separated sources, the distance has order at least 1/M in the Cauchy data.",
        role="as_printed",
        study=Study(f"{name}.separated", partial(turned, count=count), sizes, f"{instance} by ever less"),
        premises=[SEPARATED],
        mutants=[restated("order 3/2", order=3 / 2)],
    )
    if count > 1:
        yield rate(
            id=f"{name}.merging",
            statement=f"As the {count} sources merge, and so leave Assumption 5.6, the order is exactly 1/{count}.",
            study=Study(f"{name}.merging", partial(shrunk, count=count), sizes, f"{instance}; both rings shrink"),
            sharp=True,
            mutants=[restated(f"order 1/{other}", order=1 / other) for other in (count - 1, count + 1)],
        )


CLAIMS = [
    inequality(
        id="pinn.point_sources.stability_3d.explicit_bound",
        statement="In each projection, d^M rho^(M-1) is at most sqrt(area) (beta^(2M-1) |flux| + (2M-1) beta^(2M-2) "
        "|values|), where a unit source lies d away from all of the other set and the norms are of differences.",
        covers=COVERS,
        role="reconstructed",
        instance="rings of M = 1, 2 or 3 sources in the unit ball; the regular parts differ by a linear function",
        measure=stability_ratio,
        given={
            "count": st.integers(1, 3),
            "radius": st.floats(0.01, 0.5),
            "turn": st.floats(0.05, 0.5),
            "tilt": st.floats(-2, 3),
        },
        examples=[{"count": 1, "radius": 0.01, "turn": 0.5, "tilt": tilt} for tilt in (-1.0, 2.0)],
        mutants=[
            smaller_constant(0.4),
            restated("without the Dirichlet data", measure=partial(stability_ratio, with_values=0)),
            restated("without the flux", measure=partial(stability_ratio, with_fluxes=0)),
        ],
    ),
    *(claim for count in (1, 2, 3) for claim in rate_claims(count)),
]
