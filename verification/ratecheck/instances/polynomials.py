"""Polynomials of low degree, as changes to the fields of a trained scheme's answer."""

from itertools import product

import numpy as np
from numpy.polynomial.legendre import legder, legval

from refschemes.fields import Array

Change = dict[str, Array]  # by field, what each of K directions adds to it: its shape, and then K


class Polynomials:
    """Products of Legendre polynomials on the box around the points, up to a total degree."""

    def __init__(self, points: Array, degree: int) -> None:
        self.half = np.ptp(points, axis=0) / 2
        self.scaled = (points - points.min(axis=0)) / self.half - 1
        self.degree, self.axes = degree, range(points.shape[1])
        self.powers = np.array([p for p in product(range(degree + 1), repeat=len(self.axes)) if sum(p) <= degree])

    def derivative(self, *axes: int) -> Array:
        """One row per point and one column per polynomial. Without axes, these are the values."""
        values = np.ones((len(self.scaled), len(self.powers)))
        for axis in self.axes:
            series = legder(np.eye(self.degree + 1), axes.count(axis), scl=1 / self.half[axis])
            values *= legval(self.scaled[:, axis], series)[self.powers[:, axis]].T
        return values

    def values(self, name: str) -> Change:
        return {name: self.derivative()}

    def with_gradient(self, name: str) -> Change:
        gradient = np.stack([self.derivative(axis) for axis in self.axes], axis=1)
        return self.values(name) | {f"{name}_gradient": gradient}

    def with_laplacian(self, name: str) -> Change:
        laplacian = np.sum([self.derivative(axis, axis) for axis in self.axes], axis=0)
        return self.with_gradient(name) | {f"{name}_laplacian": laplacian}

    def columns(self, name: str, count: int) -> Change:
        """For a field with `count` columns, each of which changes by itself."""
        return {name: np.kron(np.eye(count), self.derivative()[:, None]).astype(float)}
