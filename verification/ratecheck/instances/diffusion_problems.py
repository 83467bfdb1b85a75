"""Problems whose data lie at a distance of exactly delta from the analytic state."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, Literal

import numpy as np
from scipy.sparse.linalg import spsolve
from sympy import cos, exp, pi, sin

from ratecheck.instances.elements import Space
from ratecheck.instances.equation_error import EquationError
from ratecheck.instances.manufactured import DiffusionSolution, x, y, z
from ratecheck.instances.meshes import oriented_cells
from ratecheck.instances.output_least_squares import Inversion, MeanFreeInversion
from refschemes.fem import FalkProblem, KohnLoweProblem, TikhonovProblem, WangZouProblem
from refschemes.fields import Array

WAVE_1D, WAVE_2D = 2 + sin(6 * x + 1) / 2, 2 + sin(6 * x + 1) * cos(3 * y) / 2
SOLUTIONS = {  # 0 on the boundary of the unit interval, square and cube
    1: DiffusionSolution(WAVE_1D, sin(pi * x) * exp(x / 3), dim=1),
    2: DiffusionSolution(WAVE_2D, sin(pi * x) * sin(pi * y) * exp(x * y / 3), dim=2),
    3: DiffusionSolution(2 + sin(4 * x + 2 * y - z) / 2, sin(pi * x) * sin(pi * y) * sin(pi * z) * exp(x / 3), 3),
}
ON_THE_DISC = DiffusionSolution(2 + sin(3 * x + 1) * cos(2 * y) / 2, (1 - x**2 - y**2) * exp(x / 8), dim=2)
# With a given flux, a state is taken minus its mean.
OBLIQUE = DiffusionSolution(WAVE_2D, x + y / 2 + sin(x + 2 * y) / 8, dim=2)
ALIGNED = DiffusionSolution(WAVE_2D, x + sin(2 * x) / 4, dim=2)  # its gradient runs along the mesh's lines
INSULATED = DiffusionSolution(WAVE_1D, cos(pi * x) + cos(2 * pi * x) / 10, dim=1)

Box = tuple[float, float]
WIDE, TIGHT = (0.5, 5.0), (1.8, 2.2)
NoiseKind = Literal["white", "worst"]
Objective = Inversion | EquationError
Noise = Callable[[Objective, DiffusionSolution], Array]  # its direction, for the noise-free problem


def white_noise(rng: np.random.Generator) -> Noise:
    return lambda clean, _: rng.standard_normal(len(clean.problem.data))


def noise_of(kind: NoiseKind, rng: np.random.Generator) -> Noise:
    return {"white": white_noise(rng), "worst": worst_noise}[kind]


def worst_noise(clean: Objective, exact: DiffusionSolution) -> Array:
    return clean.at(exact.a(clean.coefficients.nodes)).worst_noise()


def with_noise(clean: Inversion, exact: DiffusionSolution, delta: float, noise: Noise) -> Inversion:
    space, projection = clean.states, clean.problem.data
    u = clean.as_a_state(exact.u(space.quadrature_points))
    distance, direction = space.norm(u - np.asarray(space.basis.interpolate(projection))), noise(clean, exact)
    data = projection + _remainder(delta, distance) * direction / space.nodal_norm(direction)
    return replace(clean, problem=replace(clean.problem, data=data))


def _remainder(delta: float, distance: float) -> float:
    """A projection's error is orthogonal to the space, so it and the noise add up in squares."""
    if distance > delta:
        raise ValueError(f"this mesh cannot resolve the state to within delta = {delta:g}")
    return (delta**2 - distance**2) ** 0.5


def tikhonov_problem(space: Space, exact: DiffusionSolution, gamma: float, box: Box = WIDE) -> Inversion:
    """The source is the L2 projection of f, so that its load is that of f itself."""
    mesh, source, data = space.mesh, space.project(exact.f), space.project(exact.u)
    problem = TikhonovProblem(mesh.p.T, oriented_cells(mesh), space.boundary, source, data, gamma, *box, 2)
    return Inversion(problem, space, space, space.mass @ source, gamma)


def wang_zou_problem(space: Space, exact: DiffusionSolution, gamma: float, box: Box = WIDE) -> Inversion:
    fields, flux = _flux_fields(space, exact)
    data = space.project(exact.u)
    problem = WangZouProblem(*fields, data - space.mean(data), gamma, *box, 2)
    return MeanFreeInversion(problem, space, space, space.mass @ problem.source + space.rim_load(flux), gamma)


def falk_problem(mesh: Any, exact: DiffusionSolution, degree: int, box: Box = WIDE) -> Inversion:
    states, coefficients = (Space(mesh, k, intorder=2 * degree + 6) for k in (degree + 1, degree))
    flux = exact.flux(np.asarray(states.rim.global_coordinates()), np.asarray(states.rim.normals))
    load, data = states.load(exact.f) + states.rim_load(flux), states.project(exact.u)
    nodes = coefficients.nodes.T, states.nodes.T
    problem = FalkProblem(mesh.p.T, oriented_cells(mesh), degree, *nodes, load, data - states.mean(data), *box, 2)
    return MeanFreeInversion(problem, states, coefficients, load, gamma=0)


def kohn_lowe_problem(space: Space, exact: DiffusionSolution, gamma: float, box: Box = WIDE) -> EquationError:
    """The data are the H1 projection of the state."""
    data = spsolve(space.laplace + space.mass, space.load(exact.u) + space.gradient_load(exact.u))
    fields, flux = _flux_fields(space, exact)
    return EquationError(space, KohnLoweProblem(*fields, data, gamma, *box, 2), flux)


def with_h1_noise(clean: EquationError, exact: DiffusionSolution, delta: float, noise: Noise) -> EquationError:
    space, projection, direction = clean.coefficients, clean.problem.data, noise(clean, exact)
    size = _remainder(delta, space.h1_error(exact.u, projection))
    return clean.with_data(
        projection + size * direction / np.hypot(space.nodal_norm(direction), space.seminorm(direction))
    )


def _flux_fields(space: Space, exact: DiffusionSolution) -> tuple[tuple[Any, Any, Any, Any, Any], Array]:
    """The mesh, flux and source of a problem, and its flux at the boundary's quadrature points."""
    mesh, rim = space.mesh, space.rim
    facets = mesh.facets.T[rim.find]
    nodal = exact.flux(mesh.p[:, facets], np.asarray(rim.normals)[..., :1])
    barycentric = np.vstack([1 - rim.X.sum(axis=0), rim.X])
    return (mesh.p.T, oriented_cells(mesh), facets, nodal, space.project(exact.f)), nodal @ barycentric
