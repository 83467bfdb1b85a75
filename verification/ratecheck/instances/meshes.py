"""Meshes of the unit interval, square and cube, of an L and of the unit disc."""

import numpy as np
import skfem
from scipy.spatial import Delaunay

MESH_TYPES = {1: skfem.MeshLine1, 2: skfem.MeshTri1, 3: skfem.MeshTet1}


def uniform_mesh(dim: int, n: int) -> skfem.Mesh:
    return MESH_TYPES[dim].init_tensor(*[np.linspace(0, 1, n + 1)] * dim)


def irregular_mesh(dim: int, n: int, rng: np.random.Generator) -> skfem.Mesh:
    """Interior nodes moved at random, and in 2D connected afresh. In 3D they move too little to invert a cell."""
    mesh = uniform_mesh(dim, n)
    points, inside = mesh.p.copy(), mesh.interior_nodes()
    points[:, inside] += rng.uniform(-1, 1, (dim, len(inside))) * (0.15 if dim == 3 else 0.3) / n
    cells = np.ascontiguousarray(Delaunay(points.T).simplices.T) if dim == 2 else mesh.t
    return MESH_TYPES[dim](points, cells)


def square_around_origin(n: int) -> skfem.Mesh:
    return uniform_mesh(2, 2 * n).scaled(2.0).translated((-1, -1))


def l_shape(n: int) -> skfem.Mesh:
    """(-1, 1)^2 without its third quadrant."""
    return square_around_origin(n).restrict(lambda centre: (centre[0] > 0) | (centre[1] > 0))


def disc(n: int) -> skfem.Mesh:
    """n, a power of 2, is the number of cells along a radius."""
    return skfem.MeshTri1.init_circle(n.bit_length() - 1)


def oriented_cells(mesh: skfem.Mesh) -> np.ndarray:
    """E x (d+1), each with a positive determinant, as many solvers assume."""
    cells = mesh.t.T.copy()
    flipped = np.linalg.det(mesh.p.T[cells[:, 1:]] - mesh.p.T[cells[:, :1]]) < 0
    cells[flipped, :2] = cells[flipped, 1::-1]
    return cells
