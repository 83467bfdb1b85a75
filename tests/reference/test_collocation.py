from itertools import product

import numpy as np
import pytest
import skfem
from hypothesis import given
from hypothesis import strategies as st

from ratecheck.instances.elements import Space
from ratecheck.instances.lognormal import Field, FreeEnd
from ratecheck.instances.meshes import uniform_mesh
from ratecheck.instances.sparse_grids import sigma
from refschemes import InvalidProblemError
from refschemes.collocation import (
    IndexSet,
    LognormalInterval,
    LognormalSquare,
    SparseGrid,
    SurrogateProblem,
    below_threshold,
    collocation_surrogate,
    least_sigma,
)

FIELD = Field(alpha=2, r=3, q=1.1, dimension=6)
Y = np.random.default_rng(0).standard_normal((1, 6))


@given(st.lists(st.floats(1.1, 6), min_size=1, max_size=3), st.floats(1, 30), st.integers(3, 16))
def test_threshold_set_agrees_with_brute_force_in_any_order_of_rho(rho, xi, eta):
    found = {tuple(dict(s).get(j, 0) for j in range(len(rho))) for s in below_threshold(rho, xi, 1, eta).indices}
    sigmas = {s: sigma(s, rho, eta) for s in product(range(18), repeat=len(rho))}
    assert (
        {s for s in sigmas if sigmas[s] < xi * (1 - 1e-9)}
        <= found
        <= {s for s in sigmas if sigmas[s] < xi * (1 + 1e-9)}
    )


@given(st.lists(st.integers(2, 9), min_size=1, max_size=4), st.integers(0, 12), st.sampled_from([1, 0.1]))
def test_weighted_set_agrees_with_brute_force(weights, level, unit):
    found = IndexSet.weighted(unit * np.array(weights), unit * level).indices
    within = [s for s in product(range(7), repeat=len(weights)) if np.dot(weights, s) <= level]
    assert sorted(found) == sorted(tuple((j, k) for j, k in enumerate(s) if k) for s in within)


def test_the_operator_acts_as_its_matrix_does():
    grid = SparseGrid(IndexSet.weighted([3, 2, 4, 5], 14))
    values = np.random.default_rng(0).random((len(grid), 3))
    np.testing.assert_allclose(grid.operator @ values, grid.operator.T.T @ values, atol=1e-13)


def test_counts_in_thousands_of_dimensions():
    grid = SparseGrid(least_sigma(4 * np.arange(1, 5001) ** 1.95, 2048))
    assert (len(grid), grid.indices.active, grid.combination.sum()) == (7439, 545, 1)


def test_mean_and_variance_of_a_lognormal_of_any_shape():
    grid, b = SparseGrid(least_sigma([3, 5, 9], 200)), np.array([0.3, -0.2, 0.1])
    surrogate = grid.interpolate(np.exp(grid.points @ b)[:, None, None] * np.ones((2, 3)))
    np.testing.assert_allclose(surrogate.mean, np.full((2, 3), np.exp(b @ b / 2)))
    np.testing.assert_allclose(surrogate.variance, np.full((2, 3), np.exp(b @ b) * np.expm1(b @ b)))
    np.testing.assert_allclose(surrogate([1, 1, -1]), np.ones((2, 3)), rtol=1e-6)


def test_complex_values_keep_their_imaginary_part():
    grid = SparseGrid(least_sigma([2], 30))
    surrogate = grid.interpolate(np.exp(1j * grid.points[:, 0]))
    assert surrogate([0.5]) == pytest.approx(np.exp(0.5j))
    assert surrogate.variance == pytest.approx(1 - np.exp(-1))


