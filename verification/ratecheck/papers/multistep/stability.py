"""Remark 4.2: which methods are stable for discovery, and what becomes of the others."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial

import numpy as np
from hypothesis import strategies

from ratecheck.claims import PropertyClaim, RateClaim, Study, Trial, restated
from ratecheck.instances.multistep_problems import FAMILIES, FAMILY_NAMES, SPIRAL, largest_root, method, posed
from ratecheck.papers.multistep import mutants as bugs

COVERS = ["survey/Remark 4.2"]
DURATION = 8


def roots_inside_unit_circle(coefficients: list[Fraction]) -> bool:
    """The Schur-Cohn test, highest power first. It is exact, so a root on the circle is not inside."""
    while len(coefficients) > 1:
        reflection = coefficients[-1] / coefficients[0]
        if abs(reflection) >= 1:
            return False
        coefficients = [c - reflection * r for c, r in zip(coefficients[:-1], coefficients[:0:-1], strict=True)]
    return True


def misjudged(trial: Trial, family: str, index: int, most_steps: dict[str, float]) -> float:
    steps = index if family == "am" else index + 1
    sigma = list(np.trim_zeros(method(family, steps).beta, "f"))
    return float(roots_inside_unit_circle(sigma) != (steps <= most_steps[family]))


def stable_up_to(ab: int, am: int) -> Callable[..., float]:
    return partial(misjudged, most_steps={"ab": ab, "am": am, "bdf": np.inf})


root_condition = partial(
    PropertyClaim,
    covers=COVERS,
    instance="every method of the three families with up to 20 steps, in rational arithmetic",
    quantity="count of misjudged methods",
    limit=0,
    given={"family": strategies.sampled_from(list(FAMILIES)), "index": strategies.integers(0, 20)},
    examples=[{"family": family, "index": index} for family in FAMILIES for index in range(21)],
)


def measure_growth(trial: Trial, n: int, family: str, steps: int) -> dict[str, float]:
    times, h = np.linspace(0, DURATION, n + 1), DURATION / n
    problem = posed(SPIRAL.states(times), h, family, steps)
    found = trial.solve(problem).dynamics
    error = np.linalg.norm(found - SPIRAL.dynamics(times)[: len(found)], axis=1).max()
    return {"root^N": largest_root(family, steps) ** n, "h^p / error": h**problem.order / error}


def divergence_claim(family: str, steps: int) -> RateClaim:
    root, id_ = largest_root(family, steps), f"multistep.divergence.{family}{steps}"
    # The growth stays under 1e12, so that any solver for the linear system still has digits left.
    levels = [round(decades / np.log10(root)) for decades in (6, 8, 10, 12)]
    return RateClaim(
        id=id_,
        statement=f"{FAMILY_NAMES[family]} with M = {steps} diverges: its error grows as h^p root^N, "
        f"where root = {root:.4f} is the largest modulus of a root of sigma.",
        covers=COVERS,
        role="reconstructed",
        study=Study(
            id_,
            partial(measure_growth, family=family, steps=steps),
            levels,
            instance=f"{SPIRAL} on [0, {DURATION}]; N = {levels}",
            scheme="multistep",
        ),
        x="root^N",
        error="h^p / error",
        variable="n",
        order=1,
        sharp=True,
        margin=0.1,
        floor=0,
        mutants=[bugs.METHOD_IGNORED],
    )


def measure_amplification(trial: Trial, n: int, family: str, steps: int) -> dict[str, float]:
    """Zero starting values, then right-hand sides of (4.13) that alternate between 1 and -1."""
    states = np.r_[np.zeros(4), 1.0 - np.arange(n - 3) % 2][:, None] / n
    found = trial.solve(posed(states, 1 / n, family, steps)).dynamics
    return {"N": n, "1 / stability constant": 1 / np.abs(found).max()}


def amplification(family: str, steps: int) -> Study:
    return Study(
        "multistep.trapezoidal_rule_unstable",
        partial(measure_amplification, family=family, steps=steps),
        levels=[32, 64, 128, 256, 512],
        instance="states whose difference quotients alternate between 1 and -1",
        scheme="multistep",
    )


CLAIMS = [
    root_condition(
        id="multistep.root_condition",
        statement="sigma has all its roots inside the unit circle exactly for Adams-Bashforth with M <= 6, "
        "Adams-Moulton with M = 0, and every BDF.",
        role="corrected",
        measure=stable_up_to(ab=6, am=0),
        mutants=[
            restated("Adams-Bashforth up to M = 7", measure=stable_up_to(ab=7, am=0)),
            restated("Adams-Bashforth up to M = 5", measure=stable_up_to(ab=5, am=0)),
            restated("Adams-Moulton up to M = 1", measure=stable_up_to(ab=6, am=1)),
        ],
    ),
    RateClaim(
        id="multistep.trapezoidal_rule_unstable",
        statement="Adams-Moulton with M = 1 is listed as stable, but sigma has the root -1, "
        "and the constant in the definition of stability grows as N.",
        covers=COVERS,
        role="counterexample",
        study=amplification("am", 1),
        x="N",
        error="1 / stability constant",
        variable="n",
        order=1,
        sharp=True,
        mutants=[restated("the same search on Adams-Bashforth with M = 2", study=amplification("ab", 2))],
    ),
    *(divergence_claim(*unstable) for unstable in [("ab", 7), ("ab", 8), ("am", 2), ("am", 3)]),
]
