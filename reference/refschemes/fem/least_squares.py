"""The objective (3.16) and its derivatives."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from scipy import sparse

from refschemes.fem.forward import Diffusion, Matrix, factorise
from refschemes.fields import Array

ROUNDING = 1e-14  # of the state, relative to the data
RIDGE = 1e-13  # keeps the Hessian regular where the data say nothing of the coefficient's mean


def misfit_matrix(model: Diffusion) -> Matrix:
    """M, the L2 inner product."""
    return model.mass


def penalty_root(model: Diffusion) -> Matrix:
    """B, with |B a| the L2 norm of grad a."""
    return sparse.diags_array(np.sqrt(model.volume)) @ model.gradient


def adjoint_load(mass: Matrix, residual: Array) -> Array:
    return mass @ residual


class OutputLeastSquares:
    """J(a) = |u(a) - data|^2 / 2 + gamma |grad a|^2 / 2, where K(a) u(a) = load."""

    def __init__(self, model: Diffusion, load: Array, data: Array, gamma: float) -> None:
        self.model, self.load, self.data = model, load, data
        self.mass = misfit_matrix(model)
        self.state_mass = self.mass[model.interior][:, model.interior]
        self.root = np.sqrt(gamma) * penalty_root(model)
        self.penalty = self.root.T @ self.root
        self.state_rounding = ROUNDING * np.sqrt(data @ (self.mass @ data))
        # Nodes go by minimum degree, and each keeps its state, adjoint and coefficient together.
        place = factorise(model.mass).perm_c
        self.elimination_order = np.argsort(np.r_[np.tile(place[model.interior], 2), place], kind="stable")


class Iterate:
    """The objective at one coefficient."""

    def __init__(self, objective: OutputLeastSquares, a: Array) -> None:
        self.objective, self.a = objective, a
        self.solve = objective.model.solver(a)
        self.u = self.solve(objective.load)
        self.residual = -objective.data
        self.residual[objective.model.interior] += self.u
        self.roughness = objective.root @ a
        self.value = (self.residual @ (objective.mass @ self.residual) + self.roughness @ self.roughness) / 2

    @cached_property
    def coupling(self) -> Matrix:
        return self.objective.model.coupling(self.u)

    @cached_property
    def adjoint(self) -> Array:
        return self.solve(adjoint_load(self.objective.mass, self.residual)[self.objective.model.interior])

    @cached_property
    def adjoint_coupling(self) -> Matrix:
        return self.objective.model.coupling(self.adjoint)

    @cached_property
    def gradient(self) -> Array:
        return self.objective.root.T @ self.roughness - self.coupling.T @ self.adjoint

    def hessian(self, step: Array, exact: bool) -> Array:
        """Gauss-Newton's C' K^-1 M K^-1 C + gamma B'B, or the exact Hessian, applied to a step."""
        state_step = self.solve(self.coupling @ step)
        load, product = self.objective.state_mass @ state_step, self.objective.penalty @ step
        if exact:
            load += self.adjoint_coupling @ step
            product += self.adjoint_coupling.T @ state_step
        return product + self.coupling.T @ self.solve(load)

    def inverse_hessian(self, diagonal: Array) -> Callable[[Array], Array]:
        """(Gauss-Newton Hessian + diagonal)^-1: dense, but a Schur complement of a sparse matrix."""
        objective, order = self.objective, self.objective.elimination_order
        K, C, M = objective.model.stiffness(self.a), self.coupling, objective.state_mass
        R = objective.penalty + sparse.diags_array(diagonal + RIDGE * objective.penalty.diagonal())
        kkt = sparse.block_array([[K, None, C], [M, K, None], [None, C.T, R]], format="csr")
        factors = factorise(kkt[order][:, order], "NATURAL")
        padding, position = np.zeros(2 * len(self.u)), np.argsort(order)[2 * len(self.u) :]
        return lambda load: factors.solve(np.concatenate([padding, load])[order])[position]
