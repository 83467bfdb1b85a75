"""The vertex rule Q_h on subdivided simplices, defined before (4.8)."""

from math import factorial
from typing import NamedTuple

import numpy as np

from refschemes.fields import Array, Indices
from refschemes.solvers.elements.mesh import MESH_TYPES
from refschemes.solvers.factors import Matrix


class VertexRule(NamedTuple):
    nodes: Array
    weights: Array
    means: Matrix  # takes v at the nodes to Q_K(v) / |K| for each cell K


def subdivide(d: int, n: int) -> tuple[Array, Indices]:
    """The 2^(d n) sub-simplices of equal volume: their nodes in barycentric coordinates, and their cells."""
    mesh = MESH_TYPES[d].init_refdom().refined(n)
    return np.c_[1 - mesh.p.sum(axis=0), mesh.p.T], mesh.t.T


def vertex_rule(points: Array, cells: Indices, n: int) -> VertexRule:
    """
    >>> rule = vertex_rule(np.array([[0.0], [1.0]]), np.array([[0, 1]]), n=1)
    >>> float(rule.weights @ rule.nodes[:, 0] ** 2)
    0.375
    """
    d, corners = points.shape[1], points[cells]
    barycentric, parts = subdivide(d, n)
    shares = np.bincount(parts.ravel()) / parts.size
    nodes, columns = np.unique((barycentric @ corners).reshape(-1, d), axis=0, return_inverse=True)
    rows = np.repeat(np.arange(len(cells)), len(shares))
    means = Matrix((np.tile(shares, len(cells)), (rows, columns.ravel())))
    volumes = np.abs(np.linalg.det(corners[:, 1:] - corners[:, :1])) / factorial(d)
    return VertexRule(nodes, volumes @ means, means)
