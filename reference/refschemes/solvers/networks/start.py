"""Seeded networks to start from, in the problem's units. NumPy draws them, so every device gets the same ones."""

from dataclasses import dataclass
from itertools import pairwise
from types import SimpleNamespace
from typing import Any

import numpy as np

from refschemes.fields import Array, Indices, require
from refschemes.solvers.networks import backend as torch
from refschemes.solvers.networks.backend import Tensor
from refschemes.solvers.networks.network import Network

MOST_PARAMETERS = 10_000  # the normal equations then take 2.4 GB
MOST_ENTRIES = 3e8  # of the Jacobian, which then takes 2.4 GB
SHARE, SLOPE, JITTER = 1 / 3, 0.75, 0.3  # a first neuron rises by about SLOPE across this share of the points
LEAST_REACH = 1e-6  # of the points' extent; below it they coincide
RIPPLE = 0.1  # the size of the last layer, beside Glorot's


def check_size(rows: int, parameters: int) -> None:
    require(parameters <= MOST_PARAMETERS, f"`hidden` gives more than {MOST_PARAMETERS} parameters in all")
    size = f"{rows} residuals times {parameters} parameters"
    require(rows * parameters <= MOST_ENTRIES, f"{size} exceed {MOST_ENTRIES:.0e}; use fewer points or neurons")


def as_tensor(values: Any, device: str = "cpu") -> Tensor:
    """A copy in double precision."""
    return torch.as_tensor(np.array(values, dtype=float, order="C"), device=device)


def unit(size: Array | float) -> Array:
    """The nearest power of ten, and 1 for 0."""
    return np.float_power(10, np.round(np.log10(np.where(size, size, 1))))


def lowest_eigenvalue(points: Array) -> float:
    """Of the Laplacian on the box around the points. It tells a state's size from that of its source."""
    return float(np.sum((np.pi / _extent(points)) ** 2))


def _extent(points: Array) -> Array:
    return np.ptp(points, axis=0) + (np.ptp(points, axis=0) == 0)


@dataclass(frozen=True)
class Recipe:
    """How a network is drawn."""

    points: Tensor  # at which it is trained
    scaled_points: Array  # the same, in its units
    widths: list[int]
    steepness: float

    @property
    def parameters(self) -> int:
        return sum(rows * (columns + 1) for columns, rows in pairwise(self.widths))

    def layers(self, rng: np.random.Generator) -> list[Array]:
        """Each first neuron turns at one of the points, and is steep where they crowd."""
        points, extent = self.scaled_points, _extent(self.scaled_points)
        d, neurons = self.widths[:2]
        centres = points[rng.choice(len(points), neurons, replace=len(points) < neurons)]
        reach = np.array([np.quantile(np.linalg.norm((points - c) / extent, axis=1), SHARE) for c in centres])
        reach[reach < LEAST_REACH] = 1
        A = self.steepness * rng.standard_normal((neurons, d)) / extent / reach[:, None] * SLOPE
        layers = [np.c_[A, JITTER * rng.standard_normal(neurons) - (A * centres).sum(axis=1)]]
        for columns, rows in pairwise(self.widths[1:]):
            glorot = rng.normal(0, (2 / (rows + columns)) ** 0.5, (rows, columns))
            layers.append(np.c_[glorot, np.zeros(rows)])
        layers[-1] *= RIPPLE
        return layers


@dataclass(frozen=True)
class Range:
    """Where a coefficient starts, and where it should stay."""

    start: float
    lower: float
    upper: float


class Workbench:
    """Makes the tensors and networks of one problem, and remembers how, so that training can start again."""

    def __init__(self, seed: int, hidden: Indices, device: str = "cpu") -> None:
        self.rng, self.hidden, self.device = np.random.default_rng(seed), hidden, device
        self.recipes: dict[Network, Recipe] = {}
        self.coefficients: dict[Network, Range] = {}
        self.guesses: dict[Network, list[Tensor]] = {}  # for the parameters of `constants`

    def tensor(self, values: Any) -> Tensor:
        return as_tensor(values, self.device)

    def fields(self, problem: Any) -> SimpleNamespace:
        """The problem, with its arrays as tensors."""
        return SimpleNamespace(**{name: self.tensor(v) if np.ndim(v) else v for name, v in vars(problem).items()})

    def network(self, points: Array, like: Any, steepness: float = 1, depth: int | None = None) -> Network:
        """Close to 0, for a function on these points that is about as large as `like`.

        If `like` is a matrix, the network has an output for each of its columns. It has the first `depth` layers.
        """
        largest = np.abs(like).max(axis=0) if np.ndim(like) == 2 else np.array([np.abs(like).max()])
        size = unit(np.where(largest, largest, largest.max()))
        length = unit(np.ptp(points, axis=0))
        origin = length * np.trunc(np.clip(0, points.min(axis=0), points.max(axis=0)) / length)
        widths = [len(length), *self.hidden[:depth], len(size)]
        recipe = Recipe(self.tensor(points), (points - origin) / length, widths, steepness)
        check_size(len(points), sum(each.parameters for each in [*self.recipes.values(), recipe]))
        network = Network([], self.tensor(origin), self.tensor(length), self.tensor(size))
        self.recipes[network] = recipe
        self.draw(network)
        return network

    def coefficient(self, points: Array, start: float, lower: float = 0, upper: float = np.inf) -> Network:
        """Close to the constant `start`, for a positive function on these points."""
        network = self.network(points, like=start)
        self.coefficients[network] = Range(start, lower, upper)
        self.set_level(network, start)
        return network

    def constants(self, guesses: Array, like: Array) -> Network:
        """Free parameters that may change by about `like`, as a network without inputs. Each guess is a row."""
        size = unit(np.abs(like))
        network = Network([self.tensor(guesses[0] / size)[:, None]], size=self.tensor(size))
        self.guesses[network] = list(self.tensor(guesses / size))
        return network

    def draw(self, network: Network) -> None:
        network.layers = [self.tensor(layer) for layer in self.recipes[network].layers(self.rng)]

    def set_level(self, network: Network, level: float) -> None:
        """Puts a network that was just drawn close to this constant, and gives it the unit of that."""
        network.size = self.tensor([unit(level)])
        network.layers[-1][:, -1] = level / float(unit(level))

    def excess(self, coefficient: Network) -> Tensor:
        """By how much it leaves its range, at each of its points."""
        allowed, values = self.coefficients[coefficient], coefficient(self.recipes[coefficient].points).value
        return values - values.clamp(allowed.lower, allowed.upper)
