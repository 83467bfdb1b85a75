"""Theorem 4.3: a stable method of order p discovers the dynamics with an error of order p."""

from functools import partial

import numpy as np
from sympy import Abs, Rational

from ratecheck.claims import Premise, RateClaim, Study, Trial, restated
from ratecheck.instances.manufactured import Trajectory, t
from ratecheck.instances.multistep_problems import FAMILY_NAMES, SPIRAL, largest_root, method, posed
from ratecheck.papers.multistep import mutants as bugs

COVERS = ["survey/Theorem 4.3"]
DURATION = 2
TOO_LONG = "The memory doubles with each level, and a million steps already span five decades."
ROUNDING = "Within a few more levels, the error would sink to the rounding in the differences of the states."


def measure(trial: Trial, n: int, family: str, steps: int, curve: Trajectory = SPIRAL) -> dict[str, float]:
    times, h = np.linspace(0, DURATION, n + 1), DURATION / n
    problem, exact = posed(curve.states(times), h, family, steps), curve.dynamics(times)
    found = trial.solve(problem).dynamics
    trial.show("first component of f", times[None, : len(found)], exact[: len(found), 0], found[:, 0])
    truncation = [
        np.convolve(y, problem.alpha / h, "valid") - np.convolve(f, problem.beta, "valid")
        for y, f in zip(problem.states.T, exact.T, strict=True)
    ]
    return {
        "h": h,
        "error": np.linalg.norm(found - exact[: len(found)], axis=1).max(),
        "scaled truncation error": n ** (problem.order - 1) * np.abs(truncation).max(),
    }


def study(name: str, family: str, steps: int, curve: Trajectory = SPIRAL) -> Study:
    order = method(family, steps).order
    # Higher orders refine more gently, to end above 1e-10, clear of the rounding in the differences.
    levels = [16 * 2**k for k in range(7)] if order <= 3 else [16, 24, 32, 48, 64, 96]
    return Study(
        f"multistep.{name}",
        partial(measure, family=family, steps=steps, curve=curve),
        levels,
        instance=f"{curve} on [0, {DURATION}]; maximum norm",
        short=5,
        finest={1: 2**20, 2: 2**15, 3: 2**13}.get(order, 324),
        why_finest=TOO_LONG if order == 1 else ROUNDING,
        scheme="multistep",
    )


def order_claim(family: str, steps: int) -> RateClaim:
    order, stable = method(family, steps).order, (family, steps) != ("am", 1)
    name = f"convergence.{family}{steps}"
    root_condition = Premise("sigma has its roots inside the unit circle", lambda _: largest_root(family, steps) < 1)
    return RateClaim(
        id=f"multistep.{name}",
        statement=f"{FAMILY_NAMES[family]} with M = {steps} recovers the dynamics with an error of order {order}"
        + (", as its truncation error has." if stable else " from smooth states, although it is not stable."),
        covers=COVERS,
        role="corrected" if stable else "observed",
        study=study(name, family, steps),
        order=order,
        sharp=True,
        premises=[root_condition] if stable else [],
        mutants=[bugs.ALPHA_SIGN]
        + ([bugs.LOW_START_UP, bugs.WRONG_STEP, bugs.ONE_STEP_LATE] if order > 1 else [])
        + ([bugs.METHOD_IGNORED] if order != 2 else []),
    )


def cusp(power: Rational) -> Study:
    """With t as its first component, the curve solves an autonomous system."""
    return study("weak_consistency", "bdf", 2, Trajectory(t, Abs(t - 1) ** power))


CLAIMS = [
    *(order_claim("ab", steps) for steps in range(1, 7)),
    *(order_claim("am", steps) for steps in range(2)),
    *(order_claim("bdf", steps) for steps in range(1, 7)),
    RateClaim(
        id="multistep.weak_consistency",
        statement="Consistency of degree p as defined, N^(p-1) tau -> 0, is too weak for an error of order p: "
        "BDF2 meets it with p = 2 on this curve, and has order 3/2. The theorem needs tau = O(h^p).",
        covers=COVERS,
        role="counterexample",
        study=cusp(Rational(5, 2)),
        order=3 / 2,
        sharp=True,
        premises=[
            Premise(
                "N tau falls at least as fast as h^0.4",
                lambda table: np.all(np.diff(table["scaled truncation error"] / table["h"] ** 0.4) < 0),
            )
        ],
        mutants=[restated("the same search where tau = O(h^2)", study=cusp(Rational(7, 2)))],
    ),
]
