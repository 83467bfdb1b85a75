"""The forward model (3.17): -div(a grad u) = f with piecewise linear a and u, and u = 0 on the boundary."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
import skfem
from scipy import sparse
from scipy.sparse.linalg import SuperLU, splu
from skfem.models import mass

from refschemes.fields import Array, Indices

Matrix: TypeAlias = sparse.csr_array


def factorise(matrix: Matrix, ordering: str = "MMD_AT_PLUS_A") -> SuperLU:
    """LU without pivoting, for matrices whose leading blocks are all regular."""
    return splu(matrix.tocsc(), permc_spec=ordering, diag_pivot_thresh=0, options={"SymmetricMode": True})


class Diffusion:
    """The form (a grad u, grad v) as a product of fixed sparse maps, so that nothing is assembled twice.

    Gradients are constant on cells, so the form is the sum over cells and directions of
    (integral of a) (derivative of u) (derivative of v). States hold their interior values only.
    """

    def __init__(self, mesh: skfem.Mesh, boundary: Indices) -> None:
        basis = skfem.Basis(mesh, mesh.elem())
        d, cells = mesh.dim(), mesh.nelements
        self.interior = np.setdiff1d(np.arange(basis.N), boundary)
        self.mass = Matrix(mass.assemble(basis))
        self.volume = np.tile(basis.dx.sum(axis=1), d)

        def on_cells(values: Array) -> Matrix:  # values[vertex, direction * cells + cell]
            rows = np.broadcast_to(np.arange(d * cells), values.shape)
            matrix = Matrix((values.ravel(), (rows.ravel(), np.tile(basis.element_dofs, d).ravel())))
            matrix.eliminate_zeros()
            return matrix

        self.gradient = on_cells(np.array([hat.grad[..., 0].ravel() for (hat,) in basis.basis]))
        self.integral = on_cells(np.tile(self.volume / (d + 1), (d + 1, 1)))
        self.state_gradient = self.gradient[:, self.interior]
        self.divergence = self.state_gradient.T.tocsr()

    def stiffness(self, a: Array) -> Matrix:
        """K(a)"""
        return self.divergence @ sparse.diags_array(self.integral @ a) @ self.state_gradient

    def coupling(self, u: Array) -> Matrix:
        """C(u), with C(u) a = K(a) u."""
        return self.divergence @ sparse.diags_array(self.state_gradient @ u) @ self.integral

    def apply(self, a: Array, u: Array) -> Array:
        """K(a) u. Differencing first avoids the cancellation in the assembled matrix."""
        return self.divergence @ ((self.integral @ a) * (self.state_gradient @ u))

    def solver(self, a: Array) -> Callable[[Array], Array]:
        """load -> K(a)^-1 load. One refinement step makes it accurate to rounding on any mesh."""
        factors = factorise(self.stiffness(a))

        def solve(load: Array) -> Array:
            u = factors.solve(load)
            return u + factors.solve(load - self.apply(a, u))

        return solve
