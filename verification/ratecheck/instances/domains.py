"""Quadrature on boxes and balls, by Gauss, Sobol or independent random points."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import pairwise, product
from typing import Any

import numpy as np
from numpy.polynomial.legendre import leggauss

from refschemes.fields import Array

KINDS = ("gauss", "sobol", "random")
GOLDEN = (5**0.5 - 1) / 2
WARP = 0.4  # the most by which a warped rule stretches an axis


@dataclass(frozen=True)
class Rule:
    points: Array  # n x d
    weights: Array
    normals: Array  # on a boundary; else n x 0

    @property
    def x(self) -> Array:
        """As a `Function` takes them."""
        return self.points.T

    def square(self, values: Array) -> float:
        """The squared L2 norm, of scalars or vectors."""
        return float(np.sum(self.weights @ values**2))

    def norm(self, values: Array) -> float:
        return self.square(values) ** 0.5

    def fields(self, prefix: str = "") -> dict[str, Any]:
        """By their names in a problem."""
        return {f"{prefix}points": self.points, f"{prefix}weights": self.weights}


@dataclass(frozen=True)
class Sampler:
    """`counts` are Gauss points per axis. The other kinds take twice as many in all, up to a power of 2."""

    kind: str = "gauss"
    rng: np.random.Generator | None = None
    samples: int | None = None  # if given, the other kinds take so many instead

    def box(self, sides: Sequence[tuple[float, float]], counts: Sequence[int]) -> Rule:
        unit, weights = self._cube(counts)
        lower, upper = np.reshape(sides, (-1, 2)).T
        return Rule(lower + (upper - lower) * unit, weights * np.prod(upper - lower), unit[:, :0])

    def faces(self, sides: Sequence[tuple[float, float]], counts: Sequence[int], axes: int | None = None) -> Rule:
        """The boundary of a box, across its first `axes` axes."""
        rules = []
        for axis, end in product(range(axes or len(sides)), (0, 1)):
            face = self.box([*sides[:axis], *sides[axis + 1 :]], [*counts[:axis], *counts[axis + 1 :]])
            points = np.insert(face.points, axis, sides[axis][end], axis=1)
            rules.append(Rule(points, face.weights, 0 * points + (2 * end - 1) * np.eye(len(sides))[axis]))
        return joined(rules)

    def panels(self, edges: Array, count: int) -> Rule:
        return joined([self.box([side], [count]) for side in pairwise(edges)])

    def ball(self, counts: Sequence[int], radius: float = 1) -> Rule:
        """Counts along the radius, in 3D along the axis, and around it."""
        (unit, weights), d = self._cube(counts, periodic=True), len(counts)
        r, density = (unit[:, 0], d * unit[:, 0] ** (d - 1)) if self.kind == "gauss" else (unit[:, 0] ** (1 / d), 1)
        volume = 2 * np.pi * (d - 1) * radius**d / d
        return Rule(radius * r[:, None] * _directions(unit[:, 1:]), volume * density * weights, unit[:, :0])

    def sphere(self, counts: Sequence[int]) -> Rule:
        unit, weights = self._cube(counts, periodic=True)
        return Rule(_directions(unit), 2 * np.pi * len(counts) * weights, _directions(unit))

    def _cube(self, counts: Sequence[int], periodic: bool = False) -> tuple[Array, Array]:
        if not counts:
            return np.zeros((1, 0)), np.ones(1)
        if self.kind == "gauss":
            axes = [((nodes + 1) / 2, weights / 2) for nodes, weights in map(leggauss, counts)]
            if periodic:  # the midpoint rule is Gauss's for the last axis, an angle
                axes[-1] = (np.arange(counts[-1]) + 0.5) / counts[-1], np.full(counts[-1], 1 / counts[-1])
            nodes, weights = zip(*axes, strict=True)
            return np.array(list(product(*nodes))), reduce(np.kron, weights)
        from scipy.stats import qmc  # slow to import

        rng = np.random.default_rng(self.rng)
        size = self.samples or 2 ** int(np.ceil(np.log2(2 * np.prod(counts))))
        unit = qmc.Sobol(len(counts), rng=rng).random(size) if self.kind == "sobol" else rng.random((size, len(counts)))
        return unit, np.full(size, 1 / size)


GAUSS = Sampler()


def joined(rules: Sequence[Rule]) -> Rule:
    return Rule(*(np.concatenate(parts) for parts in zip(*(vars(rule).values() for rule in rules), strict=True)))


def twisted_disc(rings: int, spokes: int, radius: float = 1) -> Rule:
    """Gauss's rule, with each ring turned against the last. On few rings, a network could hide a step between them."""
    rule = GAUSS.ball([rings, spokes], radius)
    turned = rule.points @ [1, 1j] * np.exp(2j * np.pi * GOLDEN / spokes * np.repeat(np.arange(rings), spokes))
    return Rule(np.c_[turned.real, turned.imag], rule.weights, rule.normals)


def warped_rectangle(sides: Sequence[tuple[float, float]], counts: Sequence[int]) -> Rule:
    """Gauss's rule on a rectangle or box, with its rows bent. Between straight ones, a network could hide a ripple."""
    unit, (lower, upper) = GAUSS.box([(0, 1)] * len(sides), counts), np.transpose(sides)
    points, weights = unit.points.copy(), unit.weights * np.prod(upper - lower)
    for axis in range(len(sides)):
        s, bend = np.pi * points[:, axis], WARP * np.cos(2 * np.pi * points[:, axis - 1] + 1)
        weights *= 1 + bend * np.cos(s)
        points[:, axis] += bend * np.sin(s) / np.pi
    return Rule(lower + (upper - lower) * points, weights, unit.normals)


def _directions(unit: Array) -> Array:
    """The unit interval onto the circle, or the square onto the sphere, keeping the measure."""
    angle, height = 2 * np.pi * unit[:, -1], 2 * unit[:, :-1] - 1
    return np.c_[np.sqrt(1 - (height**2).sum(axis=1, keepdims=True)) * np.c_[np.cos(angle), np.sin(angle)], height]
