"""Falk's scheme (3.5)-(3.6), in which only the mesh regularises. The survey swaps the two degrees."""

from dataclasses import dataclass

import numpy as np
from skfem.models import mass

from refschemes.fem.flux import check_balance
from refschemes.fem.identification import FittedSolution, check_box, minimiser
from refschemes.fem.tikhonov import diffusion
from refschemes.fields import Array, Indices, Record, integer, real, require
from refschemes.solvers.elements import MeanFreeState, check_mesh, lagrange_elements
from refschemes.solvers.elements.mesh import node_numbers
from refschemes.solvers.gauss_newton import Misfit

MOST_STATE_NODES = 150_000


@dataclass(frozen=True, eq=False)
class FalkProblem(Record):
    """Minimise |u(a) - z|^2 in L2 over a of degree r, with lower <= a <= upper at its nodes (3.5).

    The state u(a) has degree r+1 and mean 0, and (a grad u, grad v) = (f, v) + (g, v) for every such v (3.6). Here
    g is the flux, so (g, v) is an integral over the boundary. The data z have degree r+1 too. All are continuous
    Lagrange elements on equidistant nodes, and every integral is exact.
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


def falk(problem: FalkProblem) -> FittedSolution:
    r = problem.degree
    A, V = lagrange_elements(problem.points, problem.cells, r, r + 1)
    state_numbers = node_numbers(V, problem.state_nodes, "state_nodes")
    coefficient_numbers = node_numbers(A, problem.coefficient_nodes, "coefficient_nodes")
    given = np.argsort(state_numbers)
    M = mass.assemble(V)
    u = MeanFreeState(diffusion, V, problem.load[given], coefficients=A)  # (3.6)
    J = Misfit(u, problem.data[given], norm=M)  # (3.5)

    def in_the_given_order(a: Array) -> FittedSolution:
        state, misfit = J.state_and_misfit(a)
        return FittedSolution(a[coefficient_numbers], state=state[state_numbers], misfit=misfit)

    return minimiser(J, problem, in_the_given_order)
