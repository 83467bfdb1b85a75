"""Upwind differences for a transport equation on a grid."""

import numpy as np
from scipy import sparse

from refschemes.errors import InvalidProblemError
from refschemes.fields import Array
from refschemes.solvers.factors import ordered_solver

OUTSIDE = -1


def solve_upwind(speeds: Array, reaction: Array, load: Array, inflow: Array, height: Array) -> Array:
    """Solve the sum over axes of speed (a - a upwind) + reaction a = load, with a = inflow where that is positive.

    Upwind is downhill in `height`, so in that order the matrix is triangular but for ties.
    """
    free = inflow == 0
    numbers = np.arange(free.size).reshape(free.shape)
    padded = np.pad(numbers, 1, constant_values=OUTSIDE)
    diagonal = np.where(free, np.abs(speeds).sum(axis=0) + reaction, 1)
    matrix = sparse.diags_array(diagonal.ravel(), format="csr")
    for axis, speed in enumerate(speeds):
        before, after = (np.roll(padded, shift, axis)[1:-1, 1:-1] for shift in (1, -1))
        upwind, linked = np.where(speed > 0, before, after), free & (speed != 0)
        if (entries := np.argwhere(linked & (upwind == OUTSIDE))).size:
            raise InvalidProblemError(f"`inflow` must give a at node {entries[0].tolist()}, where grad u points inward")
        matrix -= sparse.csr_array((np.abs(speed[linked]), (numbers[linked], upwind[linked])), matrix.shape)
    solve = ordered_solver(matrix, np.argsort(height.ravel(), kind="stable"))
    return solve(np.where(free, load, inflow).ravel()).reshape(free.shape)
