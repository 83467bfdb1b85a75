"""Residuals that are linear in the coefficient a and in a vector field s. The field is eliminated."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import skfem
from scipy import sparse

from refschemes.fields import Array
from refschemes.solvers.elements.dissection import dissection_parts
from refschemes.solvers.elements.sampling import sampled
from refschemes.solvers.factors import LinearMap, Matrix
from refschemes.solvers.gauss_newton.objective import Fit, Objective
from refschemes.solvers.multifrontal import Elimination


@dataclass(frozen=True)
class Residual:
    """`expression(s, a) - target`, in the L2 norm over the cells or facets of the linear elements `over`."""

    expression: Callable[[Any, Any], Any]
    target: Array | float  # at the quadrature points
    over: skfem.AbstractBasis

    def rows(self) -> tuple[Matrix, Matrix, Array]:
        """S, A and b, where the norm is the length of S s + A a - b."""
        vectors = self.over.with_element(skfem.ElementVector(self.over.elem))
        no_s, no_a = (basis.basis[0][0].zeros() for basis in (vectors, self.over))
        S = sampled(lambda s: self.expression(s, no_a) * self.over.dx**0.5, vectors)
        A = sampled(lambda a: self.expression(no_s, a) * self.over.dx**0.5, self.over)
        return S, A, np.resize(np.asarray(self.target) * self.over.dx**0.5, S.shape[0])


class LinearResiduals(Objective):
    """Half the least sum of the squared residuals over s. Both s and a lie in the linear elements `space`."""

    def __init__(self, space: skfem.Basis, *residuals: Residual) -> None:
        S, A, b = zip(*(residual.rows() for residual in residuals), strict=True)
        self.S, self.A, self.b = sparse.vstack(S, format="csr"), sparse.vstack(A, format="csr"), np.concatenate(b)
        super().__init__(space.N, float(np.linalg.norm(self.b)))
        self.SS, self.SA, self.AA = self.S.T @ self.S, self.S.T @ self.A, self.A.T @ self.A
        part = dissection_parts(space)
        field_part = np.repeat(part, space.mesh.dim())
        self.elimination = Elimination(np.r_[field_part, part])
        self.solve_field = Elimination(field_part).solver(self.SS)

    def fit(self, a: Array) -> LinearResidualsAt:
        return LinearResidualsAt(self, a)

    def without_field(self, residual: Array) -> Array:
        """What the best s leaves of a residual."""
        return residual - self.S @ self.solve_field(self.S.T @ residual)


class LinearResidualsAt(Fit):
    def __init__(self, terms: LinearResiduals, a: Array) -> None:
        self.terms = terms
        rough = terms.without_field(terms.A @ a - terms.b)
        self.residual = terms.without_field(rough)  # the second pass removes the rounding of the first
        self.value = float(self.residual @ self.residual) / 2

    def gradient(self) -> Array:
        return self.terms.A.T @ self.residual

    def gauss_newton(self, step: Array) -> Array:
        return self.terms.A.T @ self.terms.without_field(self.terms.A @ step)

    def inverse(self, R: Matrix) -> LinearMap:
        terms = self.terms
        normal = sparse.block_array([[terms.SS, terms.SA], [terms.SA.T, terms.AA + R]], format="csr")
        return terms.elimination.schur_solver(normal, terms.size)
