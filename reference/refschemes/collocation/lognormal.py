"""-div(a grad u) = 1 with u = 0 on the boundary and log a = sum_j y_j psi_j.

A model maps one y per row to one row of samples of grad u, scaled so that its Euclidean norm is |u| in V.
"""

from collections.abc import Callable

import numpy as np
import skfem
from scipy import sparse
from skfem.models import unit_load

from refschemes.arrays import real_array
from refschemes.fem.tikhonov import diffusion
from refschemes.fields import Array, require
from refschemes.solvers.elements import State
from refschemes.solvers.elements.sampling import cell_gradients

Modes = Callable[[Array], Array]  # points (d x X) -> psi_j there (J x X)


def log_coefficient(y: Array, psi: Array) -> Array:
    """Variables beyond those given are 0."""
    y = y if sparse.issparse(y) else np.atleast_2d(real_array("y", y))
    require(y.ndim == 2 and y.shape[1] <= len(psi), f"`y` has shape {y.shape}, but there are {len(psi)} modes")
    return y @ psi[: y.shape[1]]


class LognormalInterval:
    """On (0, 1), u' = (C - x)/a with C the mean of x weighted by 1/a. The integrals use `cells` midpoints."""

    def __init__(self, psi: Modes, cells: int = 1024) -> None:
        self.x = (np.arange(cells) + 0.5) / cells
        self.psi = psi(self.x[None])

    def __call__(self, y: Array) -> Array:
        inverse = np.exp(-log_coefficient(y, self.psi))
        centre = inverse @ self.x / inverse.sum(axis=1)
        return inverse * (centre[:, None] - self.x) / np.sqrt(len(self.x))


class LognormalSquare:
    """Linear elements on the unit square, with a taken at each triangle's centroid."""

    def __init__(self, psi: Modes, cells: int = 32) -> None:
        mesh = skfem.MeshTri1.init_tensor(*[np.linspace(0, 1, cells + 1)] * 2)
        V = skfem.Basis(mesh, skfem.ElementTriP1())
        A = V.with_element(skfem.ElementTriP0())
        self.state = State(diffusion, V, unit_load.assemble(V), mesh.boundary_nodes(), coefficients=A)
        self.psi = psi(mesh.p[:, mesh.t].mean(axis=1))
        self.gradient = cell_gradients(V)[:, self.state.free]
        self.root_of_area = np.sqrt(np.tile(V.dx.sum(axis=1), 2))

    def __call__(self, y: Array) -> Array:
        coefficients = np.exp(log_coefficient(y, self.psi))
        states = (self.state.solver(a)(self.state.load, refined=False) for a in coefficients)
        return np.array([self.root_of_area * (self.gradient @ u) for u in states])
