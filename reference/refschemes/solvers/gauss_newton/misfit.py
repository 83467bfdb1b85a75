"""The distance of a state from the data, and its derivatives by the adjoint method."""

from copy import copy
from functools import cached_property

import numpy as np
from scipy import sparse

from refschemes.fields import Array
from refschemes.solvers.elements import State
from refschemes.solvers.elements.dissection import ROOT
from refschemes.solvers.elements.sampling import values
from refschemes.solvers.factors import LinearMap, Matrix
from refschemes.solvers.gauss_newton.objective import Fit, Objective
from refschemes.solvers.multifrontal import Elimination

NOISY = 1.5  # the data's energy over the state's, at equal size


class Misfit(Objective):
    """r' M r / 2, where r = u(a) - data and M is the matrix of the norm."""

    def __init__(self, state: State, data: Array, norm: Matrix) -> None:
        self.state, self.data, self.norm = state, data, Matrix(norm)
        super().__init__(state.coefficients.N, np.sqrt(data @ (self.norm @ data)))

    def fit(self, a: Array) -> MisfitAt:
        return MisfitAt(self, a)

    def state_and_misfit(self, a: Array) -> tuple[Array, float]:
        fit = self.fit(a)
        return self.state.extend(fit.u), float(np.sqrt(2 * fit.value))

    @cached_property
    def elimination(self) -> Elimination:
        """Of the unknowns (state, adjoint, mean, coefficient)."""
        states, coefficients = self.state.states, self.state.coefficients
        part = coefficient_part = self.state.parts
        if coefficients is not states:  # a coefficient has no pivot until the states around it are eliminated
            neighbours = Matrix(abs(values(coefficients)).T @ abs(values(states)))
            coefficient_part = np.minimum.reduceat(part[neighbours.indices], neighbours.indptr[:-1])
        state_part = part[self.state.free]
        mean_part = np.full(self.state.shift_of_norm(self.norm)[0].shape[1], ROOT)
        return Elimination(np.r_[state_part, state_part, mean_part, coefficient_part])


class MisfitAt(Fit):
    def __init__(self, misfit: Misfit, a: Array) -> None:
        self.misfit, self.state, self.a = misfit, misfit.state, a
        self.solve = self.state.solver(a)
        self.u = self.solve(self.state.load)
        self.residual = self.state.extend(self.u) - misfit.data
        self.value = self.residual @ (misfit.norm @ self.residual) / 2

    @cached_property
    def coupling(self) -> Matrix:
        return self.state.coupling(self.u)

    @cached_property
    def adjoint(self) -> Array:
        M, r = self.misfit.norm, self.residual
        return self.solve(self.state.restrict(M @ r))

    @cached_property
    def adjoint_coupling(self) -> Matrix:
        return self.state.coupling(self.adjoint)

    def gradient(self) -> Array:
        return -(self.coupling.T @ self.adjoint)

    def gauss_newton(self, step: Array) -> Array:
        """C' K^-1 M K^-1 C step"""
        state_step = self.solve(self.coupling @ step, refined=False)
        return self.coupling.T @ self.solve(self._mass(state_step), refined=False)

    def hessian(self, step: Array) -> Array:
        state_step = self.solve(self.coupling @ step, refined=False)
        adjoint_step = self.solve(self._mass(state_step) + self.adjoint_coupling @ step, refined=False)
        return self.coupling.T @ adjoint_step + self.adjoint_coupling.T @ state_step

    def inverse(self, R: Matrix) -> LinearMap:
        """The Hessian is dense, but it is a Schur complement of a sparse matrix."""
        free, (m, S) = self.state.free, self.state.shift_of_norm(self.misfit.norm)
        K, C, M = self.state.stiffness(self.a), self.coupling, self.misfit.norm[free][:, free]
        blocks = [
            [M, K, m, None],
            [K, None, None, C],
            [m.T, None, S, None],
            [None, C.T, None, R],
        ]
        return self.misfit.elimination.schur_solver(sparse.block_array(blocks, format="csr"), len(self.a))

    def guided_by_data(self) -> MisfitAt | None:
        """Linearised at the data, where the state will end up, unless noise dominates their gradient."""
        z = self.state.free_values(self.misfit.data)
        data_energy, state_energy = z @ self.state.apply(self.a, z), self.u @ self.state.load
        if data_energy * (self.u @ self.u) >= NOISY * state_energy * (z @ z):
            return None
        guide = copy(self)
        guide.coupling = self.state.coupling(z)
        return guide

    def _mass(self, u: Array) -> Array:
        return self.state.restrict(self.misfit.norm @ self.state.extend(u))
