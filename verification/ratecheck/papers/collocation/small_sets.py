"""Claims on small index sets, where the definitions can be written out."""

from functools import partial

import numpy as np
from hypothesis import strategies

from ratecheck.claims import (
    PropertyClaim,
    Trial,
)
from refschemes.fields import Array

on_small_sets = partial(
    PropertyClaim,
    role="reconstructed",
    instance="up to 40 indices in up to 6 variables, with random rho",
    given={
        "dimension": strategies.integers(1, 6),
        "count": strategies.integers(1, 40),
        "eta": strategies.integers(2, 16),
    },
    draws=40,
    limit=1e-9,
)
EXAMPLES = [{"dimension": 1, "count": 6, "eta": 16}, {"dimension": 4, "count": 40, "eta": 2}]
EXACTNESS = ["collocation/exactness"]


def random_rho(trial: Trial, dimension: int) -> Array:
    return 1.2 + np.cumsum(trial.rng.uniform(0.05, 0.6, dimension))
