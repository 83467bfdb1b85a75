"""Inputs on which other tools have been reported to go wrong."""

import numpy as np
import pytest

from ratecheck import assert_rate, fit_rate

H = 0.5 ** np.arange(1, 7)


def with_slopes(*slopes, first=0.1, ratio=2.0):
    return ratio ** -np.arange(len(slopes) + 1.0), first * ratio ** -np.cumsum([0, *slopes])


@pytest.mark.parametrize("bad", [np.nan, np.inf, -1e-3])
def test_bad_error_is_refused_with_its_row(bad):
    with pytest.raises(ValueError, match="row 3"):
        fit_rate([1, 0.5, 0.25, 0.125], [1, 0.25, bad, 0.01], 2)


@pytest.mark.parametrize("bad", [0, -0.5, np.nan, np.inf])
def test_bad_x_is_refused_with_its_row(bad):
    with pytest.raises(ValueError, match=r"row 2.*positive"):
        fit_rate([1, bad, 0.25], [1, 0.25, 0.06], 2)


def test_lengths_that_differ_are_refused():
    with pytest.raises(ValueError, match="x has 6 rows and error has 5"):
        fit_rate(H, H[1:], 2)


@pytest.mark.parametrize("error", [H + 0j, np.ones((6, 2)), ["a"] * 6])
def test_errors_that_are_no_real_column_are_refused(error):
    with pytest.raises(ValueError, match=r"^error "):
        fit_rate(H, error, 2)


@pytest.mark.parametrize(
    ("name", "value"), [("order", 0), ("order", np.nan), ("margin", -1), ("dim", 0), ("floor", -1), ("variable", "k")]
)
def test_bad_option_is_named(name, value):
    with pytest.raises(ValueError, match=name):
        fit_rate(H, H**2, **{"order": 2, name: value})


def test_errors_that_grow_fail_with_a_negative_order():
    fit = fit_rate(H, H**-2, 2)
    assert (fit.verdict, round(fit.order, 6)) == ("fail", -2)
    assert "grow" in fit.reason


def test_the_direction_is_not_inferred_from_the_errors():
    assert fit_rate(1 / H, H**2, 2).verdict == "fail"
    assert fit_rate(1 / H, H**2, 2, variable="n").verdict == "pass"


def test_growth_out_of_round_off_fails():
    assert fit_rate(H, 1e-16 * 1e3 ** np.arange(6), 2).verdict == "fail"


def test_instability_after_deep_convergence_is_no_floor():
    n = np.array([4, 8, 16, 32, 64, 128, 256])
    assert fit_rate(n, n**-7.0 * (1 + 1e-3 * 1.16**n), 7, variable="n").verdict == "fail"


@pytest.mark.parametrize("error", [0 * H, [2e-16, 0, 1e-15, 4e-16, 9e-15, 3e-14], 1e-14 * H**2])
def test_exact_reproduction_tests_nothing(error):
    fit = fit_rate(H, error, 2)
    assert fit.verdict == "inconclusive"
    assert "exactly" in fit.reason


@pytest.mark.parametrize("row", range(6))
@pytest.mark.parametrize(("true", "verdict"), [(2, "pass"), (1, "fail")])
def test_one_zero_leaves_the_others_to_decide(row, true, verdict):
    fit = fit_rate(H, H**true * (np.arange(6) != row), 2)
    assert (fit.verdict, round(fit.order, 6)) == (verdict, true)


def test_order_76_is_no_pass():
    h = 0.95 ** np.arange(5)
    fit = fit_rate(h, h**76, 2)
    assert fit.verdict == "inconclusive"
    assert "algebraic" in fit.reason


def test_faster_than_claimed_passes_unless_sharp():
    fit = fit_rate(H, H**3.4, 2)
    assert fit.verdict == "pass"
    assert "faster than claimed" in fit.reason
    assert fit_rate(H, H**3.4, 2, sharp=True).verdict == "fail"


def test_pre_asymptotic_start_passes():
    assert fit_rate(*with_slopes(1.78, 1.96, 1.99, 2.00), 2, sharp=True).verdict == "pass"


