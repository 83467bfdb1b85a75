"""Piecewise linear functions, by plain scikit-fem assembly and plain SciPy solves."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
import skfem
from scipy.sparse import diags_array
from scipy.sparse.linalg import cg
from skfem.helpers import dot, grad
from skfem.models import laplace, mass

from ratecheck.instances.manufactured import Function
from refschemes.fields import Array


@skfem.BilinearForm
def diffusion(u: Any, v: Any, w: Any) -> Any:
    return w.a * dot(grad(u), grad(v))


class Space:
    """V_h, and X_h as its functions that vanish on the boundary. A function is its nodal values."""

    def __init__(self, mesh: skfem.Mesh) -> None:
        self.mesh, self.basis = mesh, skfem.Basis(mesh, mesh.elem(), intorder=5)
        self.boundary, self.interior = mesh.boundary_nodes(), mesh.interior_nodes()
        self.quadrature_points = np.asarray(self.basis.global_coordinates())

    @cached_property
    def mass(self) -> Any:
        return mass.assemble(self.basis)

    @cached_property
    def laplace(self) -> Any:
        return laplace.assemble(self.basis)

    def stiffness(self, a: Array) -> Any:
        return diffusion.assemble(self.basis, a=a)

    def state(self, a: Array, load: Array) -> Array:
        """(3.17)"""
        return skfem.solve(*skfem.condense(self.stiffness(a), load, D=self.boundary))

    def load(self, function: Callable[[Array], Array]) -> Array:
        values = function(self.quadrature_points)
        return skfem.LinearForm(lambda v, _: values * v).assemble(self.basis)

    def project(self, function: Callable[[Array], Array], zero_boundary: bool = False) -> Array:
        """The L2 projection onto V_h, or onto X_h."""
        nodes = self.interior if zero_boundary else np.arange(self.basis.N)
        matrix, projection = self.mass[nodes][:, nodes], self.basis.zeros()
        jacobi = diags_array(1 / matrix.diagonal())  # with it, the mass matrix has condition at most d + 2
        projection[nodes], _ = cg(matrix, self.load(function)[nodes], rtol=1e-15, M=jacobi)
        return projection

    def error(self, exact: Function, values: Array) -> Array:
        """At the quadrature points."""
        return exact(self.quadrature_points) - np.asarray(self.basis.interpolate(values))

    def gradient_error(self, exact: Function, values: Array) -> Array:
        difference = exact.gradient(self.quadrature_points) - self.basis.interpolate(values).grad
        return np.linalg.norm(difference, axis=0)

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
