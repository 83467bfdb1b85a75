"""Two fields on a line or in a plane, thinned out so that they can be stored with the results."""

from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ratecheck.results import Picture
from refschemes.fields import Array, Indices, Record

MOST_POINTS = {1: 150, 2: 500}
POINT_FIELDS = ("points", "validation_points")  # of a problem: where the values of a solution may belong


@dataclass(frozen=True)
class Mesh:
    """In a plane."""

    nodes: Array  # N x 2
    cells: Indices  # one triangle or quadrilateral per row

    @classmethod
    def of(cls, problem: Record | None) -> Mesh | None:
        nodes, cells = getattr(problem, "points", None), getattr(problem, "cells", None)
        if nodes is None or cells is None or np.shape(nodes)[1:] != (2,):
            return None
        return cls(nodes, cells)

    def boundary_edges(self) -> Indices:
        """Those that belong to one cell only."""
        ends = np.sort(np.stack([self.cells, np.roll(self.cells, 1, axis=1)], axis=-1).reshape(-1, 2))
        keys, counts = np.unique(ends[:, 0] * len(self.nodes) + ends[:, 1], return_counts=True)
        return np.stack(np.divmod(keys[counts == 1], len(self.nodes)), axis=-1)

    def contains(self, points: Array) -> Any:
        """A ray from a point inside crosses the boundary an odd number of times."""
        (x0, y0), (x1, y1) = self.nodes[self.boundary_edges()].transpose(1, 2, 0)
        x, y = points.T[:, :, None]
        straddles = (y0 > y) != (y1 > y)
        is_to_the_right = ((x1 - x0) * (y - y0) > (x - x0) * (y1 - y0)) == (y1 > y0)
        return np.count_nonzero(straddles & is_to_the_right, axis=1) % 2 == 1

    def prominence(self) -> Array:
        """For each node: 0 inside, 1 on a straight boundary, and more at a corner."""
        edges = self.boundary_edges()
        along = self.nodes[edges[:, 1]] - self.nodes[edges[:, 0]]
        along /= np.linalg.norm(along, axis=1, keepdims=True)
        turn = np.zeros_like(self.nodes)
        np.add.at(turn, edges[:, 0], along)
        np.add.at(turn, edges[:, 1], -along)
        return np.isin(np.arange(len(turn)), edges) + np.linalg.norm(turn, axis=1)