def test_the_highest_degree_is_still_accurate():
    grid = SparseGrid(least_sigma([2], 301))
    assert grid.interpolate(np.cos(grid.points[:, 0])).mean == pytest.approx(np.exp(-0.5), abs=1e-12)


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: least_sigma([2], 302), "degree"),
        (lambda: least_sigma([2, 3], 10**9), "`count`"),
        (lambda: least_sigma([2, 0], 5), "`rho`"),
        (lambda: below_threshold([2, 3], 1e300, 1, eta=1), "degree"),
        (lambda: SparseGrid(least_sigma([2, 2], 30_000, eta=300)), "the limit is 50000000"),
        (lambda: SparseGrid(least_sigma(np.arange(2, 100_000), 3000)).points, "use `sparse_points`"),
        (lambda: IndexSet.from_array(np.array([[0, 0], [1, 1]])), r"not downward closed: it lacks {1: 1}"),
        (lambda: IndexSet.from_array(np.array([[0], [1], [1]])), "repeated"),
        (lambda: IndexSet.from_array(np.ones((1, 50), int)), "50 non-zero degrees"),
        (lambda: IndexSet.weighted([1, 0], 3), "`weights`"),
        (lambda: IndexSet.weighted([1, 2], np.nan), "`level`"),
        (lambda: IndexSet.weighted([1, 2], np.inf), "1 to 200000 indices"),
        (lambda: IndexSet.weighted(np.ones(100_000), 5), "1 to 200000 indices"),
        (lambda: SparseGrid(least_sigma([2], 3)).interpolate([1, 2]), "3 points"),
        (lambda: SparseGrid(least_sigma([2], 3)).interpolate([1, np.nan, 2]), r"points \[1\] hold NaN"),
        (lambda: SparseGrid(least_sigma([2], 2)).interpolate(np.ma.masked_equal([1, 2], 2)), "masked"),
        (lambda: SparseGrid(least_sigma([2], 2)).interpolate([1, 2])([1j]), "real numbers"),
        (lambda: SparseGrid(least_sigma([2, 2], 3)).interpolate(np.ones(5))([1]), "needs 2 coordinates"),
        (lambda: collocation_surrogate(SurrogateProblem([0, 1], [-0.7, 0.7], [1, 2], [0])), "not those of"),
    ],
)
def test_refusals_name_the_cause(attempt, message):
    with pytest.raises(InvalidProblemError, match=message):
        attempt()


def test_the_closed_form_on_the_interval_agrees_with_finite_elements():
    space = Space(uniform_mesh(1, 400))
    a = np.exp(Y @ FIELD.psi(space.quadrature_points.reshape(1, -1))).reshape(400, -1)
    u = space.solve(space.stiffness(a), space.load(lambda x: np.ones_like(x[0])))
    np.testing.assert_allclose(LognormalInterval(FIELD.psi, 400)(Y)[0] * 20, np.diff(u) * 400, atol=1e-5)


def test_the_model_on_the_square_agrees_with_plain_assembly():
    space = Space(uniform_mesh(2, 12))
    a = np.exp(Y @ FIELD.psi(space.mesh.p[:, space.mesh.t].mean(axis=1)))
    u = space.solve(space.stiffness(a.T * np.ones_like(space.basis.dx)), skfem.models.unit_load.assemble(space.basis))
    assert np.linalg.norm(LognormalSquare(FIELD.psi, 12)(Y)) == pytest.approx(space.seminorm(u), rel=1e-12)


def test_parseval_agrees_with_gauss_quadrature():
    field = Field(alpha=2, r=3, q=1.1, dimension=2)
    model, grid = FreeEnd(field.psi, 16), SparseGrid(least_sigma(field.rho, 5))
    surrogate, (nodes, weights) = grid.interpolate(model(grid.points)), np.polynomial.hermite_e.hermegauss(20)
    y = np.array(list(product(nodes, nodes)))
    expected = np.sqrt(
        np.outer(weights, weights).ravel() @ np.sum((surrogate(y) - model(y)) ** 2, axis=1) / (2 * np.pi)
    )
    assert model.exact_error(grid.indices, surrogate.coefficients) == pytest.approx(expected, rel=1e-9)
