import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ratecheck import fit_rate

ORDERS = st.sampled_from([1 / 12, 1 / 4, 1 / 2, 1, 2, 4, 8])
SEEDS = st.integers(0, 2**32)


@st.composite
def tables(draw):
    """Two terms, a floor, scatter and replicates in any mix, well clear of round-off."""
    rng, order = np.random.default_rng(draw(SEEDS)), draw(ORDERS)
    h = np.repeat(1 / np.cumprod(rng.uniform(1.15, 3, draw(st.integers(3, 9)))), draw(st.sampled_from([1, 1, 4])))
    true = order * draw(st.sampled_from([0, 0.5, 1, 1, 1.5]))
    error = h**true * (1 + draw(st.sampled_from([0, 1, -0.8])) * h) + draw(st.sampled_from([0, 2e-3, 1e-7]))
    error *= np.exp(draw(st.sampled_from([0, 0.01, 0.3])) * rng.normal(size=len(h)))
    return h, error * 1e-4 / error.min(), order


def assert_same(first, second):
    assert first.verdict == second.verdict
    assert first.order == pytest.approx(second.order, abs=1e-6)
    assert first.interval == pytest.approx(second.interval, abs=1e-6)


@given(tables(), SEEDS)
def test_order_of_rows(table, seed):
    h, error, order = table
    rows = np.random.default_rng(seed).permutation(len(h))
    assert fit_rate(h, error, order) == fit_rate(h[rows], error[rows], order)


@given(tables(), st.floats(1e-9, 1e9), st.floats(1e-4, 1e9))
def test_units(table, x_unit, error_unit):
    h, error, order = table
    assert_same(fit_rate(h, error, order), fit_rate(h * x_unit, error * error_unit, order))


@given(tables(), st.integers(1, 3))
def test_counts_instead_of_step_sizes(table, dim):
    h, error, order = table
    assert_same(fit_rate(h, error, order), fit_rate(h**-dim, error, order, dim=dim))


@given(tables())
def test_a_sharp_pass_is_a_pass(table):
    assert fit_rate(*table, sharp=True).verdict != "pass" or fit_rate(*table).verdict == "pass"


@given(tables())
def test_random_widens_the_interval(table):
    plain, wide = (fit_rate(*table, floor=0, random=random) for random in (False, True))
    assert plain.interval[1] <= wide.interval[1]
    assert wide.interval[0] <= plain.interval[0] or plain.interval[0] == 0  # draws are not read as terms that cancel


@given(ORDERS, st.floats(0.01, 0.9), st.floats(1, 3), st.floats(1.15, 4), st.sampled_from([-1, 1]))
def test_a_departure_of_the_margin_never_passes(order, share, beyond, ratio, side):
    h, margin = ratio ** -np.arange(5.0), share * order
    assert fit_rate(h, h ** (order + side * beyond * margin), order, margin=margin, sharp=True).verdict != "pass"


@given(st.lists(st.tuples(st.floats(1e-300, 1e300), st.floats(0, 1e300)), max_size=12), ORDERS, st.booleans())
def test_any_valid_table_gets_finite_numbers(rows, order, random):
    fit = fit_rate([x for x, _ in rows], [error for _, error in rows], order, random=random)
    if fit.order is None:
        assert fit.verdict == "inconclusive"
    else:
        assert -np.inf < fit.interval[0] <= fit.order <= fit.interval[1] < np.inf
