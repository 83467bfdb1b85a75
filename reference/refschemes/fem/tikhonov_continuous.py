"""The continuous problem behind (3.16), which leaves the discretisation open. The reference takes `tikhonov`'s."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from skfem import Basis

from refschemes.fem.identification import check_box, minimiser
from refschemes.fem.tikhonov import TikhonovProblem, objective
from refschemes.fields import Array, Record, integer, real, require
from refschemes.solvers.elements.mesh import MESH_TYPES
from refschemes.solvers.elements.sampling import projection

MOST_RESOLUTION = {1: 500_000, 2: 512}  # by dimension
ON_THE_GRID = 1e-6  # of its spacing


@dataclass(frozen=True, eq=False)
class ContinuousProblem(Record):
    """Minimise J(a) = |u(a) - z|^2 / 2 + gamma |grad a|^2 / 2 over functions a with lower <= a <= upper.

    u(a) solves -div(a grad u) = f on the unit interval or square, and is 0 on the boundary. The norms are L2.
    The mesh, the elements, the parametrisation of a and the optimiser are yours to choose.
    """

    resolution: int = integer("n: aim at a mesh width of 1/n")
    points: Array = real("the uniform grid of 2n+1 points per side, last coordinate fastest; d is 1 or 2", "P", "d")
    source: Array = real("f at the points; it is multilinear in between", "P")
    data: Array = real("z at the points; it is multilinear in between", "P")
    gamma: float = real("the weight of the penalty")
    lower: float = real("the lower bound on a")
    upper: float = real("the upper bound on a")
    start: float = real("the constant coefficient to start from")
    validation_points: Array = real("where the coefficient is wanted, inside the domain", "V", "d")

    def __post_init__(self) -> None:
        super().__post_init__()
        n, d = self.resolution, self.points.shape[1]
        require(d in MOST_RESOLUTION, f"`points` must be P x d with d = 1 or 2, but has shape {self.points.shape}")
        require(2 <= n <= MOST_RESOLUTION[d], f"`resolution` must be 2 to {MOST_RESOLUTION[d]} in {d}D, not {n}")
        steps = np.indices([2 * n + 1] * d).reshape(d, -1).T
        is_grid = steps.shape == self.points.shape and np.abs(2 * n * self.points - steps).max() < ON_THE_GRID
        require(is_grid, f"`points` must be the uniform grid with {2 * n + 1} points per side, last coordinate fastest")
        inside = np.all((self.validation_points >= 0) & (self.validation_points <= 1))
        require(self.validation_points.size and inside, "`validation_points` must lie in the unit interval or square")
        require(self.gamma > 0, f"`gamma` must be positive, not {self.gamma}")
        check_box(self.lower, self.upper, self.start)

    def multilinear(self, values: Array) -> Any:
        """The function with these values at the points. It takes one point per row."""
        from scipy.interpolate import RegularGridInterpolator  # slow to import

        side, d = np.linspace(0, 1, 2 * self.resolution + 1), self.points.shape[1]
        return RegularGridInterpolator([side] * d, values.reshape([len(side)] * d))


@dataclass(frozen=True, eq=False)
class ContinuousSolution(Record):
    coefficient: Array = real("the minimiser a at the validation points", "V")


def tikhonov_continuous(problem: ContinuousProblem) -> ContinuousSolution:
    d, side = problem.points.shape[1], np.linspace(0, 1, problem.resolution + 1)
    mesh = MESH_TYPES[d].init_tensor(*[side] * d)
    V = Basis(mesh, mesh.elem(), intorder=4)
    f = projection(V, problem.multilinear(problem.source))
    z = projection(V, problem.multilinear(problem.data))
    box = problem.lower, problem.upper, problem.start
    discrete = TikhonovProblem(mesh.p.T, mesh.t.T, mesh.boundary_nodes(), f, z, problem.gamma, *box)
    at_validation_points = V.probes(problem.validation_points.T)
    return minimiser(objective(discrete), discrete, lambda a: ContinuousSolution(at_validation_points @ a))
