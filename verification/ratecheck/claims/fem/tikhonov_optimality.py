"""The hypothesis of Lemma 3.2 and Theorem 3.4 that no rate can test: the coefficient is a minimiser."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from hypothesis import strategies

from ratecheck.claims import BoundClaim, Mutant, Premise, PropertyClaim, Study, Trial
from ratecheck.claims.fem import tikhonov_mutants as bugs
from ratecheck.errors import RefutedError, UndecidedError
from ratecheck.instances.elements import Space
from ratecheck.instances.meshes import irregular_mesh, uniform_mesh
from ratecheck.instances.tikhonov_objective import Evaluation, feasible
from ratecheck.instances.tikhonov_problems import SOLUTIONS, noisy_problem, white_noise
from refschemes.fem import TikhonovProblem, tikhonov

GAP = "relative objective gap"
GAP_LIMIT = 1e-5
CERTIFIED = 1e-8  # the relative decrease that may remain at the minimiser that others are compared with
COVERS = ["survey/Lemma 3.2", "survey/Theorem 3.4"]
STATEMENT = "The coefficient is feasible, and its objective is within 1e-5 of that of a certified minimiser."
WIDE, TIGHT = (0.5, 5.0), (1.8, 2.2)
gap_claim = partial(BoundClaim, statement=STATEMENT, covers=COVERS, role="as_printed", quantity=GAP, limit=GAP_LIMIT)


def solved(trial: Trial, space: Space, problem: TikhonovProblem) -> Evaluation:
    return Evaluation(space, problem, feasible(problem, trial.solve(problem).coefficient))


def compare_with_minimiser(trial: Trial, found: Evaluation) -> dict[str, float]:
    space, problem, is_reference = found.space, found.problem, trial.lab.solver is None
    best = found if is_reference else Evaluation(space, problem, tikhonov(problem).coefficient)
    remaining = best.remaining_decrease()
    if not remaining <= CERTIFIED:
        ending = RefutedError if is_reference else UndecidedError
        raise ending(f"The reference's minimiser is not certified: {remaining:.2g} of its objective remains.")
    return {
        GAP: found.value / best.value - 1 + remaining,
        "nodes on a bound": float(np.isin(best.a, [problem.lower, problem.upper]).sum()),
    }


def measure(trial: Trial, n: int, dim: int, irregular: bool, box: tuple[float, float]) -> dict[str, float]:
    space, delta = Space(irregular_mesh(dim, n, trial.rng) if irregular else uniform_mesh(dim, n)), 4 / n**2
    problem = noisy_problem(space, delta, 0.01 * delta**2, white_noise(trial.rng), box)
    return compare_with_minimiser(trial, solved(trial, space, problem))


def minimiser_claim(
    name: str,
    dim: int,
    levels: list[int],
    mutants: Sequence[Mutant],
    irregular: bool = False,
    box: tuple[float, float] = WIDE,
) -> BoundClaim:
    id_ = f"fem.tikhonov.{dim}d.minimiser.{name}"
    mesh = f"{'irregular' if irregular else 'uniform'} meshes of {levels[0]} to {levels[-1]} cells a side"
    study = Study(
        id_,
        partial(measure, dim=dim, irregular=irregular, box=box),
        levels,
        short=2,
        scheme="tikhonov",
        instance=f"{SOLUTIONS[dim]}; {mesh}; white noise; delta = 4 h^2, gamma = 0.01 delta^2, box {list(box)}",
    )
    active = Premise("the box is active", lambda table: table["nodes on a bound"].min() > 0)
    return gap_claim(id=id_, study=study, premises=[active] if box == TIGHT else [], mutants=mutants)


def gap_with_any_weight(trial: Trial, dim: int, n: int, log_gamma: int, tight: bool) -> float:
    space = Space(irregular_mesh(dim, n, trial.rng))
    problem = noisy_problem(space, 2 / n**2, 10.0**log_gamma, white_noise(trial.rng), TIGHT if tight else WIDE)
    return compare_with_minimiser(trial, solved(trial, space, problem))[GAP]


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


BOX_BUGS = [bugs.BOX_IGNORED, bugs.CLIPPED_AFTERWARDS]
CLAIMS = [
    minimiser_claim("uniform_mesh", 1, [16, 64, 256, 1024], bugs.GROSS + bugs.SUBTLE),
    minimiser_claim("active_box", 1, [16, 64, 256], BOX_BUGS, irregular=True, box=TIGHT),
    any_weight_claim(1, most_cells=40),
    minimiser_claim("uniform_mesh", 2, [8, 16, 32, 48], bugs.GROSS + bugs.SUBTLE),
    minimiser_claim("irregular_mesh", 2, [9, 17, 33], [bugs.EQUAL_CELLS, *bugs.SUBTLE], irregular=True),
    minimiser_claim("active_box", 2, [12, 20, 32], BOX_BUGS, box=TIGHT),
    any_weight_claim(2, most_cells=10),
    minimiser_claim("irregular_mesh", 3, [4, 6, 8], [bugs.EQUAL_CELLS, *bugs.SUBTLE], irregular=True),
]
