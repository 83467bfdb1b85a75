"""Piecewise polynomial functions, by plain scikit-fem assembly and plain SciPy solves."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
import skfem
from scipy.sparse import diags_array
from scipy.sparse.linalg import cg, splu
from skfem.helpers import dot, grad
from skfem.models import laplace, mass

from ratecheck.instances.domains import Rule
from ratecheck.instances.manufactured import Function
from refschemes.fields import Array

QUADRATIC = {1: skfem.ElementLineP2, 2: skfem.ElementTriP2, 3: skfem.ElementTetP2}  # by dimension


@skfem.BilinearForm
def diffusion(u: Any, v: Any, w: Any) -> Any:
    return w.a * dot(grad(u), grad(v))


def lumped(mass: Any) -> Any:
    return diags_array(mass @ np.ones(mass.shape[0]), format="csr")


class Space:
    """V_h, and X_h as its functions that vanish on the boundary. A function is its nodal values."""

    def __init__(self, mesh: skfem.Mesh, degree: int = 1, intorder: int = 5, quadrature: Any = None) -> None:
        element = {1: mesh.elem, 2: QUADRATIC[mesh.dim()], 3: skfem.ElementTriP3}[degree]()
        self.mesh, self.intorder = mesh, intorder
        self.basis = skfem.Basis(mesh, element, intorder=intorder, quadrature=quadrature)
        self.boundary = np.unique(self.basis.get_dofs().all())
        self.interior = self.basis.complement_dofs(self.boundary)
        self.nodes, self.quadrature_points = self.basis.doflocs, np.asarray(self.basis.global_coordinates())

    @cached_property
    def rule(self) -> Rule:
        points = self.quadrature_points.reshape(self.mesh.dim(), -1).T
        return Rule(points, self.basis.dx.ravel(), points[:, :0])

    @cached_property
    def rim(self) -> skfem.FacetBasis:
        return skfem.FacetBasis(self.mesh, self.basis.elem, intorder=self.intorder)

    @cached_property
    def mass(self) -> Any:
        return mass.assemble(self.basis)

    @cached_property
    def laplace(self) -> Any:
        return laplace.assemble(self.basis)

    def stiffness(self, a: Array) -> Any:
        return diffusion.assemble(self.basis, a=a)

    def solve(self, stiffness: Any, load: Array) -> Array:
        """With u = 0 on the boundary."""
        return skfem.solve(*skfem.condense(stiffness, load, D=self.boundary), solver=_solve_symmetric)

    def solve_with_mean_zero(self, stiffness: Any, load: Array) -> Array:
        """For a given flux. The test functions have mean 0 too."""
        volumes = self.mass @ self.basis.ones()
        balanced = load - volumes * load.sum() / volumes.sum()
        u = skfem.solve(*skfem.condense(stiffness, balanced, D=np.array([0])), solver=_solve_symmetric)
        return u - self.mean(u)

    def mean(self, values: Array) -> float:
        return float((self.mass @ values).sum() / self.basis.dx.sum())

    def rim_load(self, samples: Array) -> Array:
        return skfem.LinearForm(lambda v, _: samples * v).assemble(self.rim)

    def gradient_load(self, function: Function, weight: Array | float = 1) -> Array:
        """(weight grad function, grad v)"""
        samples = weight * function.gradient(self.quadrature_points)
        return skfem.LinearForm(lambda v, _: dot(samples, grad(v))).assemble(self.basis)

    def load(self, function: Callable[[Array], Array]) -> Array:
        values = function(self.quadrature_points)
        return skfem.LinearForm(lambda v, _: values * v).assemble(self.basis)

    def project(self, function: Callable[[Array], Array], zero_boundary: bool = False) -> Array:
        """The L2 projection onto V_h, or onto X_h."""
        nodes = self.interior if zero_boundary else np.arange(self.basis.N)
        matrix, projection = self.mass[nodes][:, nodes], self.basis.zeros()
        jacobi = diags_array(1 / matrix.diagonal())  # with it, the condition does not depend on the mesh
        projection[nodes], _ = cg(matrix, self.load(function)[nodes], rtol=1e-15, M=jacobi)
        return projection

    def error(self, exact: Function, values: Array) -> Array:
        """At the quadrature points."""
        return exact(self.quadrature_points) - np.asarray(self.basis.interpolate(values))

    def gradient_error(self, exact: Function, values: Array) -> Array:
        difference = exact.gradient(self.quadrature_points) - self.basis.interpolate(values).grad
        return np.linalg.norm(difference, axis=0)

    def h1_error(self, exact: Function, values: Array) -> float:
        return self.norm(np.hypot(self.error(exact, values), self.gradient_error(exact, values)))

    def integral(self, samples: Array) -> float:
        return float(np.sum(samples * self.basis.dx))

    def norm(self, samples: Array, p: float = 2) -> float:
        """The Lp norm, from values at the quadrature points."""
        return float(np.abs(samples).max()) if p == np.inf else self.integral(np.abs(samples) ** p) ** (1 / p)

    def nodal_norm(self, values: Array) -> float:
        return float(np.sqrt(values @ self.mass @ values))

    def seminorm(self, values: Array) -> float:
        """|grad v| in L2."""
        return self.norm(np.linalg.norm(self.basis.interpolate(values).grad, axis=0))


def _solve_symmetric(matrix: Any, load: Array) -> Array:
    """An order for symmetric matrices takes a third of the time of SciPy's default. A singular matrix gives NaN."""
    try:
        return splu(matrix.tocsc(), "MMD_AT_PLUS_A", diag_pivot_thresh=0.01, options={"SymmetricMode": True}).solve(
            load
        )
    except RuntimeError:
        return np.full(load.shape, np.nan)
