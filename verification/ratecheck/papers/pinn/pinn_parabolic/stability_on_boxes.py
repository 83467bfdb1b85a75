"""Theorem 5.5 in two and three dimensions, where the modes of a box give u(T) exactly."""

from itertools import product

import numpy as np
from hypothesis import strategies as st

from ratecheck.claims import Trial
from ratecheck.claims.inequalities import inequality, smaller_constant


def stability_ratio(trial: Trial, sides: list[float], decay: float, g: list[float], T: float) -> float:
    """The source has three waves along each side, whose sizes fall by the factor `decay` from one to the next."""
    waves = np.array(list(product([1, 2, 3], repeat=len(sides))))
    source, eigenvalues = decay ** (waves - 1).sum(axis=1), np.sum((np.pi * waves / sides) ** 2, axis=1)
    time_left = np.linspace(T, 0, len(g) + 1)  # at the ends of the pieces of g
    laplacian = source * (np.diff(np.exp(-np.outer(eigenvalues, time_left))) @ g)
    constant = 1 / (min(g) * -np.expm1(-eigenvalues.min() * T))
    return float(np.linalg.norm(source) / (constant * np.linalg.norm(laplacian)))


CLAIMS = [
    inequality(
        id="pinn.parabolic.stability_on_boxes",
        statement="In 2D and 3D too, |f| is at most |Laplace u(T)| / (min g (1 - exp(-lambda_1 T))).",
        covers=["survey/Theorem 5.5"],
        role="as_printed",
        instance="sums of modes on a rectangle or a box, and piecewise constant g",
        measure=stability_ratio,
        given={
            "sides": st.lists(st.floats(0.5, 6), min_size=2, max_size=3),
            "decay": st.floats(0, 2),
            "g": st.lists(st.floats(0.1, 3), min_size=1, max_size=5),
            "T": st.floats(0.05, 3),
        },
        examples=[{"sides": [3.0, 4.0, 5.0], "decay": 0.0, "g": [1.0], "T": 1.0}],
        mutants=[smaller_constant(0.99)],
    )
]
