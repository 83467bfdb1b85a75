"""`tikhonov` finds the minimiser: on any mesh, with any weight, and where the box is active."""

from collections.abc import Sequence
from functools import partial
from typing import Literal

from hypothesis import strategies

from ratecheck.claims import BoundClaim, Mutant, PropertyClaim, Trial
from ratecheck.instances.diffusion_problems import (
    SOLUTIONS,
    TIGHT,
    WIDE,
    Box,
    tikhonov_problem,
    white_noise,
    with_noise,
)
from ratecheck.instances.elements import Space
from ratecheck.instances.meshes import irregular_mesh, uniform_mesh
from ratecheck.instances.output_least_squares import Inversion
from ratecheck.papers.fem import mutants as bugs
from ratecheck.papers.fem.optimality import (
    GAP,
    GAP_LIMIT,
    MOST_CERTIFIED,
    STATEMENT,
    compare_with_minimiser,
    minimiser_claim,
    solved,
)

MeshKind = Literal["uniform", "irregular"]
COVERS = ["survey/Lemma 3.2", "survey/Theorem 3.4"]


def pose(trial: Trial, n: int, dim: int, mesh: MeshKind, box: Box, gamma: float | None = None) -> Inversion:
    space = Space(irregular_mesh(dim, n, trial.rng) if mesh == "irregular" else uniform_mesh(dim, n))
    delta = 4 / n**2
    clean = tikhonov_problem(space, SOLUTIONS[dim], gamma or 0.01 * delta**2, box)
    return with_noise(clean, SOLUTIONS[dim], delta, white_noise(trial.rng))


def claim(
    name: str, dim: int, levels: list[int], mutants: Sequence[Mutant], mesh: MeshKind = "uniform", box: Box = WIDE
) -> BoundClaim:
    instance = (
        f"{SOLUTIONS[dim]}; {mesh} meshes; white noise; h = 1/n, delta = 4 h^2, gamma = 0.01 delta^2, box {list(box)}"
    )
    posed = partial(pose, dim=dim, mesh=mesh, box=box)
    finest = round(MOST_CERTIFIED[dim] ** (1 / dim)) - 1
    return minimiser_claim(
        "tikhonov", f"{dim}d.minimiser.{name}", COVERS, posed, levels, instance, mutants, box, finest
    )


def gap_with_any_weight(trial: Trial, dim: int, n: int, log_gamma: int, tight: bool) -> float:
    objective = pose(trial, n, dim, "irregular", TIGHT if tight else WIDE, 10.0**log_gamma)
    return compare_with_minimiser(trial, objective, solved(trial, objective))[GAP]


def any_weight_claim(dim: int, most_cells: int) -> PropertyClaim:
    return PropertyClaim(
        id=f"fem.tikhonov.{dim}d.minimiser.any_weight",
        statement=STATEMENT,
        covers=COVERS,
        role="as_printed",
        scheme="tikhonov",
        instance=f"{SOLUTIONS[dim]}; small irregular meshes; gamma from 1e-7 to 1; a wide or a tight box",
        quantity=GAP,
        measure=partial(gap_with_any_weight, dim=dim),
        limit=GAP_LIMIT,
        given={
            "n": strategies.integers(3, most_cells),
            "log_gamma": strategies.integers(-7, 0),
            "tight": strategies.booleans(),
        },
        examples=[{"n": 5, "log_gamma": -2, "tight": False}, {"n": 7, "log_gamma": -4, "tight": False}],
        draws=25,
        mutants=[*bugs.SUBTLE, bugs.FULL_NORM_PENALTY],
    )


CLAIMS = [
    claim("uniform_mesh", 1, [16, 64, 256, 1024], bugs.GROSS + bugs.SUBTLE),
    claim("active_box", 1, [16, 64, 256], bugs.BOX_BUGS, mesh="irregular", box=TIGHT),
    any_weight_claim(1, most_cells=40),
    claim("uniform_mesh", 2, [8, 16, 32, 48], bugs.GROSS + bugs.SUBTLE),
    claim("irregular_mesh", 2, [9, 17, 33], [bugs.EQUAL_CELLS, *bugs.SUBTLE], mesh="irregular"),
    claim("active_box", 2, [12, 20, 32], bugs.BOX_BUGS, box=TIGHT),
    any_weight_claim(2, most_cells=10),
    claim("irregular_mesh", 3, [4, 6, 8], [bugs.EQUAL_CELLS, *bugs.SUBTLE], mesh="irregular"),
]
