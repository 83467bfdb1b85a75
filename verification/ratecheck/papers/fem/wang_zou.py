"""Theorem 3.2. Its hypothesis (3.14) is vacuous with zero flux, so it is checked on two repairs."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from ratecheck.claims import Claim, Premise, RateClaim, Study, Trial, restated
from ratecheck.instances.diffusion_problems import (
    INSULATED,
    OBLIQUE,
    TIGHT,
    WIDE,
    Box,
    NoiseKind,
    noise_of,
    wang_zou_problem,
    with_noise,
)
from ratecheck.instances.elements import Space
from ratecheck.instances.manufactured import DiffusionSolution
from ratecheck.instances.meshes import irregular_mesh, uniform_mesh
from ratecheck.instances.output_least_squares import Inversion
from ratecheck.papers.fem import mutants as bugs
from ratecheck.papers.fem.optimality import compare_with_minimiser, gap_claim, minimiser_claim, solved
from ratecheck.papers.fem.premises import NON_VANISHING_GRADIENT

COVERS = ["survey/Theorem 3.2"]
PARAMETERS = "h = 1/n, delta = h^2, gamma = 0.01 delta^2"
WITH_FLUX = [
    Premise("(3.14) holds with c0 = 5", lambda table: table["c0 of (3.14)"].max() <= 5),
    NON_VANISHING_GRADIENT,
]
WITHOUT_FLUX = [Premise("a |grad u|^2 + f u >= 1", lambda table: table["least weight"].min() >= 1)]


def pose(
    trial: Trial, n: int, exact: DiffusionSolution, mesh: Any, noise: NoiseKind = "white", box: Box = WIDE
) -> Inversion:
    clean = wang_zou_problem(Space(mesh), exact, 0.01 / n**4, box)
    return with_noise(clean, exact, 1 / n**2, noise_of(noise, trial.rng))


def measure(trial: Trial, n: int, exact: DiffusionSolution, noise: NoiseKind) -> dict[str, float]:
    objective = pose(trial, n, exact, uniform_mesh(exact.dim, n), noise)
    space, a = objective.states, solved(trial, objective)
    trial.show("coefficient", space.nodes, exact.a(space.nodes), a)
    points, error = space.quadrature_points, space.error(exact.a, a)
    gradient = exact.u.gradient(points)
    return {
        "delta": 1 / n**2,
        "coefficient error": space.norm(error),
        "error weighted by grad u": space.norm(error * np.linalg.norm(gradient, axis=0)),
        "c0 of (3.14)": np.max(exact.f(points) / np.sum(gradient**2, axis=0)),
        "least du/dx": gradient[0].min(),
        "least weight": exact.weight(points).min(),
        **compare_with_minimiser(trial, objective, a),
    }


@dataclass(frozen=True)
class Repair:
    """A hypothesis in place of (3.14), with an instance that meets it."""

    name: str
    statement: str
    premises: list[Premise]
    error: str
    exact: DiffusionSolution
    levels: list[int]
    short: int
    draws: Callable[[int], int]  # of white noise, by level


ZERO_FLUX = Repair(
    "1d.zero_flux",
    "With zero flux, and a |grad u|^2 + f u >= c in place of (3.14), the L2 error is O(delta^(1/4)).",
    WITHOUT_FLUX,
    "coefficient error",
    INSULATED,
    levels=[2**k for k in range(5, 11)],
    short=4,
    draws=lambda _: 5,
)
GIVEN_FLUX = Repair(
    "2d.flux",
    "With a flux that keeps grad u from vanishing, the error weighted by grad u is O(delta^(1/4)).",
    WITH_FLUX,
    "error weighted by grad u",
    OBLIQUE,
    levels=[8, 12, 16, 24, 32, 48, 64],
    short=6,
    draws=lambda n: 3 if n <= 32 else 1,
)


def rate_claims(repair: Repair, noise: NoiseKind) -> Iterator[Claim]:
    study = Study(
        f"fem.wang_zou.{repair.name}.{noise}_noise",
        partial(measure, exact=repair.exact, noise=noise),
        repair.levels,
        f"{repair.exact} on (0, 1)^{repair.exact.dim}; {noise} noise; {PARAMETERS}",
        replicates=repair.draws if noise == "white" else 1,
        short=repair.short,
        scheme="wang_zou",
    )
    yield RateClaim(
        id=f"{study.name}.coefficient_error",
        statement=repair.statement,
        covers=COVERS,
        role="corrected",
        study=study,
        x="delta",
        error=repair.error,
        order=1 / 4,
        floor=0,
        premises=repair.premises,
        mutants=[bugs.ADJOINT_SIGN],
    )
    mutants = [bugs.LINEAR_GAMMA, bugs.LARGER_GAMMA, bugs.EARLY_STOP]
    yield gap_claim(id=f"{study.name}.minimiser", covers=COVERS, role="corrected", study=study, mutants=mutants)


def optimality_claim(name: str, exact: DiffusionSolution, levels: list[int], box: Box) -> Claim:
    return minimiser_claim(
        "wang_zou",
        f"{exact.dim}d.minimiser.{name}",
        COVERS,
        lambda trial, n: pose(trial, n, exact, irregular_mesh(exact.dim, n, trial.rng), box=box),
        levels,
        f"{exact}; irregular meshes; white noise; {PARAMETERS}; box {list(box)}",
        bugs.BOX_BUGS if box == TIGHT else [bugs.AVERAGED_FLUX, bugs.LUMPED_MISFIT, bugs.EQUAL_CELLS],
        box,
    )


def least_c0(exact: DiffusionSolution) -> Study:
    def measure(trial: Trial, c: float) -> dict[str, float]:
        """(3.14), tested with exp(c u), bounds c0 from below."""
        space = Space(uniform_mesh(exact.dim, 400 if exact.dim == 1 else 40))
        points = space.quadrature_points
        test = np.exp(c * (exact.u(points) - exact.u(points).max()))
        slope = np.sum(exact.u.gradient(points) ** 2, axis=0)
        return {"c": c, "1 / least c0": abs(space.integral(slope * test) / space.integral(exact.f(points) * test))}

    return Study("fem.wang_zou.vacuous", measure, [2**k for k in range(3, 10)], f"{exact} on (0, 1)^{exact.dim}")


CLAIMS = [
    RateClaim(
        id="fem.wang_zou.hypothesis_vacuous",
        statement="With zero flux, testing the equation with exp(c u) turns (3.14) into c0 >= c min a for every c, "
        "unless u is constant. So the printed theorem covers no other state.",
        covers=COVERS,
        role="counterexample",
        study=least_c0(INSULATED),
        x="c",
        error="1 / least c0",
        variable="n",
        order=1,
        sharp=True,
        mutants=[restated("the same search with a flux", study=least_c0(OBLIQUE))],
    ),
    *rate_claims(ZERO_FLUX, "white"),
    *rate_claims(GIVEN_FLUX, "white"),
    *rate_claims(ZERO_FLUX, "worst"),
    *rate_claims(GIVEN_FLUX, "worst"),
    optimality_claim("irregular_mesh", OBLIQUE, [6, 13], WIDE),
    optimality_claim("active_box", OBLIQUE, [8, 16], TIGHT),
]
