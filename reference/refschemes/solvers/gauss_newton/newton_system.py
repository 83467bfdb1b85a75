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
    def __init__(self, negligible: float) -> None:
        self.negligible = negligible  # the share of the objective that a step may leave ungained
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
        if step is None:
            step, _ = conjugate_gradients(
                matrix, self._new_factors(point, diagonal), load, self.negligible * point.value
            )
        return step

    def forget_factors(self) -> None:
        self.inverse = None

    def _with_old_factors(self, point: Point, matrix: LinearMap, diagonal: Array, load: Array) -> Array | None:
        unnoticed = point.penalty.diagonal / len(load)
        if not (self.inverse and np.allclose(diagonal, self.diagonal, rtol=SAME_DIAGONAL, atol=unnoticed)):
            return None
        step, converged = conjugate_gradients(matrix, self.inverse, load, self.negligible * point.value)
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


def conjugate_gradients(matrix: LinearMap, inverse: LinearMap, load: Array, negligible: float) -> tuple[Array, bool]:
    """The solution and whether it has converged; cut short at negative curvature.

    SciPy's `cg` has no such stop, and tests the Euclidean residual, which is blind to most modes here.
    """
    solution, residual = np.zeros_like(load), load
    direction = inverse(residual)
    energy, gain = float(residual @ direction), 0.0
    for _ in range(MOST_ITERATIONS):
        image = matrix(direction)
        if (curvature := float(direction @ image)) <= 0:
            return solution if solution.any() else direction, False
        solution = solution + energy / curvature * direction
        last_gain, gain = gain, energy / curvature * energy
        next_gain = gain * (gain / last_gain if last_gain > gain else 1)  # if the gains go on falling as they did
        allowed = max(ENERGY_TOLERANCE * float(load @ solution), negligible)
        if next_gain <= allowed:
            return solution, True
        residual = residual - energy / curvature * image
        preconditioned = inverse(residual)
        previous, energy = energy, float(residual @ preconditioned)
        if energy <= allowed:
            return solution, True
        direction = preconditioned + energy / previous * direction
    return solution, False
