import json
from fractions import Fraction
from pathlib import Path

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


@pytest.mark.parametrize("method", [adams_moulton(2), adams_moulton(3), adams_bashforth(7), adams_bashforth(8)])
def test_an_unstable_method_is_right_or_refuses(method):
    refused, lengths = [], range(2 * len(method.alpha), 400, 5)
    for n in lengths:
        t = np.arange(n) / 100
        problem = MultistepProblem(np.c_[1e6 + 0 * t, np.cos(t), 1e-9 * np.sin(t)], 0.01, *method)
        try:
            f = multistep(problem).dynamics
        except NotConvergedError as refusal:
            refused.append(refusal.last.dynamics.shape[1])
        else:
            np.testing.assert_allclose(f[:, 1], -np.sin(t[: len(f)]), atol=0.05)
            np.testing.assert_allclose(f[:, 2], 1e-9 * np.cos(t[: len(f)]), atol=0.05e-9)
    assert set(refused) == {3}
    assert len(refused) < len(lengths)


def test_the_trapezoidal_rule_refuses_only_where_it_amplifies_noise():
    t = np.linspace(0, 1, 10_001)
    np.testing.assert_allclose(
        multistep(MultistepProblem(np.sin(t), 1e-4, *adams_moulton(1))).dynamics[:, 0], np.cos(t), atol=1e-7
    )
    noisy = np.sin(t) + 1e-6 * np.random.default_rng(0).normal(size=len(t))
    with pytest.raises(NotConvergedError, match="unstable"):
        multistep(MultistepProblem(noisy, 1e-4, *adams_moulton(1)))


def test_solve_refuses_a_diverged_answer_unless_the_checker_asked(cli):
    t = np.linspace(0, 1, 101)
    alpha, beta, order = (np.array(part, dtype=float).tolist() for part in adams_moulton(2))
    fields = {"states": np.cos(t).tolist(), "step": 0.01, "alpha": alpha, "beta": beta, "order": order}
    Path("own.json").write_text(json.dumps(fields))
    Path("posed.json").write_text(json.dumps(fields | {"problem_id": "multistep-seed0-short-0"}))
    assert "unstable" in cli("solve", "multistep", "own.json", "a.json").output
    assert not Path("a.json").exists()
    assert cli("solve", "multistep", "posed.json", "b.json").exit_code == 0


def test_overflow_is_not_returned():
    with pytest.raises(NotConvergedError, match="unstable"):
        multistep(MultistepProblem(np.sin(np.arange(3000) / 9), 0.1, *adams_moulton(4)))
