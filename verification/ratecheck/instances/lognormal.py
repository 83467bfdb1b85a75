"""Lognormal diffusion problems with psi_j of size c j^-alpha, and one whose Hermite expansion is known."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import hyp1f1

from refschemes.collocation import IndexSet
from refschemes.fields import Array

ETA = 16


@dataclass(frozen=True)
class Field:
    """rho_j = r j^(alpha - 1.05) makes the sum of rho_j |psi_j| finite, and 1/rho is in l_q."""

    alpha: float
    r: float
    q: float
    dimension: int = 2048

    def __str__(self) -> str:
        rho = f"rho_j = {self.r:g} j^{self.alpha - 1.05:g}"
        return f"{self.dimension} sine modes of size j^-{self.alpha:g} / 4; {rho}, eta = {ETA}, q = {self.q:g}"

    @property
    def rate(self) -> float:
        return 1 / self.q - 1 / 2

    @property
    def j(self) -> Array:
        return np.arange(1.0, self.dimension + 1)

    @property
    def rho(self) -> Array:
        return self.r * self.j ** (self.alpha - 1.05)

    def psi(self, points: Array) -> Array:
        """On the square, the products of sines go by increasing frequency."""
        waves = self.j[:, None]
        if len(points) == 2:
            pairs = np.mgrid[1:64, 1:64].reshape(2, -1).T
            waves = pairs[np.argsort(np.sum(pairs**2, axis=1), kind="stable")[: self.dimension]].astype(float)
        return self.j[:, None] ** -self.alpha / 4 * np.sin(np.pi * waves[..., None] * points).prod(axis=1)


SLOW, FAST = Field(alpha=2.5, r=3, q=0.7), Field(alpha=3, r=4, q=0.52)


class FreeEnd:
    """With u'(1) = 0 in place of u(1) = 0, u' = (1 - x)/a. Called like the references' models."""

    def __init__(self, psi: Any, cells: int) -> None:
        x = (np.arange(cells) + 0.5) / cells
        self.psi, self.scale = psi(x[None]), (1 - x) / np.sqrt(cells)

    def __call__(self, y: Array) -> Array:
        return self.scale * np.exp(-y @ self.psi[: y.shape[1]])

    def exact_error(self, indices: IndexSet, coefficients: Array | None = None) -> float:
        """By Parseval; without `coefficients`, of the best approximation on these indices.

        The coefficient of H_s is (1 - x) exp(v/2) times the product of (-psi_j)^s_j / sqrt(s_j!).
        """
        v, one = np.sum(self.psi**2, axis=0), np.ones_like(self.scale)
        terms = np.array(
            [
                math.prod(((-self.psi[j]) ** k / math.factorial(k) ** 0.5 for j, k in s), start=one)
                for s in indices.indices
            ]
        )
        # All the squares add up to exp(v). Orders 0 and 1 are cancelled by hand, or rounding would drown the tail.
        linear = np.array([((j, 1),) not in indices.row for j in range(len(self.psi))])
        higher = np.array([sum(k for _, k in s) > 1 for s in indices.indices])
        tail = np.sum(self.psi[linear] ** 2, axis=0) + v**2 / 2 * hyp1f1(1, 3, v) - np.sum(terms[higher] ** 2, axis=0)
        amplitude = self.scale * np.exp(v / 2)
        inside = 0 if coefficients is None else np.sum((coefficients - amplitude * terms) ** 2)
        return float(np.sqrt(inside + amplitude**2 @ tail))


def gaussian_samples(rng: np.random.Generator, count: int, dimension: int) -> tuple[Array, Array]:
    """Points and importance weights. The error has heavy tails in the leading variables, so those are spread."""
    y, spread = rng.standard_normal((count, dimension)), np.array([1.6, 1.4, 1.25, 1.15])
    weights = np.prod(spread * np.exp(-(spread**2 - 1) * y[:, : len(spread)] ** 2 / 2), axis=1)
    y[:, : len(spread)] *= spread
    return y, weights


def sampled_error(difference: Array, weights: Array) -> dict[str, float]:
    """The norm in L2(gamma; V), from one sample per row."""
    squares = weights * np.sum(difference**2, axis=1)
    error = float(np.sqrt(squares.mean()))
    return {"sampled error": error, "standard error": squares.std(ddof=1) / np.sqrt(len(squares)) / (2 * error or 1)}


def peaks(indices: IndexSet) -> Array:
    """Near y_j = +-sqrt(2 s_j) the weighted |H_s| is largest. Gaussian samples all have a vanishing weight."""
    corners = np.sqrt(2 * np.pad(indices.to_array(), [(0, 0), (0, indices.dimension - indices.active)]))
    return np.vstack([corners, -corners])


def weighted_maximum(y: Array, difference: Array) -> float:
    return float(np.max(np.linalg.norm(difference, axis=1) * np.exp(-np.sum(y**2, axis=1) / 4)))
