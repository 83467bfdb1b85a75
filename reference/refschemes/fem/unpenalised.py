"""Falk's scheme (3.5)-(3.6), in which only the mesh regularises. The survey swaps the two degrees."""

from dataclasses import dataclass

import numpy as np
import skfem
from scipy.spatial import KDTree

from refschemes.fem.flux import check_balance
from refschemes.fem.forward import Diffusion
from refschemes.fem.identification import CoefficientSolution, check_box, identify
from refschemes.fem.least_squares import OutputLeastSquares
from refschemes.fem.mesh import check_mesh, simplex_mesh
from refschemes.fields import Array, Indices, Record, integer, real, require

MOST_STATE_NODES = 150_000


@dataclass(frozen=True, eq=False)
class FalkProblem(Record):
    """Minimise |u(a) - z|^2 in L2 over a of degree r, with lower <= a <= upper at its nodes (3.5).

    u(a) has degree r+1 and mean 0, and (a grad u, grad v) = (f, v) + (g, v) for every such v (3.6). z has degree
    r+1 too. All are continuous Lagrange elements on equidistant nodes, and every integral is exact.
    """

    points: Array = real("the vertices of the triangles", "V", "2")
    cells: Indices = integer("the vertices of each triangle, counted from 0", "E", "3")
    degree: int = integer("r, which is 1 or 2")
    coefficient_nodes: Array = real("the nodes of degree r, in the order of the solution", "N", "2")
    state_nodes: Array = real("the nodes of degree r+1, in the order of `load` and `data`", "S", "2")
    load: Array = real("(f, v) + (g, v) for the basis function v of each state node", "S")
    data: Array = real("z at the state nodes", "S")
    lower: float = real("the lower bound on a")
    upper: float = real("the upper bound on a")
    start: float = real("the constant coefficient to start from")

    def __post_init__(self) -> None:
        super().__post_init__()
        require(self.degree in (1, 2), f"`degree` must be 1 or 2, not {self.degree}")
        size = len(self.state_nodes)
        require(size <= MOST_STATE_NODES, f"`state_nodes` has {size} nodes; the limit is {MOST_STATE_NODES}")
        check_box(self.lower, self.upper, self.start)
        check_mesh(self.points, self.cells)
        check_balance(self.load)


def falk(problem: FalkProblem) -> CoefficientSolution:
    model = Diffusion(simplex_mesh(problem.points, problem.cells), None, problem.degree, problem.degree + 1)
    given = np.argsort(numbering(model.states, problem.state_nodes, "state_nodes"))
    nodes = numbering(model.coefficients, problem.coefficient_nodes, "coefficient_nodes")
    objective = OutputLeastSquares(model, problem.load[given], problem.data[given], gamma=0)
    return identify(objective, problem.lower, problem.upper, problem.start, nodes)


def numbering(basis: skfem.Basis, nodes: Array, name: str) -> Indices:
    """scikit-fem's number for each of the user's nodes."""
    require(len(nodes) == basis.N, f"`{name}` has {len(nodes)} nodes, but this mesh and degree have {basis.N}")
    distances, numbers = KDTree(basis.doflocs.T).query(nodes, k=2)
    astray = np.flatnonzero(distances[:, 0] > distances[:, 1] / 100)
    require(not astray.size, f"`{name}` {astray[:5].tolist()} are no Lagrange nodes of this mesh")
    require(len(np.unique(numbers[:, 0])) == basis.N, f"`{name}` holds a node twice")
    return numbers[:, 0]
