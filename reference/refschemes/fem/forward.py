"""The forward model -div(a grad u) = f: with u = 0 on the boundary (3.17), or a given flux and mean 0 (3.6)."""

from collections.abc import Callable

import numpy as np
import skfem
from scipy import sparse
from skfem.models import mass

from refschemes.fem.mesh import lagrange
from refschemes.fem.sampling import Matrix, factorise, gradients, values
from refschemes.fields import Array, Indices


class Diffusion:
    """The form (a grad u, grad v) as a product of fixed sparse maps, so that nothing is assembled twice.

    A state holds its values at the `interior` nodes only. Without a `boundary`, the flux is given everywhere:
    node 0 is then held at 0 instead, and `extend` shifts the state to mean 0.
    """

    def __init__(self, mesh: skfem.Mesh, boundary: Indices | None, degree: int = 1, state_degree: int = 1) -> None:
        d, full = mesh.dim(), skfem.Basis(mesh, lagrange(mesh, state_degree))
        centroid = np.full((d, 1), 1 / (d + 1)), np.array([full.W.sum()])  # exact up to degree 1
        self.states = skfem.Basis(mesh, full.elem, quadrature=centroid) if state_degree == 1 >= degree else full
        self.coefficients = self.states.with_element(lagrange(mesh, degree))
        self.interior = np.setdiff1d(np.arange(full.N), [0] if boundary is None else boundary)
        self.mass = Matrix(mass.assemble(full))
        # The constants that the equation leaves free, with norm 1: one column, or none.
        self.constants = np.full((full.N, int(boundary is None)), full.dx.sum() ** -0.5)
        self.moments = self.mass @ self.constants

        self.volume = np.tile(self.states.dx.ravel(), d)
        self.gradient = gradients(self.coefficients)
        self.integral = sparse.diags_array(self.volume) @ sparse.vstack([values(self.coefficients)] * d, format="csr")
        self.state_gradient = gradients(self.states)[:, self.interior]
        self.divergence = self.state_gradient.T.tocsr()

    def extend(self, u: Array) -> Array:
        """The state at all nodes."""
        nodal = np.zeros(len(self.constants))
        nodal[self.interior] = u
        return nodal - self.constants @ (nodal @ self.moments)

    def restrict(self, load: Array) -> Array:
        """The transpose of `extend`. It makes a load compatible with a given flux."""
        return (load - self.moments @ (load @ self.constants))[self.interior]

    def stiffness(self, a: Array) -> Matrix:
        """K(a)"""
        return self.divergence @ sparse.diags_array(self.integral @ a) @ self.state_gradient

    def coupling(self, u: Array) -> Matrix:
        """C(u), with C(u) a = K(a) u."""
        return self.divergence @ sparse.diags_array(self.state_gradient @ u) @ self.integral

    def apply(self, a: Array, u: Array) -> Array:
        """K(a) u. Differencing first avoids the cancellation in the assembled matrix."""
        return self.divergence @ ((self.integral @ a) * (self.state_gradient @ u).T).T

    def solver(self, a: Array) -> Callable[..., Array]:
        """load -> K(a)^-1 load. One refinement step makes it accurate to rounding on any mesh."""
        factors = factorise(self.stiffness(a))

        def solve(load: Array, refined: bool = True) -> Array:
            u = factors.solve(load)
            return u + factors.solve(load - self.apply(a, u)) if refined else u

        return solve
