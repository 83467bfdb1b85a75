"""The linear system of one Newton step. Factors precondition conjugate gradients for as long as they serve."""

import numpy as np

from refschemes.errors import NotConvergedError
from refschemes.fields import Array
from refschemes.solvers.factors import LinearMap
from refschemes.solvers.gauss_newton.objective import Point

MOST_ITERATIONS = 12  # then new factors are cheaper
ENERGY_TOLERANCE = 1e-4  # two digits in the energy norm
SAME_DIAGONAL = 0.5  # the relative change of the barrier's curvature that old factors still serve


class NewtonSystem:
    def __init__(self) -> None:
        self.inverse: LinearMap | None = None
        self.diagonal = np.zeros(0)  # the one that `inverse` was made with

    def gauss_newton_step(self, point: Point, diagonal: Array, load: Array) -> Array:
        step = self._with_old_factors(point, lambda step: point.gauss_newton(step) + diagonal * step, diagonal, load)
        return self._new_factors(point, diagonal)(load) if step is None else step

    def exact_step(self, point: Point, diagonal: Array, load: Array) -> Array:
        """(Hessian + diagonal)^-1 load, or at least a direction of descent."""

        def matrix(step: Array) -> Array:
            return point.hessian(step) + diagonal * step

        step = self._with_old_factors(point, matrix, diagonal, load)
        return conjugate_gradients(matrix, self._new_factors(point, diagonal), load)[0] if step is None else step

    def forget_factors(self) -> None:
        self.inverse = None

    def _with_old_factors(self, point: Point, matrix: LinearMap, diagonal: Array, load: Array) -> Array | None:
        negligible = point.penalty.diagonal / len(load)
        if not (self.inverse and np.allclose(diagonal, self.diagonal, rtol=SAME_DIAGONAL, atol=negligible)):
            return None
        step, converged = conjugate_gradients(matrix, self.inverse, load)
        return step if converged else None

    def _new_factors(self, point: Point, diagonal: Array) -> LinearMap:
        self.forget_factors()  # so that two are never in memory
        try:
            self.inverse, self.diagonal = point.inverse(diagonal), diagonal
        except np.linalg.LinAlgError:
            raise NotConvergedError(
                "no minimiser was found, because the data do not determine the coefficient", point.a
            ) from None
        return self.inverse


def conjugate_gradients(matrix: LinearMap, inverse: LinearMap, load: Array) -> tuple[Array, bool]:
    """The solution and whether it has converged; cut short at negative curvature.

    SciPy's `cg` has no such stop, and tests the Euclidean residual, which is blind to most modes here.
    """
    solution, residual = np.zeros_like(load), load
    direction = inverse(residual)
    energy = residual @ direction
    for _ in range(MOST_ITERATIONS):
        image = matrix(direction)
        if (curvature := direction @ image) <= 0:
            return solution if solution.any() else direction, False
        solution = solution + energy / curvature * direction
        residual = residual - energy / curvature * image
        preconditioned = inverse(residual)
        previous, energy = energy, residual @ preconditioned
        if energy <= ENERGY_TOLERANCE * (load @ solution):
            return solution, True
        direction = preconditioned + energy / previous * direction
    return solution, False
