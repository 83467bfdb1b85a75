"""Problems for `tikhonov_continuous`, and the limit that a ladder of its answers tends to."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property, reduce
from itertools import product

import numpy as np
from scipy import sparse
from scipy.special import eval_sh_legendre

from ratecheck.instances.diffusion_problems import WIDE
from ratecheck.instances.domains import GAUSS
from ratecheck.instances.manufactured import DiffusionSolution
from ratecheck.instances.spectral import SmoothInversion, lobatto
from refschemes.fem import ContinuousProblem
from refschemes.fields import Array

VALIDATION_POINTS = {1: 1000, 2: 4000}  # by dimension
IRRATIONAL_STEPS = {1: [0.6180339887498949], 2: [0.7548776662466927, 0.5698402909980532]}
GAUSS_POINTS = 4  # per cell of the data's grid and axis
SMOOTH_DEGREE = 6
LEVELS_TO_EXTRAPOLATE = 4


@cache
def validation_points(dim: int) -> Array:
    """Evenly spread, of equal weight, and in step with no mesh."""
    return np.outer(np.arange(1, VALIDATION_POINTS[dim] + 1), IRRATIONAL_STEPS[dim]) % 1


def grid(dim: int, resolution: int) -> Array:
    """One coordinate per row."""
    return np.indices([2 * resolution + 1] * dim).reshape(dim, -1) / (2 * resolution)


def root_mean_square(values: Array) -> float:
    return float(np.sqrt(np.mean(values**2)))


def noisy_problem(
    exact: DiffusionSolution, resolution: int, delta: float, gamma: float, rng: np.random.Generator
) -> ContinuousProblem:
    """White noise, of the size that puts the multilinear data at a distance of exactly delta from the state."""
    points = grid(exact.dim, resolution)
    side = GAUSS.panels(np.linspace(0, 1, 2 * resolution + 1), GAUSS_POINTS)
    weights = np.prod(np.meshgrid(*[side.weights] * exact.dim), axis=0).ravel()
    gauss_points = np.reshape(np.meshgrid(*[side.x[0]] * exact.dim, indexing="ij"), (exact.dim, -1))
    hats = np.maximum(1 - np.abs(2 * resolution * side.points - np.arange(2 * resolution + 1)), 0)
    multilinear = reduce(sparse.kron, [sparse.csr_array(hats)] * exact.dim)

    direction = rng.standard_normal(points.shape[1])
    error, noise = multilinear @ exact.u(points) - exact.u(gauss_points), multilinear @ direction
    sizes = np.roots([weights @ noise**2, 2 * weights @ (noise * error), weights @ error**2 - delta**2])
    data = exact.u(points) + np.real_if_close(sizes).max() * direction
    return ContinuousProblem(resolution, points.T, exact.f(points), data, gamma, *WIDE, 2, validation_points(exact.dim))


@dataclass(frozen=True)
class Limit:
    """The minimiser of a smooth problem, and other coefficients' relative distance from it."""

    inversion: SmoothInversion

    def problem(self, resolution: int) -> ContinuousProblem:
        of, points = self.inversion, grid(self.inversion.dim, resolution)
        fields = of.source(points), of.data(points), of.gamma, of.lower, of.upper, of.start
        return ContinuousProblem(resolution, points.T, *fields, validation_points(of.dim))

    @cached_property
    def nodal(self) -> Array:
        return self.inversion.minimiser(lobatto(self.inversion.dim))

    @cached_property
    def values(self) -> Array:
        return self._at_validation_points(self.nodal)

    def distance(self, a: Array) -> float:
        return root_mean_square(a - self.values) / root_mean_square(self.values)

    def smooth_offset(self, a: Array) -> Array:
        """The part of the relative difference that is a polynomial of low degree. Its length is its L2 norm."""
        return _smooth_modes(self.inversion.dim).T @ (a - self.values) / np.linalg.norm(self.values)

    def offset_of(self, other: SmoothInversion) -> Array:
        """The smooth offset of another problem's minimiser."""
        return self.smooth_offset(self._at_validation_points(other.minimiser(lobatto(other.dim), self.nodal)))

    def extrapolated_offset(self, widths: Array, answers: Sequence[Array]) -> tuple[Array, float]:
        """The smooth offset at h = 0, by a parabola in h, and its uncertainty.

        The jumps of a coefficient that is constant on cells would hide a small offset, but they are not smooth.
        """
        offsets = np.array([self.smooth_offset(a) for a in answers])
        without_coarsest = np.polyfit(widths[1:], offsets[1:], deg=2)[-1]
        without_finest = np.polyfit(widths[:-1], offsets[:-1], deg=2)[-1]
        return without_coarsest, float(np.linalg.norm(without_coarsest - without_finest))

    def _at_validation_points(self, nodal: Array) -> Array:
        return lobatto(self.inversion.dim).values(nodal, validation_points(self.inversion.dim))


@cache
def _smooth_modes(dim: int) -> Array:
    degrees = [k for k in product(range(SMOOTH_DEGREE + 1), repeat=dim) if sum(k) <= SMOOTH_DEGREE]
    polynomials = [eval_sh_legendre(k, validation_points(dim)).prod(axis=1) for k in degrees]
    return np.linalg.qr(np.transpose(polynomials))[0]
