"""How each scheme is given one set of data, with weights that follow the instance's scales."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import skfem
from scipy.sparse.linalg import spsolve

from ratecheck.claims import Trial
from ratecheck.instances.elements import Space
from ratecheck.instances.meshes import oriented_cells
from ratecheck.own_instance.inputs import Field
from ratecheck.own_instance.survey import Survey
from refschemes.fem import TikhonovProblem
from refschemes.fields import Array
from refschemes.neural import HybridProblem, MixedProblem, PinnDiffusionProblem

COEFFICIENT_LAYERS, PINN_LAYERS = [16], [12, 12]
MOST_POINTS, MOST_BOUNDARY_POINTS = 1500, 300  # for training
CORNER = 2  # the radius around a reentrant corner in which the weights fade, in lengths of the state
FADING = 4  # and the power of the distance with which they do
STRAIGHT = 1.1 * np.pi  # a larger inner angle is a reentrant corner
EQUATION, BOUNDARY = 0.1, 0.1  # weights, in the instance's own units


@dataclass(frozen=True)
class Observation:
    """The data of one level, which every scheme gets."""

    space: Space
    data: Array
    delta: float
    gamma: float
    box: tuple[float, float]
    a: Field  # only `mixed_least_squares` is given its values, on the boundary
    f: Field
    scales: Survey

    @cached_property
    def problem(self) -> TikhonovProblem:
        mesh, start = self.space.mesh, np.clip(self.scales.mean, *self.box)
        fields = self.space.boundary, self.space.project(self.f), self.data, self.gamma, *self.box, start
        return TikhonovProblem(mesh.p.T, oriented_cells(mesh), *fields)

    @cached_property
    def data_gradient(self) -> Array:
        """The L2 projection of the data's piecewise constant gradient onto the linear elements, one row per axis."""
        basis = self.space.basis
        loads = [skfem.LinearForm(lambda v, w: w.g * v).assemble(basis, g=g) for g in basis.interpolate(self.data).grad]
        return spsolve(self.space.mass.tocsc(), np.transpose(loads)).reshape(basis.N, -1).T

    @property
    def relative_gamma(self) -> float:
        """gamma without its units."""
        return self.gamma * (self.scales.mean / (self.scales.state * self.scales.length)) ** 2


@dataclass(frozen=True)
class Answer:
    at_nodes: Array
    at_quadrature_points: Array


Method = Callable[[Trial, Observation], Answer]


def by_elements(trial: Trial, seen: Observation) -> Answer:
    a = trial.solve(seen.problem).coefficient
    return Answer(a, np.asarray(seen.space.basis.interpolate(a)))


def by_hybrid(trial: Trial, seen: Observation) -> Answer:
    fields = vars(seen.problem) | _training(trial, seen, COEFFICIENT_LAYERS)
    return _trained(trial, seen, HybridProblem(**fields, subdivisions=0))


def by_mixed_least_squares(trial: Trial, seen: Observation) -> Answer:
    inside, rim, scales = _inside(trial, seen), _on_the_boundary(trial, seen), seen.scales
    problem = MixedProblem(
        **_shared(trial, seen, inside, rim),
        boundary_flux=seen.a(rim.points.T)[:, None] * rim.gradient,
        gamma_sigma=scales.length**2,
        gamma_b=BOUNDARY * scales.length,
        gamma_a=seen.relative_gamma**0.5 * scales.state**2,
    )
    return _trained(trial, seen, problem)


def by_pinn(trial: Trial, seen: Observation) -> Answer:
    inside, rim, scales = _inside(trial, seen), _on_the_boundary(trial, seen), seen.scales
    size = 1 + scales.length**2  # of the data's H1 norm, over that of their gradient
    problem = PinnDiffusionProblem(
        **_shared(trial, seen, inside, rim),
        boundary_normals=rim.normals,
        data=inside.values,
        gamma_d=EQUATION * size * (scales.length / scales.mean) ** 2,
        gamma_b=BOUNDARY * scales.length,
        gamma_a=EQUATION * size * seen.relative_gamma**0.5 * (scales.state / scales.mean) ** 2,
    )
    return _trained(trial, seen, problem)


