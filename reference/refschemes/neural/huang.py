"""Huang, Xu, Farhat and Darve's scheme: a network for the constitutive tensor, fitted to equilibrium."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import skfem
from scipy import sparse
from skfem.models import laplace, mass

from refschemes.fields import Array, Indices, integer, real, require
from refschemes.neural.records import TrainedSolution, TrainingProblem
from refschemes.solvers.elements import check_mesh, linear_elements
from refschemes.solvers.elements.sampling import cell_gradients
from refschemes.solvers.factors import Matrix, dual_root
from refschemes.solvers.networks import Coupled, Loss, Workbench, train

ENTRIES = [(0, 0), (1, 1), (2, 2), (0, 1), (0, 2), (1, 2)]  # of the symmetric tensor, in Voigt's notation


@dataclass(frozen=True, eq=False)
class HuangProblem(TrainingProblem):
    """Minimise the sum of |R|^2 for K experiments over networks C(x), where R(v) = (C e(u), e(v)) - load(v).

    The strain is e = (e_xx, e_yy, 2 e_xy), and C is a symmetric 3 x 3 matrix, taken at the centre of each cell. The
    displacements u and v are piecewise linear, and load(v) is the dot product of the loads with the nodal values of v.
    |R| is the largest R(v) over all v whose H1 norm is 1.
    """

    validation_points: Array = real("the points at which the solution is wanted", "V", "2")
    points: Array = real("the coordinates of the nodes", "N", "2")
    cells: Indices = integer("the nodes of each triangle, counted from 0", "E", "3")
    displacements: Array = real("u in each experiment: the x component at all nodes, then y", "K", "2N")
    loads: Array = real("the nodal forces, with tractions and reactions, in the same order", "K", "2N")

    def __post_init__(self) -> None:
        super().__post_init__()
        check_mesh(self.points, self.cells)
        require(self.loads.shape[1] == self.points.size, f"`loads` must be K x {self.points.size}, two per node")


@dataclass(frozen=True, eq=False)
class HuangSolution(TrainedSolution):
    tensor: Array = real("C11, C22, C33, C12, C13 and C23 at the validation points", "V", "6")


def nodal_forces(V: skfem.Basis, displacements: Array) -> Matrix:
    """The ENTRIES of C in each cell -> (C e(u), e(v)) for each experiment's u and each v."""
    gradient, areas = cell_gradients(V), V.dx.sum(axis=1)
    dx, dy = gradient[: len(areas)], gradient[len(areas) :]
    e = [sparse.hstack(pair, format="csr") for pair in [(dx, 0 * dy), (0 * dx, dy), (dy, dx)]]

    def share(i: int, j: int) -> Matrix:
        return sparse.vstack([e[i].T @ sparse.diags_array(areas * (e[j] @ u)) for u in displacements])

    return sparse.hstack([share(i, j) if i == j else share(i, j) + share(j, i) for i, j in ENTRIES], format="csr")


def loss(problem: HuangProblem, bench: Workbench) -> Loss:
    V = linear_elements(problem.points, problem.cells)
    forces, loads = nodal_forces(V, problem.displacements), problem.loads.ravel()
    h1 = mass.assemble(V) + laplace.assemble(V)
    dual = dual_root(sparse.block_diag([h1] * 2 * len(problem.loads), format="csr"))
    centres = problem.points[problem.cells].mean(axis=1)
    modulus = abs(loads).max() / (abs(forces.sum(axis=1)).max() or 1)
    X, C_theta = bench.tensor(centres), bench.network(centres, like=np.full((1, len(ENTRIES)), modulus))

    def terms() -> Iterator[Coupled]:
        C = C_theta(X).value.T
        R = forces @ C.numpy(force=True).ravel() - loads
        yield Coupled(dual(R), C.unbind(), lambda *dC: dual(forces @ np.vstack(dC)))

    return Loss(terms, [C_theta])


def huang(problem: HuangProblem, device: str = "cpu") -> HuangSolution:
    trained = train(loss, problem, device)
    return trained.solution(HuangSolution, trained.networks[0](trained.validation_points).value)
