"""Noisy states for the mixed and the physics-informed loss."""

from types import SimpleNamespace
from typing import Any

import numpy as np
import sympy
from scipy.fft import dst
from sympy import cos, pi, sin, tanh

from ratecheck.instances.domains import GAUSS, Rule, Sampler, warped_rectangle
from ratecheck.instances.manufactured import DiffusionSolution, Function, x, y, z
from refschemes.fields import Array

BOX: dict[str, Any] = {"lower": 0.25, "upper": 4, "start": 1}
SQUARE = DiffusionSolution(1 + 2 * sin(2 * pi * x) * cos(pi * y) / 5, sin(pi * x) * sin(pi * y), dim=2)
RIPPLE = Function(2 * sin(2 * pi * x) * sin(2 * pi * y), (x, y))  # its L2 norm is 1
ROD = 1 + cos(pi * x) / 4
WIDTH = sympy.Symbol("l", positive=True)
BUMPED = Function(ROD + sympy.sqrt(WIDTH) * (1 - tanh(x / WIDTH) ** 2), (x, WIDTH))  # cosh would overflow


class Rippled:
    """The unit square, with smooth noise whose spectral H^s norm is delta."""

    dim, sides = 2, [(0, 1)] * 2
    exact, ripple, eigenvalue = SQUARE, RIPPLE, 8 * np.pi**2
    points_per_side, fine_points_per_side = 18, 27

    def __init__(self, delta: float, s: float) -> None:
        self.delta, self.amplitude = delta, delta / (1 + self.eigenvalue) ** (s / 2)
        self.a, self.f, self.weight = self.exact.a, self.exact.f, self.exact.weight

    def rules(self, sampler: Sampler, fine: bool = False) -> tuple[Rule, Rule]:
        counts = [self.fine_points_per_side if fine else self.points_per_side] * self.dim
        return sampler.box(self.sides, counts), sampler.faces(self.sides, counts)

    def data(self, points: Array) -> tuple[Array, Array]:
        values = self.exact.u(points) + self.amplitude * self.ripple(points)
        return values, (self.exact.u.gradient(points) + self.amplitude * self.ripple.gradient(points)).T

    def rival(self, points: Array) -> SimpleNamespace:
        """The truth, as a solution of either scheme."""
        a, du = self.exact.a(points), self.exact.u.gradient(points).T
        state = {"state": self.exact.u(points), "state_gradient": du, "state_laplacian": self.exact.u.laplacian(points)}
        flux = {"flux": a[:, None] * du, "flux_divergence": -self.f(points)}
        return SimpleNamespace(coefficient=a, coefficient_gradient=self.exact.a.gradient(points).T, **state, **flux)


class WarpedRippled(Rippled):
    """Its training points lie in bent rows. Between straight ones, a network could hide a step."""

    def rules(self, sampler: Sampler, fine: bool = False) -> tuple[Rule, Rule]:
        domain, boundary = super().rules(sampler, fine)
        return domain if fine else warped_rectangle(self.sides, [self.points_per_side] * self.dim), boundary


class RippledCube(WarpedRippled):
    dim, sides = 3, [(0, 1)] * 3
    exact = DiffusionSolution(1 + sin(2 * x + y - z) / 4, sin(pi * x) * sin(pi * y) * sin(pi * z), dim=3)
    ripple, eigenvalue = Function(8**0.5 * sin(2 * pi * x) * sin(pi * y) * sin(pi * z), (x, y, z)), 6 * np.pi**2
    points_per_side, fine_points_per_side = 8, 11


class Bumped:
    """-(a u')' = 1 on (-1, 1). The data are the state of a coefficient with a bump of `width` where u' = 0."""

    dim, a, f = 1, Function(ROD, (x,)), Function(sympy.Integer(1), (x,))

    def __init__(self, width: float, s: float) -> None:
        self.width, count = width, 2**13
        grid = np.linspace(-1, 1, count + 1)[1:-1]
        noise = self._state(grid, self._bumped) - self._state(grid, self.a)
        frequencies = np.pi / 2 * np.arange(1, count)
        self.delta = float(np.linalg.norm((1 + frequencies**2) ** (s / 2) * dst(noise, type=1) / count))

    def rules(self, sampler: Sampler, fine: bool = False) -> tuple[Rule, Rule]:
        edges = np.r_[np.geomspace(self.width / 2, 0.5, int(np.log2(1 / self.width)) + 2), 0.75, 1]
        return sampler.panels(np.r_[-edges[::-1], 0, edges], 15 if fine else 10), sampler.faces([(-1, 1)], [1])

    def data(self, points: Array) -> tuple[Array, Array]:
        return self._state(points[0], self._bumped), (-points / self._bumped(points)).T

    def rival(self, points: Array) -> SimpleNamespace:
        """The coefficient with the bump, which fits the data exactly."""
        a, da, (z, dz) = self._bumped(points), BUMPED.gradient([points[0], self.width])[0], self.data(points)
        state = {"state": z, "state_gradient": dz, "state_laplacian": -(1 + da * dz[:, 0]) / a}
        flux = {"flux": -points.T, "flux_divergence": -self.f(points)}
        return SimpleNamespace(coefficient=a, coefficient_gradient=da[:, None], **state, **flux)

    def _bumped(self, points: Array) -> Array:
        return BUMPED([points[0], self.width])

    @staticmethod
    def _state(places: Array, a: Any) -> Array:
        """The integral of s / a(s) from |x| to 1, panel by panel."""
        edges, index = np.unique(np.r_[np.abs(places), np.linspace(0, 1, 1025)], return_inverse=True)
        unit, lengths = GAUSS.box([(0, 1)], [6]), np.diff(edges)
        s = edges[:-1, None] + lengths[:, None] * unit.x
        panels = lengths * (s / a(s[None]) @ unit.weights)
        return np.r_[np.cumsum(panels[::-1])[::-1], 0][index[: len(places)]]


Data = Rippled | Bumped


def boundary_flux(data: Data, boundary: Rule) -> Array:
    return data.a(boundary.x)[:, None] * data.data(boundary.x)[1]
