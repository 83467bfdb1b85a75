import numpy as np
import pytest

from ratecheck import assert_gradient, check_gradient
from support.gradient_cases import RIGHT, diffusion, rescaled, waves

SEEDS = range(3)
every_case = pytest.mark.parametrize("case", RIGHT.values(), ids=RIGHT)


def with_gradient(function, change):
    def faulty(x):
        value, gradient = function(x)
        return value, change(np.array(gradient, dtype=float))

    return faulty


@every_case
def test_a_right_gradient_passes(case):
    for seed in SEEDS:
        assert_gradient(*case(np.random.default_rng(seed)), seed=seed)


@every_case
def test_an_error_of_two_percent_fails_with_its_factor(case):
    function, point = case(np.random.default_rng(0))
    check = check_gradient(with_gradient(function, lambda gradient: 1.02 * gradient), point)
    assert (check.verdict, check.factor) == ("fail", pytest.approx(1.02, abs=5e-4))
    assert "1.02 times too large" in check.reason


@pytest.mark.parametrize("case", [RIGHT[name] for name in RIGHT if name != "scalar"], ids=lambda case: case.__name__)
def test_one_wrong_entry_fails_with_its_index(case):
    function, point = case(np.random.default_rng(0))
    index = np.unravel_index(np.argsort(abs(function(point)[1] * (point + (point == 0))), axis=None)[-2], point.shape)

    def change(gradient):
        gradient[index] *= 1.1
        return gradient

    check = check_gradient(with_gradient(function, change), point)
    assert (check.verdict, check.entry) == ("fail", index)


def test_a_wrong_entry_is_found_where_the_point_is_nearly_zero():
    point, weights = np.sin(np.linspace(0, np.pi, 9)), np.append(np.ones(8), 0.5)
    assert check_gradient(lambda x: (np.exp(x).sum(), weights * np.exp(x)), point).entry == (8,)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (np.negative, "wrong sign"),
        (np.zeros_like, "is zero"),
        (lambda gradient: gradient / 2, "0.5 times"),
        (lambda gradient: np.roll(gradient, 1), "no single factor or entry"),
        (lambda gradient: gradient * np.nan, "not finite"),
    ],
)
def test_other_faults_are_named(change, words):
    function, point = waves(np.random.default_rng(0))
    with pytest.raises(AssertionError, match=f"fail: .*{words}"):
        assert_gradient(with_gradient(function, change), point)


@pytest.mark.parametrize("weight", [1e-3, 1e-5, 1e-7])
def test_half_a_penalty_fails_however_light(weight):
    check = check_gradient(*diffusion(penalty_in_gradient=0.5, weight=weight)(np.random.default_rng(0)))
    assert check.verdict == "fail"
    assert f"too small by {weight / 2:.4g} times the point" in check.reason


def only_at_one(x):
    if np.any(x != 1):
        raise ArithmeticError("out of bounds")
    return 1.0, x


@pytest.mark.parametrize(
    ("function", "point", "words"),
    [
        (lambda x: (x @ x - 2 * x.sum(), 2 * x - 2), np.ones(5), "stationary"),
        (lambda x: (abs(x).sum(), np.where(x >= 0, 1.0, -1.0)), [0, 1, 2], "kink"),
        (*rescaled(1.0, offset=1e15)(np.random.default_rng(0)), "noisy"),
        (*diffusion(tolerance=1e-3)(np.random.default_rng(0)), "inexact solve"),
        (only_at_one, np.ones(2), "ArithmeticError: out of bounds"),
    ],
)
def test_what_differences_cannot_tell_is_inconclusive(function, point, words):
    check = check_gradient(function, point)
    assert (check.verdict, words in check.reason) == ("inconclusive", True)


def test_the_evaluations_do_not_grow_with_the_unknowns():
    assert {check_gradient(*waves(np.random.default_rng(0), n)).evaluations for n in (2, 20_000)} == {161}


def test_a_function_may_overwrite_its_point_and_reuse_its_gradient():
    point, buffer = np.array([1.0, 2.0]), np.empty(2)

    def function(x):
        buffer[:] = 3 * x**2
        x **= 3
        return x.sum(), buffer

    assert_gradient(function, point)
    assert point.tolist() == [1, 2]


@pytest.mark.parametrize(
    ("function", "point", "message"),
    [
        (np.sum, [1.0, 2.0], r"must return \(value, gradient\)"),
        (lambda x: (x, x), [1.0, 2.0], "one number"),
        (lambda x: (x.sum(), x.T), np.ones((2, 3)), "shape"),
        (lambda x: (x.sum(), x), [1j], "real numbers"),
        (lambda x: (x.sum(), x), [np.nan], "finite"),
    ],
)
def test_bad_input_is_refused(function, point, message):
    with pytest.raises(ValueError, match=message):
        check_gradient(function, point)


@pytest.mark.parametrize(("first", "verdict"), [(1.0, "pass"), (1.1, "fail")])
def test_zeros_on_the_edge_of_the_domain_are_checked(first, verdict):
    def function(x):
        return np.sum(x + x**2.5), np.array([first, 1, 1, 1]) * (1 + 2.5 * x**1.5)

    check = check_gradient(function, [0, 1, 0, 2])
    assert (check.verdict, check.entry) == (verdict, (0,) if verdict == "fail" else None)
    assert "zeros were moved" in check.reason
