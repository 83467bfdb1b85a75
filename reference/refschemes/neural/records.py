"""The fields that the trained schemes' problems and solutions have in common."""

from dataclasses import dataclass, fields

import numpy as np

from refschemes.fem.identification import check_box
from refschemes.fields import Array, Indices, Record, integer, optional_real, real, require

MOST_LAYERS, MOST_NEURONS = 20, 2000


@dataclass(frozen=True, eq=False)
class TrainingProblem(Record):
    hidden: Indices = integer("the widths of the hidden layers of the reference's networks; yours may differ", "H")
    seed: int = integer("the seed of the networks' initial parameters")
    target: float = real("stop once the loss is at most this; if it is 0, train until the loss settles")
    validation_points: Array = real("the points at which the solution is wanted", "V", "d")

    def __post_init__(self) -> None:
        super().__post_init__()
        sized = 1 <= len(self.hidden) <= MOST_LAYERS and all(1 <= width <= MOST_NEURONS for width in self.hidden)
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
class InteriorProblem(TrainingProblem):
    points: Array = real("quadrature points in the domain: Gauss, Sobol, random or any other", "N", "d")
    weights: Array = real("their weights, which sum to its volume", "N")


@dataclass(frozen=True, eq=False)
class BoundaryProblem(InteriorProblem):
    boundary_points: Array = real("quadrature points on the boundary", "B", "d")
    boundary_weights: Array = real("their weights", "B")


@dataclass(frozen=True, eq=False)
class NormalsProblem(BoundaryProblem):
    boundary_normals: Array = real("the outward unit normals at the boundary points", "B", "d")

    def __post_init__(self) -> None:
        super().__post_init__()
        lengths = np.linalg.norm(self.boundary_normals, axis=1)
        require(np.allclose(lengths, 1, atol=1e-3), "every row of `boundary_normals` must have length 1")


@dataclass(frozen=True, eq=False)
class CoefficientProblem(BoundaryProblem):
    source: Array = real("f at the points", "N")
    data_gradient: Array = real("grad z at the points", "N", "d")
    gamma_a: float = real("the weight of the penalty")
    gamma_b: float = real("the weight of the boundary term")
    lower: float = real("the lower bound on a")
    upper: float = real("the upper bound on a")
    start: float = real("the constant coefficient to start near")

    def __post_init__(self) -> None:
        super().__post_init__()
        check_box(self.lower, self.upper, self.start)


@dataclass(frozen=True, eq=False)
class TrainedSolution(Record):
    loss: float | None = optional_real("the loss above, on the problem's own points, at the returned networks")


@dataclass(frozen=True, eq=False)
class NetworkCoefficient(TrainedSolution):
    coefficient: Array = real("the network a at the validation points, before any clipping", "V")


@dataclass(frozen=True, eq=False)
class SmoothCoefficient(NetworkCoefficient):
    coefficient_gradient: Array = real("its gradient", "V", "d")


@dataclass(frozen=True, eq=False)
class SmoothState(TrainedSolution):
    state: Array = real("the state's network at the validation points", "V")
    state_gradient: Array = real("its gradient", "V", "d")
    state_laplacian: Array = real("its Laplacian", "V")


@dataclass(frozen=True, eq=False)
class NetworkDynamics(TrainedSolution):
    dynamics: Array = real("f at the validation points", "V", "d")
