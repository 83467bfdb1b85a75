"""A state equation K(a) u = load, where K is symmetric and depends on the coefficient a through a trilinear form."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
import skfem
from scipy import sparse
from skfem.models import unit_load

from refschemes.fields import Array, Indices
from refschemes.solvers.elements.dissection import dissection_parts
from refschemes.solvers.elements.edges import split_form, split_matrix
from refschemes.solvers.factors import LinearMap, Matrix, factorise
from refschemes.solvers.multifrontal import Elimination

LARGE = 3000  # unknowns; with fewer, or on a line, SuperLU is faster than dense blocks


class Operator:
    """K(a), the matrix of `form(u, v, a)` plus a fixed matrix, for u and v that are 0 at the nodes `zero_at`.

    The form is assembled once. Here a state holds its values at the `free` nodes only. The coefficient lies in the
    space `coefficients`, by default that of the states.
    """

    def __init__(
        self,
        form: skfem.TrilinearForm,
        states: skfem.Basis,
        zero_at: Indices,
        coefficients: skfem.Basis | None = None,
        plus: Matrix | None = None,
    ) -> None:
        self.states, self.coefficients = states, states if coefficients is None else coefficients
        self.free = np.setdiff1d(np.arange(states.N), zero_at)
        G, self.W = split_form(form, states, self.coefficients)
        self.fixed_weights = np.zeros(G.shape[0])
        if plus is not None:
            more, weights = split_matrix(plus)
            G = sparse.vstack([G, more], format="csr")
            self.W.resize(G.shape[0], self.coefficients.N)
            self.fixed_weights = np.r_[self.fixed_weights, weights]
        self.G = G[:, self.free]
        self.G_transposed = self.G.T.tocsr()

    def extend(self, u: Array) -> Array:
        """The state at all nodes."""
        nodal = np.zeros(self.states.N)
        nodal[self.free] = u
        return nodal

    def restrict(self, load: Array) -> Array:
        """The transpose of `extend`."""
        return load[self.free]

    def stiffness(self, a: Array) -> Matrix:
        """K(a)"""
        return self.G_transposed @ sparse.diags_array(self._weights(a)) @ self.G

    def coupling(self, u: Array) -> Matrix:
        """C(u), the derivative of K(a) u in a."""
        return self.G_transposed @ sparse.diags_array(self.G @ u) @ self.W

    def apply(self, a: Array, u: Array) -> Array:
        """K(a) u, for one state or one per column."""
        return self.G_transposed @ (self._weights(a) * (self.G @ u).T).T

    def solver(self, a: Array) -> Callable[..., Array]:
        """load -> K(a)^-1 load. One refinement step makes it accurate to rounding on any mesh."""
        inverse = self._inverse(self.stiffness(a))

        def solve(load: Array, refined: bool = True) -> Array:
            u = inverse(load)
            return u + inverse(load - self.apply(a, u)) if refined else u

        return solve

    @cached_property
    def parts(self) -> Indices:
        """Of all nodes, by nested dissection."""
        return dissection_parts(self.states)

    @cached_property
    def _elimination(self) -> Elimination:
        return Elimination(self.parts[self.free])

    def _inverse(self, K: Matrix) -> LinearMap:
        is_large = len(self.free) > LARGE and self.states.mesh.dim() > 1
        return self._elimination.solver(K) if is_large else factorise(K).solve

    def _weights(self, a: Array) -> Array:
        return self.W @ a + self.fixed_weights


class State(Operator):
    """u(a), which solves K(a) u = load and is 0 at the nodes `zero_at`."""

    def __init__(
        self,
        form: skfem.TrilinearForm,
        states: skfem.Basis,
        load: Array,
        zero_at: Indices,
        coefficients: skfem.Basis | None = None,
        plus: Matrix | None = None,
    ) -> None:
        super().__init__(form, states, zero_at, coefficients, plus)
        self.load = self.restrict(load)

    def free_values(self, nodal: Array) -> Array:
        """The inverse of `extend`."""
        return nodal[self.free]

    def shift_of_norm(self, norm: Matrix) -> tuple[Matrix, Matrix]:
        """m and S, where the extended states' norm is that of the free nodes minus m S^-1 m'. They are empty here."""
        return Matrix((len(self.free), 0)), Matrix((0, 0))


class MeanFreeState(State):
    """u(a), which has mean 0 and solves K(a) u = load for test functions of mean 0.

    Node 0 is held at 0 for the solve, and `extend` shifts the state.
    """

    def __init__(
        self, form: skfem.TrilinearForm, states: skfem.Basis, load: Array, coefficients: skfem.Basis | None = None
    ) -> None:
        self.shares = unit_load.assemble(states) / states.dx.sum()  # the mean of u is shares @ u
        super().__init__(form, states, load, np.array([0]), coefficients)

    def extend(self, u: Array) -> Array:
        nodal = super().extend(u)
        return nodal - self.shares @ nodal

    def restrict(self, load: Array) -> Array:
        return super().restrict(load - self.shares * load.sum())

    def free_values(self, nodal: Array) -> Array:
        return super().free_values(nodal - nodal[0])

    def shift_of_norm(self, norm: Matrix) -> tuple[Matrix, Matrix]:
        moments = norm @ np.ones(self.states.N)
        total = moments.sum()
        mismatch = moments - total * self.shares  # 0 for the L2 norm
        return Matrix(np.c_[moments, mismatch][self.free]), Matrix(np.diag([total, -total]))
