from dataclasses import replace

import numpy as np
import pytest
import skfem
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize

from ratecheck.instances.elements import Space
from ratecheck.instances.meshes import irregular_mesh, l_shape, uniform_mesh
from refschemes import InvalidProblemError, NotConvergedError
from refschemes.fem import TikhonovProblem, tikhonov
from refschemes.fem.tikhonov import objective
from refschemes.solvers.gauss_newton import iteration, projected
from support.objectives import tikhonov_objective


def problem_on(mesh, rng, noise=1e-2, box=(0.5, 5), start=2):
    space, wave = Space(mesh), np.sin(rng.uniform(2, 9, mesh.dim()) @ mesh.p + 1)
    source = 10 + 20 * np.cos(rng.uniform(2, 9, mesh.dim()) @ mesh.p)
    u = space.solve(space.stiffness(np.where(wave > 0, 3, 1.2)), space.mass @ source)
    delta = noise * abs(u).max()
    data = u + delta * rng.normal(size=len(u))
    return TikhonovProblem(mesh.p.T, mesh.t.T, space.boundary, source, data, 0.01 * delta**2, *box, start)


@pytest.fixture
def problem():
    return problem_on(uniform_mesh(2, 4), np.random.default_rng(0))


@given(
    st.sampled_from([(1, 5), (1, 300), (2, 3), (2, 12), (3, 4)]),
    st.sampled_from([1e-4, 1e-2, 0.3]),
    st.sampled_from([(0.5, 5), (1.7, 2.3), (2, 1e9), (0.01, 2)]),
    st.integers(0, 2**32),
)
def test_reaches_a_certified_minimiser(size, noise, box, seed):
    rng = np.random.default_rng(seed)
    problem = problem_on(irregular_mesh(*size, rng), rng, noise, box)
    a = tikhonov(problem).coefficient
    assert box[0] <= a.min() <= a.max() <= box[1]
    assert tikhonov_objective(problem).at(a).remaining_decrease() < 1e-8


@pytest.mark.parametrize("mesh", [l_shape(3), skfem.MeshTri.init_circle(2)], ids=["L", "disc"])
def test_agrees_with_another_optimiser_where_the_box_is_active(mesh):
    problem = problem_on(mesh, np.random.default_rng(1), noise=0.05, box=(1.5, 2.5))

    def scaled(a):
        point = tikhonov_objective(problem).at(a)
        return point.value / problem.gamma, point.gradient() / problem.gamma

    start, options = np.full(mesh.nvertices, 2.0), {"ftol": 0, "gtol": 0}
    other = minimize(scaled, start, jac=True, bounds=[(1.5, 2.5)] * len(start), options=options).x
    a = tikhonov(problem).coefficient
    assert {1.5, 2.5} <= set(a)
    np.testing.assert_allclose(a, other, atol=1e-5)


@given(
    st.sampled_from([(2, 12), (3, 4)]),
    st.sampled_from([1e-4, 1e-2, 0.3]),
    st.sampled_from([(1.7, 2.3), (2, 1e9), (0.01, 2)]),
    st.integers(0, 2**32),
)
def test_projected_steps_reach_a_certified_minimiser_or_hand_over(size, noise, box, seed):
    rng = np.random.default_rng(seed)
    problem = problem_on(irregular_mesh(*size, rng), rng, noise, box)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(projected, "LARGE", 0)
        patch.setattr(projected, "CROWDED", 0)
        a = tikhonov(problem).coefficient
    assert box[0] <= a.min() <= a.max() <= box[1]
    assert tikhonov_objective(problem).at(a).remaining_decrease() < 1e-8


def test_a_crowded_box_on_a_large_mesh_needs_no_barrier(monkeypatch):
    rng = np.random.default_rng(3)
    problem = problem_on(irregular_mesh(2, 56, rng), rng, box=(1.7, 2.3))
    monkeypatch.delattr(iteration.Box, "switch_on")
    assert tikhonov_objective(problem).at(tikhonov(problem).coefficient).remaining_decrease() < 1e-8


