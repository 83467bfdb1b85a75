"""Huang, Xu, Farhat and Darve's scheme: a network for the constitutive tensor, fitted to equilibrium."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from skfem.models import laplace, mass

from refschemes.fields import Array, Indices, Record, integer, real, require
from refschemes.neural.loss import Coupled, Loss
from refschemes.neural.problem import NetworkProblem
from refschemes.neural.solution import values_after_training
from refschemes.neural.start import Workbench
from refschemes.solvers.elements import check_mesh, linear_elements
from refschemes.solvers.elements.sampling import cell_gradients
from refschemes.solvers.factors import dual_root

ENTRIES = [(0, 0), (1, 1), (2, 2), (0, 1), (0, 2), (1, 2)]  # of the symmetric tensor, in Voigt's notation


@dataclass(frozen=True, eq=False)
class HuangProblem(NetworkProblem):
    """Minimise the sum over K experiments of |R|^2, with R(v) = (C e(u), e(v)) - load(v), over networks C(x).

    The strain is e = (e_xx, e_yy, 2 e_xy), and C is a symmetric 3 x 3 matrix, taken at the centre of each cell.
    The displacements u and v are piecewise linear, and |R| is the dual norm of H1 over all v.
    """

    validation_points: Array = real("where the solution is wanted", "V", "2")
    points: Array = real("the coordinates of the nodes", "N", "2")
    cells: Indices = integer("the nodes of each triangle, counted from 0", "E", "3")
    displacements: Array = real("u in each experiment: the x component at all nodes, then y", "K", "2N")
    loads: Array = real("the nodal forces, with tractions and reactions, in the same order", "K", "2N")

    def __post_init__(self) -> None:
        super().__post_init__()
        check_mesh(self.points, self.cells)
        require(self.loads.shape[1] == self.points.size, f"`loads` must be K x {self.points.size}, two per node")


@dataclass(frozen=True, eq=False)
class HuangSolution(Record):
    tensor: Array = real("C11, C22, C33, C12, C13 and C23 at the validation points", "V", "6")


def elasticity_loss(problem: HuangProblem, bench: Workbench) -> Loss:
    V = linear_elements(problem.points, problem.cells)
    gradient, count, area = cell_gradients(V), len(problem.cells), V.dx.sum(axis=1)
    dx, dy = gradient[:count], gradient[count:]
    strain = [sparse.hstack(pair, format="csr") for pair in [(dx, 0 * dy), (0 * dx, dy), (dy, dx)]]
    h1 = mass.assemble(V) + laplace.assemble(V)
    dual = dual_root(sparse.block_diag([h1] * 2 * len(problem.loads), format="csr"))

    def forces(i: int, j: int) -> sparse.csr_array:
        """C_ij in each cell -> its share of the nodal forces of all experiments."""
        return sparse.vstack([strain[i].T @ sparse.diags_array(area * (strain[j] @ u)) for u in problem.displacements])

    stiffness = sparse.hstack([forces(i, j) + (i != j) * forces(j, i) for i, j in ENTRIES], format="csr")
    centres = problem.points[problem.cells].mean(axis=1)
    modulus = abs(problem.loads).max() / (abs(stiffness.sum(axis=1)).max() or 1)
    X, C_theta = bench.tensor(centres), bench.network(centres, problem.hidden, len(ENTRIES), like=modulus)

    def residuals() -> Iterator[Coupled]:
        C = C_theta(X).value.T
        imbalance = stiffness @ C.numpy(force=True).ravel() - problem.loads.ravel()
        yield Coupled(dual(imbalance), C.unbind(), lambda *dC: dual(stiffness @ np.vstack(dC)))

    return Loss(residuals, C_theta)


def huang(problem: HuangProblem, device: str = "cpu") -> HuangSolution:
    return values_after_training(elasticity_loss, problem, HuangSolution, device)
