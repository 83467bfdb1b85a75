"""The scheme itself: the methods' coefficients, and the linear system (4.13) with the start-up (4.15)."""

from fractions import Fraction
from functools import partial

import numpy as np
import sympy
from hypothesis import strategies

from ratecheck.claims import BoundClaim, PropertyClaim, Study, Trial, restated
from ratecheck.instances.multistep_problems import FAMILIES, linear_system, method, posed
from ratecheck.papers.multistep import mutants as bugs

COVERS = ["survey/Theorem 4.3"]
RESIDUAL_LIMIT = 1e-8
ANY_FAMILY = strategies.sampled_from(list(FAMILIES))


def residual(trial: Trial, family: str, steps: int, spare: int, d: int) -> float:
    """On random states no two schemes agree, however alike they are on smooth ones."""
    states = trial.rng.standard_normal((steps + method(family, steps).order + 1 + spare, d))
    problem = posed(states, trial.rng.uniform(0.01, 1), family, steps)
    f, (A, B) = trial.solve(problem).dynamics, linear_system(problem)
    sizes = np.max(np.abs(A @ f - B @ states) / (np.abs(A) @ np.abs(f) + np.abs(B) @ np.abs(states)), axis=1)
    if (wrong := np.flatnonzero(sizes > RESIDUAL_LIMIT)).size:
        part = "the start-up (4.15)" if wrong[0] < steps - problem.explicit else "the recurrence (4.13)"
        trial.remark(f"The first wrong value is f[{wrong[0]}], which comes from {part}.")
    return float(sizes.max())


def order_defect(trial: Trial, family: str, steps: int, beyond: int = 0) -> float:
    """The largest truncation error on the monomials up to degree p, with h = 1."""
    alpha, beta, order = method(family, steps)
    defects = (
        sum(
            a * Fraction(-m) ** k - b * k * Fraction(-m) ** max(k - 1, 0)
            for m, (a, b) in enumerate(zip(alpha, beta, strict=True))
        )
        for k in range(order + 1 + beyond)
    )
    return max(abs(float(defect)) for defect in defects)


def rank_deficiency(trial: Trial, steps: int, spare: int, shifted: bool) -> float:
    """Of Adams-Bashforth's rows (4.13), in the unknowns f[M..N] or, shifted, f[M-1..N-1]."""
    beta, size = method("ab", steps).beta, spare + 1

    def entry(row: int, column: int) -> Fraction | int:
        m = row - column + shifted
        return beta[m] if 0 <= m <= steps else 0

    return float(size - sympy.Matrix(size, size, entry).to_DM().rank())


def consistent_methods(trial: Trial, steps: int) -> dict[str, float]:
    """Solve the conditions of order 1 for all coefficients of (4.12), with alpha[0] = 1."""
    alpha, beta = [1, *sympy.symbols(f"alpha1:{steps + 1}")], sympy.symbols(f"beta:{steps + 1}")
    conditions = [sum(alpha), sum(m * a for m, a in enumerate(alpha)) + sum(beta)]
    return {"number of consistent families": len(sympy.linsolve(conditions, [*alpha[1:], *beta]))}


adams_bashforth_system = partial(
    PropertyClaim,
    covers=COVERS,
    instance="Adams-Bashforth with up to 8 steps, in rational arithmetic",
    quantity="rank deficiency",
    limit=0,
    given={"steps": strategies.integers(1, 8), "spare": strategies.integers(0, 12)},
    draws=30,
)
AS_PRINTED, SHIFTED = partial(rank_deficiency, shifted=False), partial(rank_deficiency, shifted=True)

CLAIMS = [
    PropertyClaim(
        id="multistep.solves_the_system",
        statement="On any states, the dynamics satisfy the start-up (4.15) and the recurrence (4.13).",
        covers=COVERS,
        role="corrected",
        scheme="multistep",
        instance="random states in up to 4 dimensions; all three families with up to 8 steps",
        quantity="relative residual",
        measure=residual,
        limit=RESIDUAL_LIMIT,
        given={
            "family": ANY_FAMILY,
            "steps": strategies.integers(1, 8),
            "spare": strategies.integers(0, 6),
            "d": strategies.integers(1, 4),
        },
        examples=[
            {"family": family, "steps": steps, "spare": 6, "d": d}
            for family in FAMILIES
            for steps, d in [(1, 2), (2, 1), (4, 3)]
        ],
        mutants=[
            bugs.LOW_START_UP,
            bugs.ZERO_START_UP,
            bugs.WRONG_STEP,
            bugs.ALPHA_SIGN,
            bugs.ONE_STEP_LATE,
            bugs.METHOD_IGNORED,
        ],
    ),
    PropertyClaim(
        id="multistep.order_conditions",
        statement="The computed coefficients satisfy rho(e^z) - z sigma(e^z) = O(z^(p+1)).",
        covers=COVERS,
        role="as_printed",
        instance="all three families with up to 20 steps, in rational arithmetic",
        quantity="defect on polynomials of degree p",
        measure=order_defect,
        limit=0,
        given={"family": ANY_FAMILY, "steps": strategies.integers(1, 20)},
        examples=[{"family": "am", "steps": 0}],
        mutants=[restated("one order more", measure=partial(order_defect, beyond=1))],
    ),
    adams_bashforth_system(
        id="multistep.explicit_system_singular",
        statement="(4.13) is said to have a unique solution, but for Adams-Bashforth its diagonal beta[0] is 0.",
        role="counterexample",
        measure=AS_PRINTED,
        mutants=[restated("the same search on the shifted system", measure=SHIFTED)],
    ),
    adams_bashforth_system(
        id="multistep.explicit_system_shifted",
        statement="With M-1 starting values and without f[N], Adams-Bashforth's system has a unique solution.",
        role="corrected",
        measure=SHIFTED,
        mutants=[restated("the system as printed", measure=AS_PRINTED)],
    ),
    BoundClaim(
        id="multistep.no_zero_step_method",
        statement="No method (4.12) without steps is consistent, so Adams-Moulton with M = 0, the usual name for "
        "backward Euler, takes one step.",
        covers=["survey/Remark 4.2"],
        study=Study("multistep.zero_steps", consistent_methods, [0], "the conditions of order 1, solved exactly"),
        quantity="number of consistent families",
        limit=0,
        mutants=[restated("the same search with M = 1", study=Study("multistep.one_step", consistent_methods, [1]))],
    ),
]
