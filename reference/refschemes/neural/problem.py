"""What the neural schemes' problems and solutions have in common."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import Any, TypeVar

import numpy as np

from refschemes.errors import NotConvergedError
from refschemes.fields import Array, Indices, Record, integer, real, require
from refschemes.neural.loss import Loss
from refschemes.neural.start import Workbench
from refschemes.neural.trainer import Training, train

Solution = TypeVar("Solution", bound=Record)
MOST_LAYERS, MOST_NEURONS = 20, 2000


@dataclass(frozen=True, eq=False)
class NetworkProblem(Record):
    hidden: Indices = integer("the widths of the hidden layers of the reference's networks; yours may differ", "H")
    seed: int = integer("seeds the networks' start")
    target: float = real("stop once the loss is at most this; if it is 0, train until the loss settles")
    validation_points: Array = real("where the solution is wanted", "V", "d")

    def __post_init__(self) -> None:
        super().__post_init__()
        sized = 1 <= len(self.hidden) <= MOST_LAYERS and 1 <= self.hidden.min() <= self.hidden.max() <= MOST_NEURONS
        require(sized, f"`hidden` must hold 1 to {MOST_LAYERS} widths of 1 to {MOST_NEURONS}, not {self.hidden}")
        for field in fields(self):
            name, value = field.name, getattr(self, field.name)
            if field.metadata["shape"]:
                require(value.size, f"`{name}` is empty")
            if name in ("seed", "target") or name.startswith("gamma"):
                require(value >= 0, f"`{name}` must not be negative, but is {value}")
            if name.endswith("weights"):
                require(value.min() >= 0 and value.any(), f"`{name}` must not be negative or all 0")


@dataclass(frozen=True, eq=False)
class InteriorProblem(NetworkProblem):
    points: Array = real("quadrature points in the domain: Gauss, Sobol, random or any other", "N", "d")
    weights: Array = real("their weights, which sum to its volume", "N")


@dataclass(frozen=True, eq=False)
class BoundaryProblem(InteriorProblem):
    boundary_points: Array = real("quadrature points on the boundary", "B", "d")
    boundary_weights: Array = real("their weights", "B")


@dataclass(frozen=True, eq=False)
class NormalsProblem(BoundaryProblem):
    boundary_normals: Array = real("the outward unit normals there", "B", "d")

    def __post_init__(self) -> None:
        super().__post_init__()
        lengths = np.linalg.norm(self.boundary_normals, axis=1)
        require(np.allclose(lengths, 1, atol=1e-3), "every row of `boundary_normals` must have length 1")


@dataclass(frozen=True, eq=False)
class NetworkCoefficient(Record):
    coefficient: Array = real("the network a at the validation points, before any cut-off", "V")


@dataclass(frozen=True, eq=False)
class SmoothCoefficient(NetworkCoefficient):
    coefficient_gradient: Array = real("its gradient", "V", "d")


@dataclass(frozen=True, eq=False)
class SmoothState(Record):
    state: Array = real("the state's network at the validation points", "V")
    state_gradient: Array = real("its gradient", "V", "d")
    state_laplacian: Array = real("its Laplacian", "V")


def values_after_training(
    make_loss: Callable[[Any, Workbench], Loss], problem: NetworkProblem, kind: type[Solution], device: str
) -> Solution:
    """For a solution that is each network's values."""
    bench = Workbench(problem.seed, device)
    loss, points = make_loss(problem, bench), bench.tensor(problem.validation_points)
    training = train(loss, problem.target)
    return solution_of(training, kind, *(network(points).value for network in loss.networks))


def solution_of(training: Training, kind: type[Solution], *tensors: Any) -> Solution:
    """The solution with these fields, or NotConvergedError, which holds it as `last`."""
    solution = kind(*(tensor.numpy(force=True) for tensor in tensors))
    if not training.converged:
        steps, loss = len(training.losses) - 1, training.losses[-1]
        raise NotConvergedError(f"training did not converge: the loss is {loss:.3g} after {steps} steps", solution)
    return solution
