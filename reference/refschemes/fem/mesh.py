"""Simplex meshes given as plain arrays."""

import numpy as np
import skfem
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from refschemes.fields import Array, Indices, require

MESH_TYPES = {1: skfem.MeshLine1, 2: skfem.MeshTri1, 3: skfem.MeshTet1}
MOST_POINTS = {1: 1_000_000, 2: 300_000, 3: 40_000}  # by dimension; the factors take several GB there


def simplex_mesh(points: Array, cells: Indices) -> skfem.Mesh:
    return MESH_TYPES[points.shape[1]](np.ascontiguousarray(points.T), np.ascontiguousarray(cells.T))


def lagrange(mesh: skfem.Mesh, degree: int) -> skfem.Element:
    """Beyond degree 1, on triangles only."""
    constant = {1: skfem.ElementLineP0, 2: skfem.ElementTriP0, 3: skfem.ElementTetP0}[mesh.dim()]
    return {0: constant, 1: mesh.elem, 2: skfem.ElementTriP2, 3: skfem.ElementTriP3}[degree]()


def check_mesh(points: Array, cells: Indices, boundary: Indices | None = None) -> None:
    """Refuse a mesh on which the state is not unique: with u = 0 on `boundary`, or else with mean 0."""
    size, d = points.shape
    require(size <= MOST_POINTS.get(d, size), f"`points` has {size} nodes; the limit in {d}D is {MOST_POINTS.get(d)}")
    anchor = "point 0" if boundary is None else "any `boundary` node"
    boundary = np.array([0]) if boundary is None else boundary
    require(d in MESH_TYPES, f"`points` must be N x d with d = 1, 2 or 3, but has shape {points.shape}")
    require(cells.shape[1] == d + 1, f"`cells` must be E x {d + 1} in {d}D, but has shape {cells.shape}")
    for name, indices in {"cells": cells, "boundary": boundary}.items():
        require(indices.size, f"`{name}` is empty")
        span = f"{indices.min()} to {indices.max()}"
        within = indices.min() >= 0 and indices.max() < size
        require(within, f"`{name}` holds the indices {span}, but the points are numbered 0 to {size - 1}")
    unused = np.flatnonzero(np.bincount(cells.ravel(), minlength=size) == 0)
    require(not unused.size, f"points {unused[:5].tolist()} belong to no cell; remove them")

    edges = points[cells[:, 1:]] - points[cells[:, :1]]
    flat = np.flatnonzero(np.abs(np.linalg.det(edges)) <= 1e-13 * np.linalg.norm(edges, axis=2).prod(axis=1))
    require(not flat.size, f"cells {flat[:5].tolist()} have no volume")

    links = coo_array((np.ones(cells.size), (np.repeat(cells[:, 0], d + 1), cells.ravel())), (size, size))
    _, part = connected_components(links, directed=False)
    floating = np.flatnonzero(~np.isin(part, part[boundary]))
    require(not floating.size, f"points {floating[:5].tolist()} are not connected to {anchor}")
    require(len(np.unique(boundary)) < size, "every point is in `boundary`, so there is no state to fit")
