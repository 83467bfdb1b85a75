"""The vertex rule Q_h on subdivided simplices, defined before (4.8)."""

from itertools import permutations
from math import factorial
from typing import NamedTuple

import numpy as np

from refschemes.fields import Array, Indices
from refschemes.solvers.factors import Matrix


class VertexRule(NamedTuple):
    nodes: Array
    weights: Array
    means: Matrix  # takes v at the nodes to Q_K(v) / |K| for each cell K


def subdivide(d: int, n: int) -> tuple[Array, Indices]:
    """The 2^(d n) sub-simplices of equal volume: their nodes in barycentric coordinates, and their cells.

    This is Freudenthal's subdivision of the simplex 2^n >= x_1 >= ... >= x_d >= 0, whose parts keep their shapes.
    Repeated refinement with scikit-fem makes tetrahedra ever thinner, and then Q_h falls short of order 2.
    """
    side, shape = 2**n, [2**n + 1] * d
    cubes = np.indices([side] * d).reshape(d, -1).T
    cubes = cubes[_descends(cubes)]
    # Each order of the axes gives a path through a cube, from its first corner to its last, and that spans a simplex.
    paths = np.array([np.tri(d + 1, d, -1, dtype=int)[:, list(order)] for order in permutations(range(d))])
    simplices = (cubes[:, None, None] + paths).reshape(-1, d + 1, d)
    inside = simplices[_descends(simplices.sum(axis=1))]
    numbers, cells = np.unique(np.ravel_multi_index(tuple(inside.reshape(-1, d).T), shape), return_inverse=True)
    nodes = np.column_stack(np.unravel_index(numbers, shape))
    return -np.diff(nodes, prepend=side, append=0) / side, cells.reshape(-1, d + 1)


def _descends(rows: Indices) -> np.ndarray:
    return np.all(np.diff(rows) <= 0, axis=1)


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
