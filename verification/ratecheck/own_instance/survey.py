"""What one solve on a moderate mesh tells of an instance: its scales, and the beta of the positivity condition."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import skfem
from scipy.spatial import KDTree

from ratecheck.errors import InputError
from ratecheck.own_instance.inputs import Field
from ratecheck.own_instance.model import Meshes, Truth, cell_widths, mesh_width
from refschemes.fields import Array

LEAST_CELLS = {1: 200, 2: 1000, 3: 300}  # by dimension
NEGATIVE = 1e-3  # of the weight's largest value: more than the mesh explains
SUSPECTS = 4  # boundary nodes
HALVINGS = {1: 16, 2: 16, 3: 8}  # of the cells around each, by dimension
MEASURED = slice(-7, -3)  # of those halvings; the last few are not resolved
NEAR, WELL_INSIDE = 2, 0.25  # distances from such a node and from the boundary, relative to a cell's size


@dataclass(frozen=True)
class Survey:
    volume: float
    dim: int
    state: float  # the root mean square of u
    slope: float  # and that of grad u
    least: float  # of a
    most: float
    mean: float
    spread: float  # the L2 distance of a from its mean
    beta: float | None  # None if the positivity condition fails

    @property
    def length(self) -> float:
        """Over which u changes by its own size."""
        return self.state / self.slope

    @property
    def state_norm(self) -> float:
        return self.state * self.volume**0.5


def survey(meshes: Meshes, a: Field, f: Field) -> Survey:
    refinements = 0
    while meshes[refinements].nelements < LEAST_CELLS[meshes.dim]:
        refinements += 1
    truth = Truth(meshes[refinements], a, f)
    space, points = truth.space, truth.space.quadrature_points
    values = a(points)
    if values.min() <= 0:
        raise InputError(f"`coefficient` must be positive, but it falls to {values.min():.3g}.")
    if not f(points).any():
        raise InputError("`source` is 0 everywhere, so the state is 0 and says nothing of the coefficient.")
    u, volume = space.basis.interpolate(truth.u), space.integral(np.ones_like(values))
    mean = space.integral(values) / volume
    return Survey(
        volume,
        meshes.dim,
        state=space.norm(np.asarray(u)) / volume**0.5,
        slope=space.seminorm(truth.u) / volume**0.5,
        least=values.min(),
        most=values.max(),
        mean=mean,
        spread=space.norm(values - mean),
        beta=_beta(truth),
    )


def _beta(truth: Truth) -> float | None:
    """The largest power with which the weight falls, towards the few boundary nodes where it is least."""
    centres, weight = _weight(truth)
    if weight.min() < -NEGATIVE * weight.max():
        return None
    boundary = truth.mesh.p[:, truth.mesh.boundary_nodes()].T
    boundary = boundary[np.argsort(weight[KDTree(centres).query(boundary, k=2)[1]].sum(axis=1))]
    powers: list[float] = []
    while len(boundary) and len(powers) < SUSPECTS:
        powers.append(_power_towards(boundary[0], truth))
        boundary = boundary[np.linalg.norm(boundary - boundary[0], axis=1) > NEAR * mesh_width(truth.mesh)]
    return round(max(0.0, *powers), 1) if np.isfinite(powers).all() else None


def _power_towards(node: Array, truth: Truth) -> float:
    """On a mesh that is graded towards the node."""
    mesh = truth.mesh
    radii = mesh_width(mesh) / 2.0 ** np.arange(HALVINGS[mesh.dim()])
    for radius in radii:
        while (too_wide := _cells_near(node, mesh, radius) & (cell_widths(mesh) > radius)).any():
            mesh = mesh.refined(np.flatnonzero(too_wide))
    graded = replace(truth, mesh=mesh)
    centres, weight = _weight(graded)
    from_the_node = np.linalg.norm(centres - node, axis=1)
    from_the_boundary = KDTree(graded.space.nodes[:, graded.space.boundary].T).query(centres)[0]
    shells = [(from_the_node < NEAR * r) & (from_the_boundary > WELL_INSIDE * r) for r in radii[MEASURED]]
    least = np.array([weight[shell].min(initial=np.inf) for shell in shells])
    if least.min() <= 0 or np.isinf(least).any():
        return np.inf
    return float(np.polyfit(np.log(radii[MEASURED]), np.log(least), deg=1)[0])


def _cells_near(node: Array, mesh: skfem.Mesh, radius: float) -> Any:
    return (np.linalg.norm(mesh.p.T - node, axis=1) < NEAR * radius)[mesh.t].any(axis=0)


def _weight(truth: Truth) -> tuple[Array, Array]:
    """The cells' centres, one per row, and the mean of a |grad u|^2 + f u (2.13) on each cell."""
    points, u = truth.space.quadrature_points, truth.space.basis.interpolate(truth.u)
    weight = truth.a(points) * np.sum(u.grad**2, axis=0) + truth.f(points) * u
    return truth.mesh.p[:, truth.mesh.t].mean(axis=1).T, np.average(weight, axis=1, weights=truth.space.basis.dx)
