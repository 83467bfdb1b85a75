"""The objectives (3.5), (3.12) and (3.16), and their derivatives."""

from collections.abc import Callable
from copy import copy
from functools import cached_property

import numpy as np
from scipy import sparse

from refschemes.errors import NotConvergedError
from refschemes.fem.dissection import dissection_rank
from refschemes.fem.forward import Diffusion
from refschemes.fem.sampling import Matrix, ordered_solver, values
from refschemes.fields import Array, Indices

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
        self.model, self.load, self.data, self.gamma = model, model.restrict(load), data, gamma
        self.size = model.coefficients.N
        self.mass = misfit_matrix(model)
        self.state_mass = self.mass[model.interior][:, model.interior]
        self.root = np.sqrt(gamma) * penalty_root(model)
        self.penalty = self.root.T @ self.root
        self.rounding = ROUNDING * np.sqrt(data @ (self.mass @ data))
        self.elimination_order = self._elimination_order()

    def at(self, a: Array) -> "Iterate":
        return Iterate(self, a)

    def _elimination_order(self) -> Indices:
        """Of (state, adjoint, mean, coefficient): nodes by nested dissection, each with its unknowns together."""
        model = self.model
        place = own = dissection_rank(model.states.doflocs.T, model.mass)
        if not self.gamma:  # without a penalty, a coefficient has no pivot until its states are eliminated
            neighbours = (abs(values(model.coefficients)).T @ abs(values(model.states))).astype(bool)
            own = (neighbours * place).max(axis=1).toarray()
        last = np.full(model.constants.shape[1], len(place))
        return np.argsort(np.r_[np.tile(place[model.interior], 2), last, own], kind="stable")


class Iterate:
    """The objective at one coefficient."""

    def __init__(self, objective: OutputLeastSquares, a: Array) -> None:
        self.objective, self.a = objective, a
        self.solve = objective.model.solver(a)
        self.u = self.solve(objective.load)
        self.residual = objective.model.extend(self.u) - objective.data
        self.roughness = objective.root @ a
        self.value = (self.residual @ (objective.mass @ self.residual) + self.roughness @ self.roughness) / 2

    @cached_property
    def coupling(self) -> Matrix:
        return self.objective.model.coupling(self.u)

    @cached_property
    def adjoint(self) -> Array:
        return self.solve(self.objective.model.restrict(adjoint_load(self.objective.mass, self.residual)))

    @cached_property
    def adjoint_coupling(self) -> Matrix:
        return self.objective.model.coupling(self.adjoint)

    @cached_property
    def gradient(self) -> Array:
        return self.objective.root.T @ self.roughness - self.coupling.T @ self.adjoint

    def guided_by_data(self) -> "Iterate | None":
        """Linearised at the data, where the state will end up, unless noise dominates their gradient."""
        objective, model = self.objective, self.objective.model
        z = (objective.data - objective.data[0] * model.constants.shape[1])[model.interior]
        if z @ model.apply(self.a, z) * (self.u @ self.u) > 1.5 * (self.u @ objective.load) * (z @ z):
            return None
        guide = copy(self)
        guide.coupling = model.coupling(z)
        return guide

    def hessian(self, step: Array, exact: bool) -> Array:
        """Gauss-Newton's C' K^-1 M K^-1 C + gamma B'B, or the exact Hessian, applied to a step."""
        model, state_step = self.objective.model, self.solve(self.coupling @ step, refined=False)
        load, product = model.restrict(self.objective.mass @ model.extend(state_step)), self.objective.penalty @ step
        if exact:
            load += self.adjoint_coupling @ step
            product += self.adjoint_coupling.T @ state_step
        return product + self.coupling.T @ self.solve(load, refined=False)

    def inverse_hessian(self, diagonal: Array) -> Callable[[Array], Array]:
        """(Gauss-Newton Hessian + diagonal)^-1: dense, but a Schur complement of a sparse matrix."""
        objective, order = self.objective, self.objective.elimination_order
        K, C, M = objective.model.stiffness(self.a), self.coupling, objective.state_mass
        R = objective.penalty + sparse.diags_array(diagonal + RIDGE * objective.penalty.diagonal())
        m = Matrix(objective.model.moments[objective.model.interior])  # M - m m' is the mass of mean-free states
        one = sparse.eye_array(m.shape[1])
        blocks = [[K, None, None, C], [M, K, m, None], [m.T, None, one, None], [None, C.T, None, R]]
        try:
            solve = ordered_solver(sparse.block_array(blocks, format="csr"), order)
        except RuntimeError:
            raise NotConvergedError("no minimiser: the data do not determine the coefficient", self.a) from None
        padding = np.zeros(len(order) - len(self.a))
        return lambda load: solve(np.r_[padding, load])[len(padding) :]
