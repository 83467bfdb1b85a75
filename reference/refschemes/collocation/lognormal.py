"""-div(a grad u) = 1 with u = 0 on the boundary and log a = sum_j y_j psi_j.

A model maps one y per row to one row of samples of grad u, scaled so that its Euclidean norm is |u| in V.
"""

from collections.abc import Callable

import numpy as np
import skfem
from scipy import sparse

from refschemes.fem.forward import Diffusion
from refschemes.fem.sampling import factorise
from refschemes.fields import Array

Modes = Callable[[Array], Array]  # points (d x X) -> psi_j there (J x X)


class LognormalInterval:
    """On (0, 1), u' = (C - x)/a with C the mean of x weighted by 1/a. The integrals use `cells` midpoints."""

    def __init__(self, psi: Modes, cells: int = 1024) -> None:
        self.x = (np.arange(cells) + 0.5) / cells
        self.psi = psi(self.x[None])

    def __call__(self, y: Array) -> Array:
        inverse = np.exp(-(y @ self.psi[: y.shape[1]]))
        centre = inverse @ self.x / inverse.sum(axis=1)
        return inverse * (centre[:, None] - self.x) / np.sqrt(len(self.x))


class LognormalSquare:
    """Linear elements on the unit square, with a taken at each triangle's centroid."""

    def __init__(self, psi: Modes, cells: int = 32) -> None:
        mesh = skfem.MeshTri1.init_tensor(*[np.linspace(0, 1, cells + 1)] * 2)
        self.model, self.psi = Diffusion(mesh, mesh.boundary_nodes()), psi(mesh.p[:, mesh.t].mean(axis=1))
        self.load = self.model.restrict(self.model.mass.sum(axis=1))

    def __call__(self, y: Array) -> Array:
        model, rows = self.model, []
        for a in np.exp(y @ self.psi[: y.shape[1]]):
            stiffness = model.divergence @ sparse.diags_array(model.volume * np.tile(a, 2)) @ model.state_gradient
            rows.append(np.sqrt(model.volume) * (model.state_gradient @ factorise(stiffness).solve(self.load)))
        return np.array(rows)