@pytest.mark.parametrize("dim", [1, 2, 3])
def test_numbering_does_not_matter(dim):
    rng = np.random.default_rng(dim)
    problem = problem_on(irregular_mesh(dim, 4, rng), rng)
    old = rng.permutation(len(problem.points))
    new = np.argsort(old)
    nodal = {name: getattr(problem, name)[old] for name in ("points", "source", "data")}
    shuffled = replace(problem, cells=rng.permuted(new[problem.cells], axis=1), boundary=new[problem.boundary], **nodal)
    np.testing.assert_allclose(tikhonov(shuffled).coefficient, tikhonov(problem).coefficient[old], rtol=1e-6)


@pytest.mark.parametrize(("length", "value"), [(1e-4, 1e-9), (1e3, 1e6)])
def test_units_do_not_matter(problem, length, value):
    box = {name: value * getattr(problem, name) for name in ("lower", "upper", "start")}
    scaled = replace(
        problem,
        points=length * problem.points,
        source=problem.source * value / length**2,
        gamma=problem.gamma * length**2 / value**2,
        **box,
    )
    np.testing.assert_allclose(tikhonov(scaled).coefficient / value, tikhonov(problem).coefficient, rtol=1e-6)


def test_without_a_source_the_start_is_a_minimiser(problem):
    np.testing.assert_allclose(tikhonov(replace(problem, source=0 * problem.source)).coefficient, 2, rtol=1e-2)


def test_the_page_is_complete_for_another_optimiser(problem):
    J, start = objective(problem), np.full(len(problem.points), problem.start)
    bounds, options = [(problem.lower, problem.upper)] * len(start), {"ftol": 0, "gtol": 0}
    found = minimize(J, start, jac=True, method="L-BFGS-B", bounds=bounds, options=options).x
    np.testing.assert_allclose(found, tikhonov(problem).coefficient, atol=1e-5)


def test_derivatives_along_random_directions(problem):
    J, rng = objective(replace(problem, gamma=1e-3)), np.random.default_rng(2)
    a, direction = rng.uniform(1, 3, 25), rng.normal(size=25)
    behind, here, ahead = (J.at(a + step * direction) for step in (-1e-5, 0, 1e-5))
    assert here.gradient @ direction == pytest.approx((ahead.value - behind.value) / 2e-5, rel=1e-7)
    np.testing.assert_allclose(here.hessian(direction), (ahead.gradient - behind.gradient) / 2e-5, rtol=1e-6)
    np.testing.assert_allclose(here.inverse(0 * a)(here.gauss_newton(direction)), direction, atol=1e-8)


def test_says_so_when_it_does_not_converge(problem, monkeypatch):
    monkeypatch.setattr(iteration, "MOST_STEPS", 2)
    with pytest.raises(NotConvergedError, match="in 2 Gauss-Newton steps") as alarm:
        tikhonov(problem)
    assert alarm.value.last.coefficient.shape == (25,)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda p: {"cells": p.cells + 1}, "`cells` holds the indices 1 to 25"),
        (lambda p: {"cells": p.cells + 0.5}, "whole numbers"),
        (lambda p: {"cells": p.cells[:, :2]}, "E x 3"),
        (lambda p: {"cells": p.cells[~(p.cells == 12).any(axis=1)]}, r"points \[12\] belong to no cell"),
        (lambda p: {"points": p.points * [1, 0]}, "no volume"),
        (lambda p: {"points": p.points.T}, "`source` has N = 25, but `points` has 2"),
        (lambda p: {"boundary": []}, "`boundary` is empty"),
        (lambda p: {"boundary": range(25)}, "every point"),
        (lambda p: {"data": p.data * np.nan}, "`data` holds NaN"),
        (lambda p: {"data": [[1], [2, 3]]}, "rectangular"),
        (lambda p: {"gamma": 0}, "positive"),
        (lambda p: {"gamma": [1, 2]}, "scalar"),
        (lambda p: {"lower": 6}, "`lower` < `upper`"),
        (lambda p: {"start": 9}, "outside the box"),
        (lambda p: {"points": np.ones((50_000, 3)), "source": np.ones(50_000), "data": np.ones(50_000)}, "limit in 3D"),
    ],
)
def test_bad_problem_names_the_cause(problem, change, message):
    with pytest.raises(InvalidProblemError, match=message):
        replace(problem, **change(problem))


def test_a_part_without_boundary_is_refused():
    with pytest.raises(InvalidProblemError, match=r"\[2, 3\] are not connected"):
        TikhonovProblem([0, 1, 2, 3], [[0, 1], [2, 3]], [0], np.ones(4), np.ones(4), 1, 1, 3, 2)
