"""The checker's own minimiser of the continuous problem (3.16), by a spectral method on the unit interval or square.

The coefficient and the state are polynomials, given by their values at the Gauss-Lobatto nodes.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, reduce

import numpy as np
from numpy.polynomial import legendre
from scipy import sparse
from scipy.interpolate import BarycentricInterpolator
from scipy.linalg import cho_factor, cho_solve, solve

from ratecheck.errors import UndecidedError
from ratecheck.instances.manufactured import Function
from refschemes.fields import Array

DEGREES = {1: 128, 2: 24}  # by dimension
MOST_STEPS, MOST_HALVINGS = 100, 30
TOLERANCE = 1e-10  # on the decrease that a step promises, relative to the objective
NOT_CONVERGED = "The checker's own minimiser of the continuous problem did not converge."


class Lobatto:
    def __init__(self, dim: int, degree: int) -> None:
        last = legendre.Legendre.basis(degree, domain=[0, 1])
        self.side = np.r_[0, np.real_if_close(last.deriv().roots()), 1]
        side_weights = 1 / (degree * (degree + 1) * last(self.side) ** 2)
        self.lagrange = BarycentricInterpolator(self.side, np.eye(degree + 1), wi=1 / last(self.side))
        along, identity = self.lagrange.derivative(self.side), sparse.eye_array(degree + 1)
        self.dim, self.weights = dim, reduce(np.kron, [side_weights] * dim)
        self.nodes = np.reshape(np.meshgrid(*[self.side] * dim, indexing="ij"), (dim, -1))
        self.inside = np.all((self.nodes > 0) & (self.nodes < 1), axis=0)
        derivatives = [along] if dim == 1 else [sparse.kron(along, identity), sparse.kron(identity, along)]
        self.gradient = sparse.vstack([sparse.csr_array(derivative) for derivative in derivatives], format="csr")
        self.gradient_weights = np.tile(self.weights, dim)

    def values(self, nodal: Array, points: Array) -> Array:
        """At one point per row."""
        first = self.lagrange(points[:, 0]) @ nodal.reshape([len(self.side)] * self.dim)
        return first if self.dim == 1 else np.sum(first * self.lagrange(points[:, 1]), axis=1)


@cache
def lobatto(dim: int) -> Lobatto:
    return Lobatto(dim, DEGREES[dim])


Penalty = Callable[[Lobatto, Array], tuple[Array, sparse.csr_array]]  # residuals, and their Jacobian


def seminorm(grid: Lobatto, a: Array) -> tuple[Array, sparse.csr_array]:
    root = sparse.diags_array(grid.gradient_weights**0.5) @ grid.gradient
    return root @ a, root


def full_norm(grid: Lobatto, a: Array) -> tuple[Array, sparse.csr_array]:
    root = sparse.vstack([seminorm(grid, a)[1], sparse.diags_array(grid.weights**0.5)], format="csr")
    return root @ a, root


def seminorm_of_logarithm(grid: Lobatto, a: Array) -> tuple[Array, sparse.csr_array]:
    residuals, root = seminorm(grid, np.log(a))
    return residuals, root @ sparse.diags_array(1 / a)


@dataclass(frozen=True)
class SmoothInversion:
    dim: int
    source: Function
    data: Function
    gamma: float
    lower: float
    upper: float
    start: float
    penalty: Penalty = seminorm

    def minimiser(self, grid: Lobatto, a: Array | None = None) -> Array:
        """By projected Gauss-Newton steps, from `a` or the start."""
        point = _Linearised(self, grid, np.full(len(grid.weights), float(self.start)) if a is None else a)
        for _ in range(MOST_STEPS):
            a, (g, H) = point.a, point.derivatives()
            step = self._step(a, g, H)
            if -g @ step <= TOLERANCE * point.value:
                return a
            lengths = 0.5 ** np.arange(MOST_HALVINGS)
            trials = (_Linearised(self, grid, np.clip(a + t * step, self.lower, self.upper)) for t in lengths)
            point = next((trial for trial in trials if trial.value < point.value), point)
        raise UndecidedError(NOT_CONVERGED)

    def _step(self, a: Array, g: Array, H: Array) -> Array:
        """The least of the quadratic model in the box, by active-set updates."""
        bound = np.where((a <= self.lower) & (g > 0) | (a >= self.upper) & (g < 0), a, np.nan)
        for _ in range(MOST_STEPS):
            free = np.isnan(bound)
            step = np.nan_to_num(bound - a)
            step[free] = solve(H[np.ix_(free, free)], -(g + H @ step)[free], assume_a="pos")
            wanted = a + step - (g + H @ step) / H.diagonal()
            updated = np.select([wanted < self.lower, wanted > self.upper], [self.lower, self.upper], np.nan)
            if np.array_equal(updated, bound, equal_nan=True):
                return step
            bound = updated
        raise UndecidedError(NOT_CONVERGED)


class _Linearised:
    def __init__(self, inversion: SmoothInversion, grid: Lobatto, a: Array) -> None:
        self.gamma, self.grid, self.a = inversion.gamma, grid, a
        self.G = grid.gradient[:, grid.inside]
        K = self.G.T @ sparse.diags_array(grid.gradient_weights * np.tile(a, grid.dim)) @ self.G
        self.factors = cho_factor(K.toarray())
        self.u = cho_solve(self.factors, (grid.weights * inversion.source(grid.nodes))[grid.inside])
        self.misfit = -inversion.data(grid.nodes)
        self.misfit[grid.inside] += self.u
        self.roughness, self.B = inversion.penalty(grid, a)
        self.value = (grid.weights @ self.misfit**2 + self.gamma * self.roughness @ self.roughness) / 2

    def derivatives(self) -> tuple[Array, Array]:
        """The gradient, and the Gauss-Newton Hessian."""
        grid, weights = self.grid, self.grid.weights[self.grid.inside]
        each_axis = sparse.vstack([sparse.eye_array(len(self.a))] * grid.dim)
        coupling = self.G.T @ sparse.diags_array(grid.gradient_weights * (self.G @ self.u)) @ each_axis
        J = -cho_solve(self.factors, coupling.toarray())
        gradient = J.T @ (weights * self.misfit[grid.inside]) + self.gamma * self.B.T @ self.roughness
        return gradient, (J.T * weights) @ J + self.gamma * (self.B.T @ self.B).toarray()
