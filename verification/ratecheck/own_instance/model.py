"""The true state of a user's instance, from a finer model than any scheme's, and noisy data on coarser meshes."""

import logging
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, count
from typing import Any

import numpy as np
import skfem
from scipy import sparse
from scipy.sparse.linalg import spsolve
from scipy.spatial import KDTree

from ratecheck.errors import InputError
from ratecheck.instances.elements import Space
from ratecheck.own_instance.inputs import Field
from refschemes.fields import Array

MOST_CELLS = {1: 1_000_000, 2: 600_000, 3: 50_000}  # of the model's mesh, by dimension
MORE_REFINEMENTS = {1: 1, 2: 1, 3: 0}  # of the model's mesh, beyond the finest of any scheme
ROUNDING = 1e-9

logging.getLogger("skfem.mesh").setLevel(logging.ERROR)  # it warns of each array that a refinement reorders


def cell_widths(mesh: skfem.Mesh) -> Array:
    """The longest edge of each."""
    corners = mesh.p[:, mesh.t].swapaxes(0, 1)
    return np.max([np.linalg.norm(first - second, axis=0) for first, second in combinations(corners, 2)], axis=0)


def mesh_width(mesh: skfem.Mesh) -> float:
    return float(cell_widths(mesh).max())


class Meshes:
    """The user's mesh, and its uniform refinements."""

    def __init__(self, coarsest: skfem.Mesh) -> None:
        self.dim, self._made = coarsest.dim(), [coarsest]

    def __getitem__(self, refinements: int) -> skfem.Mesh:
        while len(self._made) <= refinements:
            if self._made[-1].nelements * 2**self.dim > MOST_CELLS[self.dim]:
                width, limit = mesh_width(self._made[-1]), MOST_CELLS[self.dim]
                raise InputError(
                    f"A mesh finer than h = {width:.3g} is needed, which is beyond the limit of {limit} cells. "
                    "Take a larger h, a larger least delta, or a coarser mesh to start from."
                )
            self._made.append(self._made[-1].refined())
        return self._made[refinements]

    def refinements_for(self, h: float) -> int:
        """The fewest that leave no edge longer than h."""
        return next(level for level in count() if mesh_width(self[level]) <= h * (1 + ROUNDING))

    def prolongation(self, coarse: int, fine: int) -> Any:
        """The same piecewise linear function on a finer mesh. A new node is the midpoint of an edge."""
        matrix = sparse.eye_array(self[coarse].nvertices, format="csr")
        for level in range(coarse, fine):
            mesh = self[level]
            pairs = np.hstack([np.tile(np.arange(mesh.nvertices), (2, 1)), *combinations(mesh.t, 2)])
            _, nearest = KDTree(mesh.p[:, pairs].mean(axis=1).T).query(self[level + 1].p.T)
            matrix = (matrix[pairs[0, nearest]] + matrix[pairs[1, nearest]]) / 2
        return matrix


@dataclass(frozen=True)
class Truth:
    """-div(a grad u) = f with u = 0 on the boundary, by quadratic elements."""

    mesh: skfem.Mesh
    a: Field
    f: Field

    @cached_property
    def space(self) -> Space:
        return Space(self.mesh, degree=2)

    @cached_property
    def u(self) -> Array:
        space = self.space
        return space.solve(space.stiffness(self.a(space.quadrature_points)), space.load(self.f))


class Model:
    def __init__(self, meshes: Meshes, a: Field, f: Field, finest: int) -> None:
        self.meshes, self.refinements = meshes, finest + MORE_REFINEMENTS[meshes.dim]
        self.a, self.f = a, f

    @cached_property
    def truth(self) -> Truth:
        return Truth(self.meshes[self.refinements], self.a, self.f)

    @cached_property
    def _linear(self) -> skfem.Basis:
        return self.truth.space.basis.with_element(self.truth.mesh.elem())

    @cached_property
    def _samples(self) -> Array:
        return np.asarray(self.truth.space.basis.interpolate(self.truth.u))

    def distance(self, refinements: int, values: Array) -> float:
        """From the true state, in L2, of a piecewise linear function on a coarser mesh."""
        fine = self.meshes.prolongation(refinements, self.refinements) @ values
        return self.truth.space.norm(np.asarray(self._linear.interpolate(fine)) - self._samples)

    def projection(self, refinements: int) -> Array:
        """Of the state, in L2, onto the linear elements of a coarser mesh."""
        moments = skfem.LinearForm(lambda v, _: self._samples * v).assemble(self._linear)
        M = Space(self.meshes[refinements], intorder=2).mass
        return spsolve(M.tocsc(), self.meshes.prolongation(refinements, self.refinements).T @ moments)

    def resolves(self, refinements: int, delta: float) -> bool:
        return self.distance(refinements, self.projection(refinements)) < delta

    def data(self, space: Space, refinements: int, delta: float, rng: np.random.Generator) -> Array:
        """The projection plus white noise, at a distance of exactly delta from the state."""
        projection = self.projection(refinements)
        size = np.sqrt(delta**2 - self.distance(refinements, projection) ** 2)
        noise = rng.standard_normal(len(projection))
        return projection + size * noise / space.nodal_norm(noise)


def resolving_model(meshes: Meshes, a: Field, f: Field, least: dict[float, int]) -> tuple[Model, dict[float, int]]:
    """With the refinements for each delta: the `least`, or more where no data on that mesh lie within delta."""
    refinements = dict(least)
    while True:
        model = Model(meshes, a, f, finest=max(refinements.values()))
        too_coarse = [delta for delta, level in refinements.items() if not model.resolves(level, delta)]
        if not too_coarse:
            return model, refinements
        for delta in too_coarse:
            refinements[delta] += 1