@dataclass(frozen=True)
class Shown:
    """What a trial offers for a picture."""

    name: str
    points: Array  # N x d
    truth: Array
    found: Array
    mesh: Mesh | None = None  # of the domain, whose nodes may or may not be the points

    @classmethod
    def of(cls, name: str, points: Any, truth: Any, found: Any, cells: Any, problem: Record | None) -> Shown:
        truth, found = np.ravel(truth), np.ravel(found)
        if len(truth) != len(found):
            raise ValueError(f"a picture needs as many true values as found ones, not {len(truth)} and {len(found)}")
        points = _one_per_row(points, len(truth))
        if cells is None or points.shape[1] != 2:
            return cls(name, points, truth, found, Mesh.of(problem))
        return cls(name, points, truth, found, Mesh(points, _cells(cells, len(points))))

    def picture(self) -> Picture | None:
        """There is none in 3D, nor of values that are not finite or of points in a plane that lie on a line."""
        dim = self.points.shape[1]
        with np.errstate(over="ignore", invalid="ignore"):
            columns = np.vstack([self.points.T, self.truth, self.found - self.truth])
        if dim not in MOST_POINTS or not columns.size or not np.isfinite(columns).all():
            return None
        if dim == 2 and np.linalg.matrix_rank(self.points - self.points[0]) < 2:
            return None
        kept = self._along_the_line() if dim == 1 else self._across_the_plane()
        *points, truth, error = columns[:, kept]
        triangles = self._triangles(kept) if dim == 2 else None
        return Picture(self.name, [_rounded(x, 6) for x in points], _rounded(truth, 4), _rounded(error, 4), triangles)

    @property
    def _is_at_the_nodes(self) -> bool:
        return self.mesh is not None and np.array_equal(self.mesh.nodes, self.points)

    def _along_the_line(self) -> Indices:
        """Every k-th point, which keeps a grading."""
        return np.argsort(self.points[:, 0], kind="stable")[:: -(-len(self.points) // MOST_POINTS[1])]

    def _across_the_plane(self) -> Indices:
        """One point for each node of a grid: a corner of the domain, a point of its boundary, or else the nearest."""
        if len(self.points) <= MOST_POINTS[2]:
            return np.arange(len(self.points))
        side = int(MOST_POINTS[2] ** 0.5)
        scaled = (side - 1) * (self.points - self.points.min(axis=0)) / np.ptp(self.points, axis=0)
        grid_node = np.round(scaled)
        offset = np.linalg.norm(scaled - grid_node, axis=1)
        prominence = self.mesh.prominence() if self.mesh and self._is_at_the_nodes else np.zeros_like(offset)
        best_first = np.lexsort([offset, -prominence.round(3)])
        return best_first[np.unique((grid_node @ [side, 1])[best_first], return_index=True)[1]]

    def _triangles(self, kept: Indices) -> list[tuple[int, int, int]] | None:
        """None where the convex hull of the points lies in the domain."""
        from scipy.spatial import Delaunay

        if self.mesh is None:
            return None
        triangles = Delaunay(self.points[kept]).simplices
        inside = self.mesh.contains(self.points[kept][triangles].mean(axis=1))
        if inside.all() or not inside.any():
            return None
        is_whole_mesh = self._is_at_the_nodes and len(kept) == len(self.points) and self.mesh.cells.shape[1] == 3
        return [(a, b, c) for a, b, c in (self.mesh.cells if is_whole_mesh else triangles[inside]).tolist()]


def picture_of_answers(problem: Record, right: Record, given: Record) -> Picture | None:
    """Of the first array in the solution, at the problem's points or else against its row number."""
    arrays = [field for field in fields(right) if np.ndim(getattr(right, field.name))]
    if not arrays:
        return None
    name, axis = arrays[0].name, arrays[0].metadata["shape"][0]
    first, second = getattr(right, name), getattr(given, name)
    if np.shape(first) != np.shape(second) or not first.size:
        return None
    first, second = first.reshape(len(first), -1), second.reshape(len(second), -1)
    column = np.abs(first / 2 - second / 2).max(axis=0).argmax()
    if first.shape[1] > 1:
        name += f", column {column}"
    for field in fields(problem):
        points = getattr(problem, field.name)
        if field.name in POINT_FIELDS and field.metadata["shape"][0] == axis and np.size(points[0]) <= 2:
            return Shown.of(name, points, first[:, column], second[:, column], None, problem).picture()
    rows = np.arange(len(first), dtype=float)[:, None]
    return Shown(f"{name}, by row", rows, first[:, column], second[:, column]).picture()


def _one_per_row(points: ArrayLike, count: int) -> Array:
    """The coordinates may run along the first axis, as in scikit-fem, or along the last."""
    array = np.asarray(points, dtype=float)
    if array.size == count:
        return array.reshape(count, 1)
    if array.ndim > 1 and array[0].size == count:
        return array.reshape(-1, count).T
    if array.ndim > 1 and array[..., 0].size == count:
        return array.reshape(count, -1)
    raise ValueError(f"a picture of {count} values needs d x {count} or {count} x d points, not {array.shape}")


def _cells(cells: ArrayLike, count: int) -> Indices:
    array = np.asarray(cells)
    if array.ndim == 2 and array.shape[1] not in (3, 4):
        array = array.T
    if array.ndim != 2 or array.shape[1] not in (3, 4) or not np.isin(array, np.arange(count)).all():
        raise ValueError(f"a picture's cells must be triangles or quadrilaterals of the points 0 to {count - 1}")
    return array.astype(np.intp)


def _rounded(values: Array, digits: int) -> list[float]:
    return [float(f"{value:.{digits}g}") for value in values]
