"""The Kohn-Lowe scheme (3.21): the error of the equation, with the data in place of the state."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import skfem
from scipy import sparse

from refschemes.fem.dissection import dissection_rank
from refschemes.fem.flux import FluxProblem, boundary_flux
from refschemes.fem.identification import CoefficientSolution, identify
from refschemes.fem.least_squares import RIDGE, ROUNDING
from refschemes.fem.mesh import simplex_mesh
from refschemes.fem.sampling import Matrix, gradients, ordered_solver, values
from refschemes.fields import Array


@dataclass(frozen=True, eq=False)
class KohnLoweProblem(FluxProblem):
    """Minimise |s - a grad z|^2 + |div s + f|^2 + |s.n - g|^2 + gamma |grad a|^2 over s and lower <= a <= upper (3.21).

    All of a, f, z and the components of s are continuous and piecewise linear. The norms are L2, the third on the
    boundary, and every integral is exact.
    """


def kohn_lowe(problem: KohnLoweProblem) -> CoefficientSolution:
    return identify(EquationError(problem), problem.lower, problem.upper, problem.start)


def boundary_weights(boundary: skfem.FacetBasis) -> Array:
    return boundary.dx.ravel()


class EquationError:
    """(3.21) as |S s + A a - b|^2 / 2, with one row for each term at each quadrature point."""

    def __init__(self, problem: KohnLoweProblem) -> None:
        mesh = simplex_mesh(problem.points, problem.cells)
        basis, (boundary, g) = skfem.Basis(mesh, mesh.elem(), intorder=2), boundary_flux(mesh, problem)
        d, dx, value, gradient = mesh.dim(), basis.dx.ravel(), values(basis), gradients(basis)
        divergence = sparse.hstack([gradient[k * len(dx) : (k + 1) * len(dx)] for k in range(d)])
        normal = sparse.hstack([sparse.diags_array(np.ravel(n)) @ values(boundary) for n in boundary.normals])
        times_grad_z = sparse.diags_array(gradient @ problem.data) @ sparse.vstack([value] * d)
        terms = [  # the map of s, the map of a, the target, the weights
            (sparse.block_diag([value] * d), -times_grad_z, np.zeros(d * len(dx)), np.tile(dx, d)),
            (divergence, None, -value @ problem.source, dx),
            (normal, None, g.ravel(), boundary_weights(boundary)),
            (None, gradient, np.zeros(d * len(dx)), problem.gamma * np.tile(dx, d)),
        ]
        root = np.sqrt(np.concatenate([term[3] for term in terms]))
        rows = sparse.diags_array(root) @ sparse.block_array([term[:2] for term in terms], format="csr")
        self.size, self.b = basis.N, root * np.concatenate([term[2] for term in terms])
        self.S, self.A, self.normal = rows[:, : -self.size], rows[:, -self.size :], Matrix(rows.T @ rows)
        self.penalty = self.A[-d * len(dx) :].T @ self.A[-d * len(dx) :]
        self.rounding = ROUNDING * float(np.linalg.norm(self.b))
        rank = dissection_rank(problem.points, value.T @ value)
        flux_order, self.order = (np.argsort(np.tile(rank, fields), kind="stable") for fields in (d, d + 1))
        self.solve_flux = ordered_solver(self.normal[: -self.size, : -self.size], flux_order)

    def at(self, a: Array) -> "Quadratic":
        return Quadratic(self, a)

    def remainder(self, residual: Array) -> Array:
        """What the best s leaves of a residual. The second pass removes the rounding of the first."""
        for _ in range(2):
            residual = residual - self.S @ self.solve_flux(self.S.T @ residual)
        return residual


class Quadratic:
    """The objective at one coefficient, with the best s for it."""

    def __init__(self, objective: EquationError, a: Array) -> None:
        self.objective, self.a = objective, a
        residual = objective.remainder(objective.A @ a - objective.b)
        self.value, self.gradient = residual @ residual / 2, objective.A.T @ residual

    def guided_by_data(self) -> None:
        """This objective is quadratic, so there is no better linearisation."""

    def hessian(self, step: Array, exact: bool) -> Array:
        return self.objective.A.T @ self.objective.remainder(self.objective.A @ step)

    def inverse_hessian(self, diagonal: Array) -> Callable[[Array], Array]:
        padding, shift = np.zeros(self.objective.S.shape[1]), diagonal + RIDGE * self.objective.penalty.diagonal()
        solve = ordered_solver(self.objective.normal + sparse.diags_array(np.r_[padding, shift]), self.objective.order)
        return lambda load: solve(np.r_[padding, load])[len(padding) :]
