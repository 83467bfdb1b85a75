"""`wang_zou`, `kohn_lowe` and `falk`, away from the instances of their claims."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from ratecheck.instances import diffusion_problems as problems
from ratecheck.instances.elements import Space
from ratecheck.instances.manufactured import DiffusionSolution, x, y, z
from ratecheck.instances.meshes import disc, irregular_mesh
from refschemes import InvalidProblemError, NotConvergedError
from refschemes.fem import falk, kohn_lowe, wang_zou
from refschemes.fem.tikhonov import diffusion
from refschemes.solvers.elements import MeanFreeState, linear_elements
from refschemes.solvers.gauss_newton import Misfit, Penalty

LINEAR = {  # a and u lie in every discrete space
    1: DiffusionSolution(1.5 + x, 2 * x, 1),
    2: DiffusionSolution(2 + x - y / 2, x + y / 3, 2),
    3: DiffusionSolution(1.5 + x - z / 2, x + y / 3 - z, 3),
}
SCHEMES = {
    "wang_zou": (wang_zou, problems.wang_zou_problem, problems.with_noise),
    "kohn_lowe": (kohn_lowe, problems.kohn_lowe_problem, problems.with_h1_noise),
}
SEEDS, BOXES = st.integers(0, 2**32), st.sampled_from([problems.WIDE, problems.TIGHT])


@pytest.mark.parametrize("name", SCHEMES)
@pytest.mark.parametrize("dim", [1, 2, 3])
def test_recovers_a_linear_coefficient(name, dim):
    solve, pose, _ = SCHEMES[name]
    space = Space(irregular_mesh(dim, 4, np.random.default_rng(dim)))
    found = solve(pose(space, LINEAR[dim], 1e-13).problem).coefficient
    np.testing.assert_allclose(
        found, LINEAR[dim].a(space.nodes), atol=1e-2
    )  # degree 1 for both leaves a few directions to the penalty


@pytest.mark.parametrize("degree", [1, 2])
def test_falk_recovers_a_linear_coefficient_in_any_numbering(degree):
    rng, problem = np.random.default_rng(0), problems.falk_problem(disc(2), LINEAR[2], degree).problem
    order = rng.permutation(len(problem.data))
    on_states = {name: getattr(problem, name)[order] for name in ("state_nodes", "load", "data")}
    shuffled = replace(problem, coefficient_nodes=rng.permutation(problem.coefficient_nodes), **on_states)
    np.testing.assert_allclose(falk(shuffled).coefficient, LINEAR[2].a(shuffled.coefficient_nodes.T), atol=1e-8)


@given(st.sampled_from(list(SCHEMES)), st.sampled_from([(1, 60), (2, 9), (3, 3)]), st.integers(-8, -1), BOXES, SEEDS)
def test_reaches_a_certified_minimiser(name, size, log_gamma, box, seed):
    (solve, pose, disturb), rng, exact = SCHEMES[name], np.random.default_rng(seed), LINEAR[size[0]]
    clean = pose(Space(irregular_mesh(*size, rng)), exact, 10.0**log_gamma, box)
    objective = disturb(clean, exact, 0.01, problems.white_noise(rng))
    assert objective.at(solve(objective.problem).coefficient).remaining_decrease() < 1e-8


@given(st.integers(1, 2), st.sampled_from([1e-3, 1e-2]), BOXES, SEEDS)
def test_falk_reaches_a_certified_minimiser(degree, delta, box, seed):
    rng = np.random.default_rng(seed)
    clean = problems.falk_problem(irregular_mesh(2, 4, rng), problems.OBLIQUE, degree, box)
    objective = problems.with_noise(clean, problems.OBLIQUE, delta, problems.white_noise(rng))
    assert objective.at(falk(objective.problem).coefficient).remaining_decrease() < 1e-8


@pytest.fixture
def flux_problem():
    return problems.wang_zou_problem(Space(disc(4)), problems.OBLIQUE, 1e-4).problem


def test_facets_may_come_in_any_order(flux_problem):
    order = np.random.default_rng(0).permutation(len(flux_problem.facets))
    shuffled = replace(flux_problem, facets=flux_problem.facets[order, ::-1], flux=flux_problem.flux[order, ::-1])
    np.testing.assert_allclose(wang_zou(shuffled).coefficient, wang_zou(flux_problem).coefficient)


def test_the_mean_of_the_data_does_not_matter(flux_problem):
    shifted = replace(flux_problem, data=flux_problem.data + 3)
    np.testing.assert_allclose(wang_zou(shifted).coefficient, wang_zou(flux_problem).coefficient, rtol=1e-6)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda p: {"facets": p.facets[1:], "flux": p.flux[1:]}, "boundary facets once"),
        (lambda p: {"facets": p.facets + 1}, "boundary facets once"),
        (lambda p: {"source": p.source + 5}, "must be 0"),
    ],
)
def test_bad_flux_names_the_cause(flux_problem, change, message):
    with pytest.raises(InvalidProblemError, match=message):
        wang_zou(replace(flux_problem, **change(flux_problem)))


@pytest.mark.parametrize(
    ("change", "error", "message"),
    [
        (lambda p: {"degree": 3}, InvalidProblemError, "1 or 2"),
        (lambda p: {"degree": 2}, InvalidProblemError, "this mesh and degree have"),
        (lambda p: {"coefficient_nodes": p.coefficient_nodes + 0.05}, InvalidProblemError, "not Lagrange nodes"),
        (lambda p: {"points": p.points[:, :1]}, InvalidProblemError, "must be V x 2"),
        (lambda p: {"load": 0 * p.load}, NotConvergedError, "do not determine"),
    ],
)
def test_bad_falk_problem_names_the_cause(change, error, message):
    problem = problems.falk_problem(disc(2), LINEAR[2], 1).problem
    with pytest.raises(error, match=message):
        falk(replace(problem, **change(problem)))


def test_a_solution_gives_its_state_and_misfit():
    clean = problems.falk_problem(disc(2), problems.OBLIQUE, 1)
    for solve, objective in [
        (wang_zou, problems.wang_zou_problem(Space(disc(4)), problems.OBLIQUE, 1e-4)),
        (falk, clean),
    ]:
        solution = solve(objective.problem)
        point = objective.at(solution.coefficient)
        np.testing.assert_allclose(solution.state, point.u, atol=1e-12)
        assert solution.misfit == pytest.approx(objective.states.nodal_norm(point.u - objective.problem.data))


def test_the_factors_invert_the_hessian_of_a_mean_free_state_in_any_norm():
    rng = np.random.default_rng(0)
    space = linear_elements(np.linspace(0, 1, 40)[:, None], np.c_[np.arange(39), np.arange(1, 40)])
    state = MeanFreeState(diffusion, space, load=np.r_[-1, np.zeros(38), 1])
    J = Misfit(state, rng.normal(size=40), norm=sparse.diags_array(rng.uniform(1, 9, 40)))
    point, direction = (J + Penalty(1e-3 * sparse.eye_array(40))).at(rng.uniform(1, 2, 40)), rng.normal(size=40)
    np.testing.assert_allclose(point.inverse(np.zeros(40))(point.gauss_newton(direction)), direction, atol=1e-8)
