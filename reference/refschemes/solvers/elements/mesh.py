"""Simplex meshes given as plain arrays, and Lagrange elements on them."""

import numpy as np
import skfem
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from refschemes.fields import Array, Indices, require

MESH_TYPES = {1: skfem.MeshLine1, 2: skfem.MeshTri1, 3: skfem.MeshTet1}
ELEMENTS = {  # by dimension, then by degree
    1: (skfem.ElementLineP0, skfem.ElementLineP1),
    2: (skfem.ElementTriP0, skfem.ElementTriP1, skfem.ElementTriP2, skfem.ElementTriP3),
    3: (skfem.ElementTetP0, skfem.ElementTetP1),
}
MOST_POINTS = {1: 1_000_000, 2: 300_000, 3: 40_000}  # by dimension; the factors take several GB there
SAME_NODE = 0.01  # of the distance to the next one
FLAT = 1e-13  # a cell's volume over the product of its edges


def simplex_mesh(points: Array, cells: Indices) -> skfem.Mesh:
    return MESH_TYPES[points.shape[1]](np.ascontiguousarray(points.T), np.ascontiguousarray(cells.T))


def linear_elements(points: Array, cells: Indices, degree_of_rule: int = 2) -> skfem.Basis:
    """Continuous piecewise linear functions, with a quadrature rule that is exact up to the given degree."""
    mesh = simplex_mesh(points, cells)
    return skfem.Basis(mesh, mesh.elem(), intorder=degree_of_rule)


def lagrange_elements(points: Array, cells: Indices, *degrees: int) -> list[skfem.Basis]:
    """One space per degree, all with the same quadrature rule. Degree 0 is constant on each cell."""
    mesh = simplex_mesh(points, cells)
    return [skfem.Basis(mesh, ELEMENTS[mesh.dim()][degree](), intorder=2 * max(degrees)) for degree in degrees]


def boundary_of(space: skfem.Basis) -> skfem.FacetBasis:
    return skfem.FacetBasis(space.mesh, space.elem, intorder=2 * space.elem.maxdeg)


def node_numbers(basis: skfem.Basis, nodes: Array, name: str) -> Indices:
    """scikit-fem's number for each of the user's nodes."""
    require(len(nodes) == basis.N, f"`{name}` has {len(nodes)} nodes, but this mesh and degree have {basis.N}")
    distances, numbers = KDTree(basis.doflocs.T).query(nodes, k=2)
    astray = np.flatnonzero(distances[:, 0] > SAME_NODE * distances[:, 1])
    require(not astray.size, f"the rows {astray[:5].tolist()} of `{name}` are not Lagrange nodes of this mesh")
    require(len(np.unique(numbers[:, 0])) == basis.N, f"`{name}` holds a node twice")
    return numbers[:, 0]


def check_mesh(points: Array, cells: Indices, boundary: Indices | None = None) -> None:
    """Refuse a mesh on which the state is not unique: with u = 0 on `boundary`, or else with mean 0."""
    size, d = points.shape
    require(d in MESH_TYPES, f"`points` must be N x d with d = 1, 2 or 3, but has shape {points.shape}")
    require(size <= MOST_POINTS[d], f"`points` has {size} nodes; the limit in {d}D is {MOST_POINTS[d]}")
    require(cells.shape[1] == d + 1, f"`cells` must be E x {d + 1} in {d}D, but has shape {cells.shape}")
    _check_indices("cells", cells, size)
    unused = np.flatnonzero(np.bincount(cells.ravel(), minlength=size) == 0)
    require(not unused.size, f"points {unused[:5].tolist()} belong to no cell; remove them")

    edges = points[cells[:, 1:]] - points[cells[:, :1]]
    flat = np.flatnonzero(np.abs(np.linalg.det(edges)) <= FLAT * np.linalg.norm(edges, axis=2).prod(axis=1))
    require(not flat.size, f"cells {flat[:5].tolist()} have no volume")

    if boundary is None:
        _check_connected(cells, np.array([0]), "point 0")
    else:
        _check_indices("boundary", boundary, size)
        _check_connected(cells, boundary, "any `boundary` node")
        require(len(np.unique(boundary)) < size, "every point is in `boundary`, so there is no state to fit")


def _check_indices(name: str, indices: Indices, size: int) -> None:
    require(indices.size, f"`{name}` is empty")
    first, last = indices.min(), indices.max()
    message = f"`{name}` holds the indices {first} to {last}, but the points are numbered 0 to {size - 1}"
    require(first >= 0 and last < size, message)


def _check_connected(cells: Indices, anchors: Indices, name: str) -> None:
    size, first_corners = cells.max() + 1, np.repeat(cells[:, 0], cells.shape[1])
    links = coo_array((np.ones(cells.size), (first_corners, cells.ravel())), (size, size))
    _, part = connected_components(links, directed=False)
    floating = np.flatnonzero(~np.isin(part, part[anchors]))
    require(not floating.size, f"points {floating[:5].tolist()} are not connected to {name}")
