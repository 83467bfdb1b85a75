"""The linear system of one Newton step. Factors precondition conjugate gradients for as long as they serve."""

from collections.abc import Callable

import numpy as np

from refschemes.fem.objective import Point
from refschemes.fields import Array

Operator = Callable[[Array], Array]


class NewtonSystem:
    inverse: Operator | None = None
    diagonal: Array  # the one that `inverse` was made with

    def solve(self, point: Point, diagonal: Array, load: Array, exact: bool) -> Array:
        """(Hessian + diagonal)^-1 load, or at least a direction of descent."""

        def matrix(step: Array) -> Array:
            return point.hessian(step, exact) + diagonal * step

        negligible = point.objective.penalty.diagonal() / len(load)
        if self.inverse and np.allclose(diagonal, self.diagonal, rtol=0.5, atol=negligible):
            step, converged = conjugate_gradients(matrix, self.inverse, load)
            if converged:
                return step
        self.inverse = None  # free the old factors first
        self.inverse, self.diagonal = point.inverse_hessian(diagonal), diagonal
        return conjugate_gradients(matrix, self.inverse, load)[0] if exact else self.inverse(load)


def conjugate_gradients(matrix: Operator, inverse: Operator, load: Array) -> tuple[Array, bool]:
    """The solution and whether it has two digits in the energy norm; cut short at negative curvature.

    SciPy's `cg` has no such stop, and tests the Euclidean residual, which is blind to most modes here.
    """
    solution, residual = np.zeros_like(load), load
    direction = inverse(residual)
    energy = residual @ direction
    for _ in range(12):
        image = matrix(direction)
        if (curvature := direction @ image) <= 0:
            return solution if solution.any() else direction, False
        solution = solution + energy / curvature * direction
        residual = residual - energy / curvature * image
        preconditioned = inverse(residual)
        previous, energy = energy, residual @ preconditioned
        if energy <= 1e-4 * (load @ solution):
            return solution, True
        direction = preconditioned + energy / previous * direction
    return solution, False