METHODS: dict[str, Method] = {
    "tikhonov": by_elements,
    "hybrid_fem": by_hybrid,
    "mixed_least_squares": by_mixed_least_squares,
    "pinn_diffusion": by_pinn,
}


@dataclass(frozen=True)
class Samples:
    """Training points with their weights, and the data there. Each array has one row per point."""

    points: Array
    weights: Array
    values: Array
    gradient: Array
    normals: Array


def _inside(trial: Trial, seen: Observation) -> Samples:
    return _samples(trial, seen, seen.space.basis, MOST_POINTS)


def _on_the_boundary(trial: Trial, seen: Observation) -> Samples:
    return _samples(trial, seen, seen.space.rim, MOST_BOUNDARY_POINTS)


def _samples(trial: Trial, seen: Observation, basis: skfem.AbstractBasis, most: int) -> Samples:
    """The quadrature points or, of too many, a draw with the probabilities of their weights."""

    def rows(array: Any) -> Array:
        return np.reshape(array, (-1, basis.dx.size)).T

    points = rows(basis.global_coordinates())
    weights = basis.dx.ravel() * _fading(seen, points)
    kept = np.arange(len(weights))
    if len(weights) > most:
        steps = (np.arange(most) + trial.rng.random()) / most
        kept, counts = np.unique(np.searchsorted(np.cumsum(weights), steps * weights.sum()), return_counts=True)
        weights = np.bincount(kept, counts * weights.sum() / most, len(weights))
    gradient = rows([basis.interpolate(component) for component in seen.data_gradient])
    normals = rows(getattr(basis, "normals", 0 * points.T))
    values = np.ravel(basis.interpolate(seen.data))
    return Samples(points[kept], weights[kept], values[kept], gradient[kept], normals[kept])


def _fading(seen: Observation, points: Array) -> Array:
    """The state's gradient is infinite at a reentrant corner, where no smooth network can follow it."""
    mesh, share = seen.space.mesh, np.ones(len(points))
    if mesh.dim() != 2:
        return share
    corners = mesh.p[0, mesh.t] + 1j * mesh.p[1, mesh.t]
    angles = np.abs(np.angle((np.roll(corners, 1, axis=0) - corners) / (np.roll(corners, -1, axis=0) - corners)))
    boundary = mesh.boundary_nodes()
    for corner in boundary[np.bincount(mesh.t.ravel(), angles.ravel())[boundary] > STRAIGHT]:
        distance = np.linalg.norm(points - mesh.p[:, corner], axis=1)
        share = np.minimum(share, (distance / (CORNER * seen.scales.length)) ** FADING)
    return share


def _shared(trial: Trial, seen: Observation, inside: Samples, rim: Samples) -> dict[str, Any]:
    return _training(trial, seen, PINN_LAYERS) | {
        "points": inside.points,
        "weights": inside.weights,
        "source": seen.f(inside.points.T),
        "data_gradient": inside.gradient,
        "boundary_points": rim.points,
        "boundary_weights": rim.weights,
        "lower": seen.problem.lower,
        "upper": seen.problem.upper,
        "start": seen.problem.start,
    }


def _training(trial: Trial, seen: Observation, hidden: list[int]) -> dict[str, Any]:
    wanted = np.vstack([seen.space.nodes.T, seen.space.rule.points])
    return {"hidden": hidden, "seed": int(trial.rng.integers(2**31)), "target": 0, "validation_points": wanted}


def _trained(trial: Trial, seen: Observation, problem: Any) -> Answer:
    trial.trained = True  # the last network of a training that did not settle is measured like any other
    a = trial.solve(problem).coefficient.clip(*seen.box)
    at_nodes, others = np.split(a, [seen.space.basis.N])
    return Answer(at_nodes, others.reshape(seen.space.basis.dx.shape))
