"""The linear system of one Newton step. Factors precondition conjugate gradients for as long as they serve."""

import numpy as np

from refschemes.errors import NotConvergedError
from refschemes.fields import Array
from refschemes.solvers.factors import LinearMap
from refschemes.solvers.gauss_newton.objective import Point

MOST_ITERATIONS = 12  # then new factors are cheaper
ENERGY_TOLERANCE = 1e-4  # two digits in the energy norm


class NewtonSystem:
    """Each step is (a Hessian + diagonal)^-1 load. It may leave `negligible` of the objective ungained."""

    def __init__(self, negligible: float) -> None:
        self.negligible = negligible
        self.inverse: LinearMap | None = None
        self.a = np.zeros(0)  # the coefficient that `inverse` was made with

    def gauss_newton_step(self, point: Point, diagonal: Array, load: Array) -> Array:
        if self.inverse and not self._is_fresh(point):
            step, converged = self._iterate(point.gauss_newton, point, diagonal, load)
            if converged:
                return step
            self.forget_factors()
        return self._factors(point, diagonal)(load)

    def exact_step(self, point: Point, diagonal: Array, load: Array) -> Array:
        """With the exact Hessian. If that is not positive definite, the result is still a direction of descent."""
        step, converged = self._iterate(point.hessian, point, diagonal, load)
        if converged or self._is_fresh(point):
            return step
        self.forget_factors()
        return self._iterate(point.hessian, point, diagonal, load)[0]

    def forget_factors(self) -> None:
        self.inverse = None

    def _iterate(self, hessian: LinearMap, point: Point, diagonal: Array, load: Array) -> tuple[Array, bool]:
        inverse = self._factors(point, diagonal)
        return conjugate_gradients(lambda v: hessian(v) + diagonal * v, inverse, load, self.negligible * point.value)

    def _is_fresh(self, point: Point) -> bool:
        return self.a is point.a

    def _factors(self, point: Point, diagonal: Array) -> LinearMap:
        if self.inverse:
            return self.inverse
        try:
            self.inverse, self.a = point.inverse(diagonal), point.a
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