@pytest.mark.parametrize("ratios", [[2] * 5, [1.15] * 5, [3] * 5, [1.2, 2.7, 1.5, 1.15, 4]])
@pytest.mark.parametrize(("true", "verdict"), [(2, "pass"), (1.5, "fail"), (1, "fail")])
def test_any_refinement_gives_the_same_verdict(ratios, true, verdict):
    h = 0.1 / np.cumprod([1, *ratios])
    assert fit_rate(h, h**true * (1 + h), 2).verdict == verdict


@pytest.mark.parametrize("rows", [0, 1, 2])
def test_fewer_than_three_levels_are_inconclusive(rows):
    h = np.repeat(H[:rows], 5)
    fit = fit_rate(h, h**2, 2)
    assert (fit.verdict, fit.order, fit.interval) == ("inconclusive", None, None)


@pytest.mark.parametrize(
    ("true", "claim", "verdict"), [(0.3, 0.5, "fail"), (0.25, 0.25, "pass"), (1 / 12, 1 / 12, "pass"), (7.5, 8, "fail")]
)
def test_the_margin_scales_with_the_claim(true, claim, verdict):
    assert fit_rate(H, H**true, claim).verdict == verdict


@pytest.mark.parametrize(("true", "verdict"), [(1 / 4, "fail"), (1 / 3, "pass"), (0.4, "fail")])
def test_a_tight_margin_tells_a_third_from_a_quarter(true, verdict):
    assert fit_rate(H, H**true, 1 / 3, sharp=True, margin=0.04).verdict == verdict


@pytest.mark.parametrize("height", [1e-7, 1e-9, 1e-13])
def test_a_deep_floor_is_cut_and_named(height):
    h = 0.5 ** np.arange(1, 15)
    fit = fit_rate(h, h**4 + height, 4, sharp=True)
    assert fit.verdict == "pass"
    assert f"floor near {height:.1e}" in fit.reason
    assert min(fit.levels) ** 4 > 10 * height
    assert fit_rate(h, h**4 + height, 5).verdict == "fail"
    assert fit_rate(h, h**4 + height, 4, floor=0).verdict == "fail"


@pytest.mark.parametrize(("depth", "verdict"), [(1e-2, "fail"), (1e-4, "fail"), (3e-5, "inconclusive")])
def test_a_shallow_stall_does_not_pass_unless_stated(depth, verdict):
    h = 0.7 ** np.arange(24)
    assert fit_rate(h, h**2 + depth, 2).verdict == verdict
    assert fit_rate(h, h**2 + depth, 2, floor=depth).verdict == "pass"


@pytest.mark.parametrize("end", [(0.9, 0.3, 0.8, 0), (1.06, 1.13, 1.29, 1.85, 1.76, -1.67, -0.43)])
def test_many_good_levels_do_not_outvote_a_stalled_end(end):
    assert fit_rate(*with_slopes(1, 1.01, 1, 0.99, 1, *end), 1).verdict != "pass"


def test_a_slower_term_is_no_floor_however_deep():
    h = 0.5 ** np.arange(14)
    assert fit_rate(h, h**4 + 1e-6 * h, 4).verdict == "fail"
    assert fit_rate(*with_slopes(4, 4, 4, 4, 3.3, 1.31, 1.05), 4).verdict != "pass"


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize(("ratio", "levels"), [(2, 9), (2, 10), (3, 6), (3, 7)])
@pytest.mark.parametrize(("second_order", "size", "verdict"), [(1, 3e-7, "fail"), (2, 5e-5, "fail"), (0, 2e-9, "pass")])
def test_the_order_of_the_second_term_tells_a_fault_from_a_floor(second_order, size, verdict, ratio, levels, sign):
    h = float(ratio) ** -np.arange(levels)
    assert fit_rate(h, abs(h**4 + sign * size * h**second_order), 4).verdict == verdict


