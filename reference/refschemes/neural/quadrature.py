"""The vertex rule Q_h on subdivided simplices, defined before (4.8)."""

import numpy as np
from scipy import sparse

from refschemes.fields import Array, Indices
from refschemes.solvers.elements.mesh import MESH_TYPES


def subdivide(d: int, n: int) -> tuple[Array, Indices]:
    """The 2^(d n) sub-simplices of equal volume: their nodes in barycentric coordinates, and their cells."""
    mesh = MESH_TYPES[d].init_refdom().refined(n)
    return np.c_[1 - mesh.p.sum(axis=0), mesh.p.T], mesh.t.T


def cell_means(points: Array, cells: Indices, n: int) -> tuple[Array, sparse.csr_array]:
    """The rule's nodes, and the matrix that takes v there to Q_K(v) / |K| for each cell K.

    >>> nodes, means = cell_means(np.array([[0.0], [1.0]]), np.array([[0, 1]]), n=1)
    >>> (means @ nodes[:, 0] ** 2).tolist()
    [0.375]
    """
    barycentric, parts = subdivide(points.shape[1], n)
    weights = np.bincount(parts.ravel()) / parts.size
    nodes, columns = np.unique((barycentric @ points[cells]).reshape(-1, points.shape[1]), axis=0, return_inverse=True)
    rows = np.repeat(np.arange(len(cells)), len(weights))
    return nodes, sparse.csr_array((np.tile(weights, len(cells)), (rows, columns.ravel())))
