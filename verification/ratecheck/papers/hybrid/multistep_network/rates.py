"""Theorem 4.4: a network for the dynamics on one trajectory."""

from functools import partial

import numpy as np
from hypothesis import strategies as st
from numpy.polynomial.chebyshev import chebvander

from ratecheck.claims import BoundClaim, Claim, PropertyClaim, Trial, restated
from ratecheck.claims.trained_studies import UNTRAINED, fields_of, settings, trained_rate, trained_study
from ratecheck.claims.training import validated
from ratecheck.instances.multistep_problems import FAMILY_NAMES, SPIRAL, linear_system, method, posed
from ratecheck.papers.multistep.mutants import ALPHA_SIGN, WRONG_STEP
from refschemes.fields import Array
from refschemes.multistep import MultistepProblem
from refschemes.neural import TrajectoryProblem

ON_A_TRAJECTORY = ["survey/Theorem 4.4"]
RATIO = "ratio of the error to its bound"


def rms(values: Array) -> float:
    return float(np.linalg.norm(values) / len(values) ** 0.5)


def residual(problem: MultistepProblem, f: Array) -> float:
    A, B = linear_system(problem)
    return rms(A @ f[: A.shape[1]] - B @ problem.states)


def along_the_spiral(trial: Trial, n: int, family: str, steps: int) -> dict[str, float]:
    """The loss is validated on the states halfway between the samples."""
    h = 2 / n
    times, between = np.linspace(0, 2, n + 1), np.linspace(h / 2, 2 - h / 2, n)
    given, fresh = (posed(SPIRAL.states(t), h, family, steps) for t in (times, between))
    (A, _), truth = linear_system(given), SPIRAL.dynamics(times)
    target = (0.01 + 3 / n) * residual(given, truth) ** 2  # a smooth f cannot meet the few start-up rows too
    network = settings(trial, [12], np.vstack([given.states, fresh.states]), target)
    found, found_between = np.split(trial.solve(TrajectoryProblem(**fields_of(given), **network)).dynamics, [n + 1])
    error = rms((found - truth)[: len(A)])
    trial.show("first component of f", times[None], truth[:, 0], found[:, 0])
    return {
        "h": h,
        "error": error,
        RATIO: error * np.linalg.norm(A, -2) / (2 * residual(given, truth)),
        **validated({"residual": residual(fresh, found_between) ** 2}, residual(fresh, SPIRAL.dynamics(between)) ** 2),
    }


def trajectory_claims(family: str, steps: int, levels: list[int]) -> list[Claim]:
    name, order = f"hybrid.multistep.{family}{steps}", method(family, steps).order
    instance = f"{SPIRAL} until t = 2; {FAMILY_NAMES[family]} {steps}; 12 neurons; the loss is bounded by the truth's"
    measure = partial(along_the_spiral, family=family, steps=steps)
    study = trained_study(name, measure, levels, instance, replicates=3, short=4, scheme="multistep_network")
    return [
        trained_rate(
            id=f"{name}.convergence",
            statement=f"The trained network's root-mean-square error on the samples has order exactly {order}.",
            covers=ON_A_TRAJECTORY,
            role="as_printed",
            study=study,
            order=order,
            sharp=True,
            margin=0.3,
            mutants=[UNTRAINED, WRONG_STEP, restated("one order more", order=order + 1)],
        ),
        BoundClaim(
            id=f"{name}.error_bound",
            statement="The trained network's error is at most 2 |A^-1| times the truncation error.",
            covers=ON_A_TRAJECTORY,
            role="corrected",
            study=study,
            quantity=RATIO,
            limit=1,
            mutants=[UNTRAINED, ALPHA_SIGN, restated("a constant 20 times smaller", limit=0.05)],
        ),
    ]


def minimiser_ratio(trial: Trial, name: tuple[str, int], n: int, degree: int, power: int) -> float:
    """In the polynomials of a degree, where the minimiser is a linear least-squares solution."""
    times = np.linspace(0, 2, n + 1)
    problem = posed(SPIRAL.states(times), 2 / n, *name)
    A, B = linear_system(problem)
    basis, f = chebvander(times[: len(A)] - 1, degree), SPIRAL.dynamics(times[: len(A)])
    minimiser, best = (
        basis @ np.linalg.lstsq(M @ basis, b)[0] for M, b in [(A, B @ problem.states), (np.eye(len(A)), f)]
    )
    largest, smallest = np.linalg.norm(A, 2), np.linalg.norm(A, -2)
    truncation = np.linalg.norm(A @ f - B @ problem.states)
    return float(
        np.linalg.norm(minimiser - f) * smallest / (largest * np.linalg.norm(best - f) + 2 * truncation**power)
    )


INEQUALITY = partial(
    PropertyClaim,
    covers=ON_A_TRAJECTORY,
    instance=f"{SPIRAL} until t = 2; exact minimisers among polynomials in t",
    quantity=RATIO,
    limit=1,
    given={
        "name": st.sampled_from([("ab", 1), ("ab", 2), ("ab", 4), ("am", 1), ("bdf", 1), ("bdf", 3)]),
        "n": st.integers(16, 64),
        "degree": st.integers(0, 14),
    },
    examples=[{"name": ("ab", 2), "n": 64, "degree": 12}, {"name": ("bdf", 1), "n": 64, "degree": 0}],
    steered=True,
)
UNSQUARED, SQUARED = (partial(minimiser_ratio, power=power) for power in (1, 2))
CLAIMS = [
    *trajectory_claims("ab", 2, [32, 48, 64, 96, 128]),
    *trajectory_claims("bdf", 3, [24, 32, 48, 64, 96]),
    INEQUALITY(
        id="hybrid.multistep.inequality",
        statement="The minimiser's error is at most |A^-1| (|A| |best error| + 2 |truncation error|).",
        role="corrected",
        measure=UNSQUARED,
        mutants=[restated("the truncation error squared", measure=SQUARED)],
    ),
    INEQUALITY(
        id="hybrid.multistep.inequality_as_printed",
        statement="With the truncation error squared, as in the printed proof, that inequality is false.",
        role="counterexample",
        measure=SQUARED,
        mutants=[restated("the corrected inequality", measure=UNSQUARED)],
    ),
]
