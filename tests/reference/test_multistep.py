from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from refschemes import InvalidProblemError, NotConvergedError
from refschemes.multistep import MultistepProblem, adams_bashforth, adams_moulton, bdf, multistep


@pytest.mark.parametrize(
    ("weights", "numerators", "denominator"),
    [
        (adams_bashforth(4).beta, [0, 55, -59, 37, -9], 24),
        (adams_moulton(3).beta, [9, 19, -5, 1], 24),
        (adams_moulton(0).beta, [1, 0], 1),
        (bdf(3).alpha, [11, -18, 9, -2], 6),
    ],
)
def test_textbook_coefficients(weights, numerators, denominator):
    assert list(weights) == [Fraction(numerator, denominator) for numerator in numerators]


@given(st.sampled_from([adams_bashforth, adams_moulton, bdf]), st.integers(1, 7), st.integers(0, 2**32))
def test_exact_on_polynomials_of_its_order(family, steps, seed):
    method, t = family(steps), np.linspace(-1, 1, 16)
    y = np.polynomial.Polynomial(np.random.default_rng(seed).normal(size=method.order + 1))
    f = multistep(MultistepProblem(y(t), t[1] - t[0], *method)).dynamics
    assert f.shape == (15 if family is adams_bashforth else 16, 1)
    np.testing.assert_allclose(f[:, 0], y.deriv()(t[: len(f)]), atol=1e-7)


@pytest.mark.parametrize(("method", "fewest"), [(adams_bashforth(1), 2), (adams_bashforth(3), 5), (bdf(3), 6)])
def test_fewest_states(method, fewest):
    np.testing.assert_allclose(multistep(MultistepProblem(np.arange(fewest), 1, *method)).dynamics, 1)
    with pytest.raises(InvalidProblemError, match=f"needs {fewest}"):
        MultistepProblem(np.arange(fewest - 1), 1, *method)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"step": 0}, "`step`"),
        ({"order": 0}, "`order`"),
        ({"order": 1.5}, "whole"),
        ({"beta": [1]}, "`beta` has M"),
        ({"beta": [0, 0]}, "both be 0"),
        ({"alpha": [0, 1]}, "newest state"),
    ],
)
def test_bad_problem_names_the_cause(change, message):
    with pytest.raises(InvalidProblemError, match=message):
        MultistepProblem(
            **{"states": np.ones((9, 2)), "step": 1, "alpha": [1, -1], "beta": [1, 0], "order": 1} | change
        )


def test_overflow_is_not_returned():
    with pytest.raises(NotConvergedError, match="unstable"):
        multistep(MultistepProblem(np.sin(np.arange(3000) / 9), 0.1, *adams_moulton(4)))
