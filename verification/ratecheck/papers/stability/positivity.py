"""Theorem 2.4's exponent and Remark 2.4: the positivity condition PC(beta)."""

from collections.abc import Callable
from functools import partial

import numpy as np
from sympy import S, pi, sin

from ratecheck.claims import Premise, RateClaim, Study, Trial, restated
from ratecheck.instances.diffusion_problems import ON_THE_DISC
from ratecheck.instances.manufactured import DiffusionSolution, x
from refschemes.fields import Array

NODES, WEIGHTS = np.polynomial.legendre.leggauss(40)
ERROR, GRADIENT = "|a - a'| in L2", "|grad(u - u')| in L2"
UNIFORM_LOAD = DiffusionSolution(S.One, x * (1 - x) / 2, dim=1)
FLAT_AT_THE_ENDS = DiffusionSolution(S.One, sin(pi * x) ** 2, dim=1)
VARIABLE = DiffusionSolution(2 + sin(3 * x) / 2, x * (1 - x) * (3 + x), dim=1)


def bump(trial: Trial, width: float, exact: DiffusionSolution, centre: float, beta: int) -> dict[str, float]:
    """In 1D, a u' - u'_exact is a constant, which u(1) = 0 fixes. Outside the bump a is 1."""
    start = max(centre - width, 0)
    points, dx = start + (centre + width - start) * (NODES + 1) / 2, (centre + width - start) * WEIGHTS / 2
    s, slope = (points - centre) / width, exact.u.gradient(points[None])[0]
    b = width**0.5 * (1 - s**2) ** 2
    constant = dx @ (b * slope / (1 + b)) / (1 - dx @ (b / (1 + b)))
    inside = dx @ ((constant - b * slope) / (1 + b)) ** 2
    everywhere = np.linspace(0, 1, 1001)[None, 1:-1]
    return {
        ERROR: (dx @ b**2) ** 0.5,
        GRADIENT: (inside + (1 - dx.sum()) * constant**2) ** 0.5,
        "|grad a| in L2": (dx @ np.gradient(b, points) ** 2) ** 0.5,
        "c0": np.min(exact.weight(everywhere) / np.minimum(everywhere, 1 - everywhere) ** beta),
    }


def exponent_claim(beta: int, exact: DiffusionSolution, centre: float) -> RateClaim:
    name, measured = f"stability.positivity.beta{beta}", partial(bump, exact=exact, centre=centre, beta=beta)
    instance = f"{exact} on (0, 1), and a bump of width rho and height rho^(1/2) at x = {centre}"
    return RateClaim(
        id=f"{name}.exponent",
        statement=f"Under PC({beta}) the coefficient's L2 error has order 1/{2 + 2 * beta} in the error of grad u"
        + (", and no more." if beta == 0 else "."),
        covers=["survey/Theorem 2.4"],
        role="as_printed",
        study=Study(name, measured, [2.0**-k for k in range(4, 14)], instance),
        x=GRADIENT,
        error=ERROR,
        order=1 / (2 + 2 * beta),
        sharp=beta == 0,
        premises=[
            Premise(f"PC({beta}) holds with c0 = 1/10", lambda table: table["c0"].min() >= 1 / 10),
            Premise("|grad a| <= 2 in L2", lambda table: table["|grad a| in L2"].max() <= 2),
        ],
        mutants=[restated("the exponent 2/3", order=2 / 3)],
    )


def manufactured(
    exact: DiffusionSolution, at_distance: Callable[[float], Array]
) -> Callable[[float], tuple[float, float]]:
    """The least weight, and the least source, at a distance from the boundary."""
    return lambda rho: (exact.weight(at_distance(rho)).min(), exact.f(at_distance(rho)).min())


def on_the_square(rho: float) -> tuple[float, float]:
    """For a = f = 1, by the Fourier series of u, along y = rho from the corner to the middle."""
    k, along = np.pi * np.arange(1, 12 / rho, 2)[:, None], np.geomspace(rho, 1 / 2, 6)
    near, far = (4 * np.exp(-k * d) / (k**3 * (1 + np.exp(-k))) for d in (rho, 1 - rho))
    u = along * (1 - along) / 2 - np.sum(np.sin(k * along) * (near + far), axis=0)
    ux = 1 / 2 - along - np.sum(k * np.cos(k * along) * (near + far), axis=0)
    uy = np.sum(k * np.sin(k * along) * (near - far), axis=0)
    return float(np.min(u + ux**2 + uy**2)), 1


def weight_study(name: str, least: Callable[[float], tuple[float, float]], instance: str) -> Study:
    def measure(trial: Trial, rho: float) -> dict[str, float]:
        weight, source = least(rho)
        scaled = {"rho times the least weight": rho * weight, "least weight over log^2 rho": weight / np.log(rho) ** 2}
        return {"rho": rho, "least weight": weight, "least f": source} | scaled

    instance += "; the least weight at the distance rho from the boundary"
    return Study(f"stability.positivity.{name}", measure, [2.0**-k for k in range(5, 15)], instance)


def ends(rho: float) -> Array:
    return np.array([[rho, 1 - rho]])


def circle(rho: float) -> Array:
    return (1 - rho) * np.array([wave(np.linspace(0, 2 * np.pi, 200)) for wave in (np.cos, np.sin)])


SMOOTH = [
    weight_study("interval", manufactured(VARIABLE, ends), f"{VARIABLE} on (0, 1)"),
    weight_study("disc", manufactured(ON_THE_DISC, circle), f"{ON_THE_DISC} on the disc"),
]
SQUARE = weight_study("square", on_the_square, "a = f = 1 on the unit square")
SIGN_CHANGE = weight_study("sign_change", manufactured(FLAT_AT_THE_ENDS, ends), str(FLAT_AT_THE_ENDS))
POSITIVE_SOURCE = Premise("f >= 1/2 there", lambda table: table["least f"].min() >= 1 / 2)
remark = partial(RateClaim, covers=["survey/Remark 2.4"], role="as_printed", x="rho", sharp=True, margin=0.1)

CLAIMS = [
    exponent_claim(0, UNIFORM_LOAD, centre=0.5),
    exponent_claim(2, FLAT_AT_THE_ENDS, centre=0),
    *(
        remark(
            id=f"{study.name}.beta",
            statement="On a smooth domain with f >= c > 0, PC(0) holds. The order here is 1 + beta.",
            study=study,
            error="rho times the least weight",
            order=1,
            premises=[POSITIVE_SOURCE],
            mutants=[restated("with corners", study=SQUARE), restated("without f > 0", study=SIGN_CHANGE, premises=[])],
        )
        for study in SMOOTH
    ),
    remark(
        id=f"{SQUARE.name}.beta",
        statement="At a corner of the square the weight falls as rho^2 log^2 rho, so PC(2) holds and no smaller beta.",
        study=SQUARE,
        error="least weight over log^2 rho",
        order=2,
        premises=[POSITIVE_SOURCE],
        mutants=[restated("beta = 1", order=1), restated("without corners", study=SMOOTH[1])],
    ),
]