def test_a_bend_that_round_off_cannot_explain_is_not_cut_with_it():
    h, error = with_slopes(4.023, 3.966, 3.919, 3.837, 3.578, 2.402, first=2.6e-6, ratio=3)
    assert fit_rate(h, error, 4).verdict == "fail"


@pytest.mark.parametrize("first", range(6))
def test_the_l_shape_does_not_meet_the_order_of_a_smooth_solution(first):
    n = [3, 4, 6, 8, 12, 16, 24, 32, 48]
    error = [0.757122, 0.575279, 0.391277, 0.298311, 0.204395, 0.156874, 0.108686, 0.0841641, 0.0591201]
    assert fit_rate(n[first:], error[first:], 1, variable="n").verdict == "fail"


def test_an_interval_below_the_claim_passes_only_while_it_rises():
    assert fit_rate(H, H**1.9, 2).verdict == "inconclusive"
    assert fit_rate(*with_slopes(1.96, 1.94, 1.93, 1.925), 2).verdict == "inconclusive"
    assert fit_rate(*with_slopes(1.77, 1.84, 1.89, 1.925), 2).verdict == "pass"


@pytest.mark.parametrize("unit", 10.0 ** np.arange(-16, 4))
def test_a_stall_passes_in_no_unit(unit):
    h = 0.5 ** np.arange(7)
    fit = fit_rate(h, unit * np.maximum(h**2, 0.0056), 2)
    assert fit.verdict == ("fail" if unit > 1e-9 else "inconclusive")
    assert "--floor" in fit.reason


def test_errors_that_zigzag_about_their_line_do_not_fail():
    assert fit_rate(*with_slopes(1.06, 2.62, 0.47, 0.54, 2.83, 1.04, 2.67, 0.42, 0.43), 1.5).verdict == "pass"


@pytest.mark.parametrize("plateau", [0, 3e-16])
@pytest.mark.parametrize("n", [np.arange(2, 22, 2), np.arange(4, 40, 4), 2 ** np.arange(1, 7)], ids=len)
@pytest.mark.parametrize("decay", [lambda n: 3.0**-n, lambda n: np.exp(-5 * n**0.5), lambda n: (2 / n) ** (n / 2)])
def test_exponential_decay_is_named(decay, n, plateau):
    error = decay(n) + plateau
    fit = fit_rate(n, error, 2, variable="n")
    assert (fit.verdict, fit.exponential) == ("pass", True)
    assert "exponential" in fit.reason
    assert fit.floor is None or error.min() < 10 * plateau
    assert fit_rate(n, error, 2, variable="n", sharp=True).verdict == "fail"


def test_without_a_claim_the_order_is_measured():
    h = 0.5 ** np.arange(1, 15)
    fit = fit_rate(h, h**3 * (1 + h) + 1e-10)
    assert (fit.verdict, fit.margin) == (None, None)
    assert fit.interval[0] - 0.02 < 3 < fit.interval[1] + 0.02
    assert fit.floor == pytest.approx(1e-10, rel=0.1)


def test_drift_that_grows_does_not_pass():
    assert fit_rate(*with_slopes(1.99, 1.97, 1.92, 1.82), 2).verdict == "fail"
    assert fit_rate(*with_slopes(2.02, 2.06, 2.15, 2.4), 2).verdict == "inconclusive"


def test_dim_converts_counts():
    assert fit_rate(H**-3, H**2, 2, dim=3, sharp=True).verdict == "pass"
    with pytest.raises(ValueError, match="contradicts"):
        fit_rate(H, H**2, 2, dim=3, variable="h")


def test_assert_rate_raises_unless_it_passes():
    assert assert_rate(H, H**2, order=2).verdict == "pass"
    with pytest.raises(AssertionError, match="falls short"):
        assert_rate(H, H, order=2)
    with pytest.raises(AssertionError, match="inconclusive"):
        assert_rate(H[:2], H[:2] ** 2, order=2)


def test_a_measured_order_speaks_of_no_floor_on_a_clean_table():
    assert "floor" not in fit_rate([8, 4, 2, 1], [12.4, 3.2, 0.81, 0.20]).reason
