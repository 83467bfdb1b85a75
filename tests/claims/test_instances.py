"""The checker's own tools."""

import numpy as np
import pytest
from scipy.integrate import solve_ivp

from ratecheck.instances.diffusion_problems import SOLUTIONS, tikhonov_problem, white_noise, with_noise, worst_noise
from ratecheck.instances.elements import Space
from ratecheck.instances.meshes import irregular_mesh, l_shape, oriented_cells, uniform_mesh
from ratecheck.instances.multistep_problems import SPIRAL
from ratecheck.papers.fem.interpolated_coefficient import ON_THE_L
from refschemes.fem import tikhonov
from refschemes.solvers.elements.vertex_rule import subdivide


def noisy(space, delta, gamma, noise):
    exact = SOLUTIONS[space.mesh.dim()]
    return with_noise(tikhonov_problem(space, exact, gamma), exact, delta, noise)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.mark.parametrize("dim", [1, 2, 3])
@pytest.mark.parametrize("worst", [False, True])
def test_noise_has_exactly_norm_delta(dim, worst, rng):
    space = Space(irregular_mesh(dim, 6, rng))
    objective = noisy(space, 0.05, 1e-4, worst_noise if worst else white_noise(rng))
    assert space.norm(space.error(SOLUTIONS[dim].u, objective.problem.data)) == pytest.approx(0.05, rel=1e-10)


def test_worst_noise_attains_the_operator_norm(rng):
    space = Space(uniform_mesh(1, 24))
    objective = noisy(space, 0.01, 1e-6, white_noise(rng))
    respond = objective.at(SOLUTIONS[1].a(space.mesh.p)).linearisation()
    operator = np.array([respond(unit, 0 * unit)[1] for unit in np.eye(25)]).T
    root, noise = np.linalg.cholesky(space.mass.toarray()).T, worst_noise(objective, SOLUTIONS[1])
    gain = space.nodal_norm(operator @ noise) / space.nodal_norm(noise)
    assert gain == pytest.approx(np.linalg.norm(root @ operator @ np.linalg.inv(root), 2), rel=1e-6)


@pytest.mark.parametrize("dim", [1, 2, 3])
def test_instances_are_generic(dim, rng):
    exact, points = SOLUTIONS[dim], rng.random((dim, 20))
    for function in (exact.a, exact.u, exact.f):
        assert not np.allclose(function(points), function(1 - points))
        assert np.abs(function.gradient(points)).max(axis=1).min() > 0.1


@pytest.mark.parametrize("dim", [1, 2, 3])
def test_irregular_meshes_tile_the_cube(dim, rng):
    mesh = irregular_mesh(dim, 7, rng)
    corners = mesh.p.T[oriented_cells(mesh)]
    assert np.linalg.det(corners[:, 1:] - corners[:, :1]).min() > 0
    assert Space(mesh).basis.dx.sum() == pytest.approx(1)


def test_the_corner_solution_meets_the_printed_assumptions():
    mesh = l_shape(8)
    np.testing.assert_allclose(ON_THE_L.u(mesh.p[:, mesh.boundary_nodes()]), 0, atol=1e-14)
    towards_corner = np.outer([0.6, 0.8], 10.0 ** -np.arange(1, 6))
    assert np.abs(ON_THE_L.f(towards_corner)).max() < 10


def test_the_spiral_solves_its_system():
    times = np.linspace(0, 2, 5)
    field = lambda _, y: np.array([[-0.1, -2], [2, -0.1]]) @ y  # noqa: E731
    path = solve_ivp(field, (0, 2), SPIRAL.states(times)[0], t_eval=times, rtol=1e-11, atol=1e-11).y
    np.testing.assert_allclose(SPIRAL.dynamics(times), field(0, path).T, atol=1e-8)


def test_the_checkers_gradient_along_a_random_direction(rng):
    space = Space(irregular_mesh(2, 5, rng))
    objective = noisy(space, 0.1, 1e-3, white_noise(rng))
    a, direction = rng.uniform(1, 3, 36), rng.normal(size=36)
    behind, here, ahead = (objective.at(a + step * direction) for step in (-1e-5, 0, 1e-5))
    assert here.gradient() @ direction == pytest.approx((ahead.value - behind.value) / 2e-5, rel=1e-7)


@pytest.mark.parametrize("size", [1e-4, 1e-3])
def test_the_certificate_measures_the_true_gap(size, rng):
    space = Space(uniform_mesh(2, 12))
    objective = noisy(space, 0.03, 1e-5, white_noise(rng))
    best = objective.at(tikhonov(objective.problem).coefficient)
    near = objective.at(best.a + size * rng.normal(size=len(best.a)))
    assert near.remaining_decrease() == pytest.approx(near.value / best.value - 1, rel=0.1)


@pytest.mark.parametrize("d", [1, 2, 3])
def test_sub_simplices_fill_a_cell_and_keep_their_shapes(d):
    corners = np.random.default_rng(d).random((d + 1, d))
    scaled_diameters = []
    for n in range(1, 5):
        barycentric, parts = subdivide(d, n)
        small = (barycentric @ corners)[parts]
        volumes = np.abs(np.linalg.det(small[:, 1:] - small[:, :1]) / np.linalg.det(corners[1:] - corners[0]))
        assert volumes == pytest.approx(np.full(2 ** (d * n), 2.0 ** (-d * n)))
        assert barycentric.min() == 0
        scaled_diameters.append(2**n * np.linalg.norm(small[:, :, None] - small[:, None], axis=-1).max())
    assert np.ptp(scaled_diameters) < 1e-12
