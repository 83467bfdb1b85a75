"""Linear recurrences with constant coefficients."""

import numpy as np
from scipy.linalg.lapack import dtbtrs

from refschemes.fields import Array

ON_THE_CIRCLE = 1 - 1e-9  # a computed root of at least this modulus


def solve_recurrence(beta: Array, start: Array, right_sides: Array) -> Array:
    """The rows f[n] that begin with `start` and go on with sum_m beta[m] f[n-m] = the next of `right_sides`."""
    count = len(start)
    bands = np.tile(beta, (count + len(right_sides), 1)).T  # bands[m, j] is the entry in row j+m, column j
    for m in range(count):  # the first rows are those of the identity
        bands[m, : count - m] = m == 0
    f, _ = dtbtrs(bands, np.vstack([start, right_sides]), uplo="L")
    return f


def is_stable(beta: Array) -> bool:
    """Whether a disturbance dies out: all roots lie inside the unit circle."""
    return bool(np.all(np.abs(np.roots(beta)) < ON_THE_CIRCLE))
