"""The checker's own reading of (5.20)."""

from typing import Any

import numpy as np

from ratecheck.instances.loss_terms import Term, square, weighted
from refschemes.fields import Array


def terms(p: Any, sources: Array, inside: Any, rim: Any) -> list[Term]:
    """The sources are rows (c, x)."""
    w, dw = potential(sources, p.boundary_points)
    flux = np.sum((dw + rim.state_gradient) * p.boundary_normals, axis=1)
    return [
        square("equation", p.weights, inside.state_laplacian),
        *weighted(p, "gamma_d", square("misfit of the values", p.boundary_weights, w + rim.state - p.boundary_values)),
        *weighted(p, "gamma_b", square("misfit of the fluxes", p.boundary_weights, flux - p.boundary_fluxes)),
    ]


def potential(sources: Array, points: Array) -> tuple[Array, Array]:
    """Of the sources in free space, and its gradient."""
    offsets = points[:, None] - sources[:, 1:]
    r = np.linalg.norm(offsets, axis=2)
    phi, slope = (-np.log(r) / 2, -1 / (2 * r)) if points.shape[1] == 2 else (1 / (4 * r), -1 / (4 * r**2))
    return phi @ sources[:, 0] / np.pi, np.einsum("j,nj,njk->nk", sources[:, 0] / np.pi, slope / r, offsets)
