"""An objective: half a sum of squares that fits the data, plus a quadratic penalty."""

from abc import ABC, abstractmethod
from copy import copy
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse

from refschemes.fields import Array
from refschemes.solvers.elements.edges import split_matrix
from refschemes.solvers.factors import LinearMap, Matrix

ROUNDING = 1e-14  # of a residual, relative to the data
RIDGE = 1e-13  # keeps the Hessian's factors regular where the data say nothing of the coefficient's mean


class Penalty:
    """a' R a / 2, for a symmetric matrix R that is positive semidefinite."""

    def __init__(self, R: Matrix) -> None:
        self.R = Matrix(R)
        self.diagonal = self.R.diagonal()
        self.G, self.weights = split_matrix(self.R)

    def value(self, a: Array) -> float:
        return float(self.weights @ (self.G @ a) ** 2) / 2

    def gradient(self, a: Array) -> Array:
        return self.G.T @ (self.weights * (self.G @ a))

    def rounding(self, a: Array) -> float:
        """Of the root of the value, from that of a. A constant has none."""
        return np.finfo(float).eps * np.sqrt(self.diagonal @ a**2) if np.ptp(a) else 0.0


class Fit(ABC):
    """The sum of squares at one coefficient."""

    value: float

    @abstractmethod
    def gradient(self) -> Array: ...

    @abstractmethod
    def gauss_newton(self, step: Array) -> Array:
        """The Gauss-Newton Hessian, applied to a step."""

    @abstractmethod
    def inverse(self, R: Matrix) -> LinearMap:
        """load -> (Gauss-Newton Hessian + R)^-1 load"""

    def hessian(self, step: Array) -> Array:
        """The exact Hessian, applied to a step."""
        return self.gauss_newton(step)

    def guided_by_data(self) -> Fit | None:
        """A linearisation that is closer to the one at the minimiser, if there is any."""
        return None


class Objective(ABC):
    """Add a `Penalty` with +. A call returns the value and the gradient, as SciPy's optimisers want them."""

    def __init__(self, size: int, data_norm: float) -> None:
        self.size, self.rounding = size, ROUNDING * data_norm
        self.penalty = Penalty(Matrix((size, size)))

    @abstractmethod
    def fit(self, a: Array) -> Fit: ...

    def __add__(self, penalty: Penalty) -> Self:
        penalised = copy(self)
        penalised.penalty = Penalty(self.penalty.R + penalty.R) if self.penalty.R.nnz else penalty
        return penalised

    def __call__(self, a: Array) -> tuple[float, Array]:
        point = self.at(a)
        return point.value, point.gradient

    def at(self, a: Array) -> Point:
        return Point(self, a, self.fit(a))


class Point:
    """The objective at one coefficient."""

    def __init__(self, objective: Objective, a: Array, fit: Fit) -> None:
        self.objective, self.a, self.fit, self.penalty = objective, a, fit, objective.penalty
        self.value = fit.value + self.penalty.value(a)
        self.rounding = objective.rounding + self.penalty.rounding(a)  # of the root of the value

    @property
    def is_exact(self) -> bool:
        return bool(self.value <= self.rounding**2)

    @cached_property
    def gradient(self) -> Array:
        return self.fit.gradient() + self.penalty.gradient(self.a)

    def gauss_newton(self, step: Array) -> Array:
        return self.fit.gauss_newton(step) + self.penalty.gradient(step)

    def hessian(self, step: Array) -> Array:
        return self.fit.hessian(step) + self.penalty.gradient(step)

    @cached_property
    def response_to_constant(self) -> Array:
        return self.gauss_newton(np.ones_like(self.a))

    def inverse(self, diagonal: Array) -> LinearMap:
        """load -> (Gauss-Newton Hessian + diagonal)^-1 load.

        Beside a large penalty, the factors lose what the data say of a constant step. So that is solved for apart.
        """
        solve = self.fit.inverse(self.penalty.R + sparse.diags_array(diagonal + RIDGE * self.penalty.diagonal))
        response = self.response_to_constant + diagonal
        curvature = response.sum()
        if not 0 < curvature < self.penalty.diagonal.sum():
            return solve

        def with_constant_apart(load: Array) -> Array:
            constant = load.sum() / curvature
            rest = solve(load - constant * response)
            return rest + (constant - response @ rest / curvature)

        return with_constant_apart
