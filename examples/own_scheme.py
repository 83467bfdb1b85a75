"""A scheme of your own, with its claims.

ratecheck run --claims own_scheme.py --mutants
ratecheck template smoothing my_solver.py --claims own_scheme.py
ratecheck check smoothing --python my_solver:solve --claims own_scheme.py
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import solve_banded

from ratecheck.claims import BoundClaim, RateClaim, Study, Trial, altered_problem
from refschemes.fields import Array, Record, real


@dataclass(frozen=True, eq=False)
class Samples(Record):
    """Smooth the `data` z to the u that minimises |u - z|^2 + gamma |D u|^2, where D takes difference quotients."""

    data: Array = real("noisy values of a function at equally spaced points", "N")
    step: float = real("the distance between the points")
    gamma: float = real("the weight of the penalty")


@dataclass(frozen=True, eq=False)
class Smoothed(Record):
    values: Array = real("u at the points", "N")


def smoothing(problem: Samples) -> Smoothed:
    weight, bands = problem.gamma / problem.step**2, np.zeros((3, len(problem.data)))
    bands[0, 1:] = bands[2, :-1] = -weight
    bands[1] = 1 - bands[0] - bands[2]
    return Smoothed(solve_banded((1, 1), bands, problem.data))


def measure(trial: Trial, delta: float) -> dict[str, float]:
    h = 1 / 400
    x = np.arange(h / 2, 1, h)
    truth, noise = np.cos(np.pi * x), trial.rng.normal(size=len(x))
    problem = Samples(truth + delta * noise / np.sqrt(np.mean(noise**2)), h, gamma=delta)
    u = trial.solve(problem).values
    penalty_gradient = -problem.gamma * np.diff(np.diff(u), prepend=0, append=0) / h**2
    trial.show("function", x, truth, u)
    return {
        "delta": delta,
        "gamma": problem.gamma,
        "error": np.sqrt(np.mean((u - truth) ** 2)),
        "gradient": np.abs(u - problem.data + penalty_gradient).max() / delta,
    }


NOISE = Study("smoothing", measure, [3e-3, 1e-3, 3e-4, 1e-4, 3e-5], replicates=3, scheme="smoothing")
SCHEMES = [smoothing]
CLAIMS = [
    BoundClaim(
        id="smoothing.minimiser",
        statement="The objective's gradient vanishes at the answer.",
        study=NOISE,
        quantity="gradient",
        limit=1e-6,
        mutants=[altered_problem("gamma doubled", lambda problem: {"gamma": 2 * problem.gamma})],
    ),
    RateClaim(
        id="smoothing.rate",
        statement="With gamma proportional to delta, the values converge with order 1.",
        study=NOISE,
        x="delta",
        order=1,
        mutants=[altered_problem("gamma fixed", lambda _: {"gamma": 1e-2})],
    ),
]
