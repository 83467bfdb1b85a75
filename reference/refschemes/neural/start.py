"""Seeded networks to start from. They are drawn by NumPy, so that every device gets the same ones."""

from itertools import pairwise
from types import SimpleNamespace

import numpy as np

from refschemes.fields import Array, Indices, Record, require
from refschemes.neural import backend as torch
from refschemes.neural.backend import Tensor
from refschemes.neural.network import Network

MOST_PARAMETERS = 10_000  # the normal equations then take 2.4 GB
MOST_ENTRIES = 3e8  # of the Jacobian, which then takes 2.4 GB


def check_size(rows: int, parameters: int) -> None:
    require(parameters <= MOST_PARAMETERS, f"`hidden` gives more than {MOST_PARAMETERS} parameters in all")
    size = f"{rows} residuals times {parameters} parameters"
    require(rows * parameters <= MOST_ENTRIES, f"{size} exceed {MOST_ENTRIES:.0e}; use fewer points or neurons")


def unit(size: Array | float) -> Array:
    """The nearest power of ten, and 1 for 0."""
    return np.float_power(10, np.round(np.log10(np.where(size, size, 1))))


def lowest_eigenvalue(points: Array) -> float:
    """Of the Laplacian on the box around the points. It tells a state's size from that of its source."""
    return float(np.sum((np.pi / _extent(points)) ** 2))


def _extent(points: Array) -> Array:
    return np.ptp(points, axis=0) + (np.ptp(points, axis=0) == 0)


class Workbench:
    """Makes the tensors and networks of one problem."""

    def __init__(self, seed: int, device: str) -> None:
        self.rng, self.device = np.random.default_rng(seed), device
        self.parameters = 0

    def tensor(self, values: Array) -> Tensor:
        return torch.as_tensor(np.array(values, dtype=float, order="C"), device=self.device)

    def root(self, weights: Array) -> Tensor:
        """The factors that turn a quadrature rule into a sum of squares."""
        return self.tensor(np.sqrt(weights))

    def fields(self, problem: Record) -> SimpleNamespace:
        """The problem, with its arrays as tensors."""
        return SimpleNamespace(**{name: self.tensor(v) if np.ndim(v) else v for name, v in vars(problem).items()})

    def network(
        self,
        points: Array,
        hidden: Indices,
        outputs: int = 1,
        value: float = 0,
        like: Array | float = 0,
        steepness: float = 1,
    ) -> Network:
        """Close to the constant `value`, for a function as large as that or `like`. Each first neuron turns at
        one of the `points`, over the distance that holds a third of them, so it is steep where they crowd."""
        length, size = unit(np.ptp(points, axis=0)), float(unit(value or np.abs(like).max()))
        origin = length * np.trunc(np.clip(0, points.min(axis=0), points.max(axis=0)) / length)
        points, (count, d) = (points - origin) / length, points.shape
        self.parameters += sum(rows * (columns + 1) for columns, rows in pairwise([d, *hidden, outputs]))
        check_size(count, self.parameters)
        centres = points[self.rng.choice(count, hidden[0], replace=count < hidden[0])]
        extent = _extent(points)
        reach = np.array([np.quantile(np.linalg.norm((points - c) / extent, axis=1), 1 / 3) for c in centres])
        A = steepness * self.rng.standard_normal((hidden[0], d)) / extent / np.maximum(reach, 1e-6)[:, None] * 0.75
        layers = [np.c_[A, 0.3 * self.rng.standard_normal(hidden[0]) - (A * centres).sum(axis=1)]]
        for columns, rows in pairwise([*hidden, outputs]):
            layers.append(np.c_[self.rng.normal(0, (2 / (rows + columns)) ** 0.5, (rows, columns)), np.zeros(rows)])
        layers[-1] *= 0.1
        layers[-1][:, -1] = value / size
        return Network([self.tensor(layer) for layer in layers], self.tensor(origin), self.tensor(length), size)
