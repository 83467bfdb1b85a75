"""`pytest -s` prints the figures of docs/extrapolation.md."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ratecheck import extrapolate
from ratecheck.claims import LimitClaim, Study
from ratecheck.claims.lab import Lab
from support.value_families import DEVELOPED_ON, HELD_OUT, ladders

H = 0.5 ** np.arange(1, 7)


@pytest.mark.parametrize("families", [DEVELOPED_ON, HELD_OUT], ids=["used in development", "held out"])
def test_the_uncertainty_holds_the_limit_and_is_tighter_than_the_index(families):
    ours, index = [], []
    for _, n, values, limit in ladders(seed=2028, per_family=100, families=families):
        found, error = extrapolate(n, values, variable="n"), max(abs(values[-1] - limit), 1e-300)
        ours.append((abs(found.limit - limit) <= found.uncertainty, found.uncertainty / error))
        if found.gci is not None:
            index.append((error <= found.gci * abs(values[-1]), found.gci * abs(values[-1]) / error))
    (held, width), (index_held, index_width) = ((np.mean(h), np.median(w)) for h, w in map(np.transpose, (ours, index)))
    print(f"{held:.3f} at {width:.2f}; the index, on {len(index)}: {index_held:.3f} at {index_width:.2f}")
    assert held >= 0.97
    assert width <= 0.5


@pytest.mark.parametrize("ratios", [[2, 2], [1.3, 2.9], [3, 1.2], [1.5, 2, 1.2, 2.5]])
@pytest.mark.parametrize("order", [0.5, 2, 3.3])
@pytest.mark.parametrize("size", [-3, 1e-3])
def test_a_pure_power_is_recovered_with_any_ratios(ratios, order, size):
    h = 0.7 / np.cumprod([1, *ratios])
    found = extrapolate(h, -1.5 + size * h**order)
    assert (found.limit, found.order) == pytest.approx((-1.5, order), rel=1e-6)
    assert found.gci == pytest.approx(1.25 * abs(size * h[-1] ** order / (-1.5 + size * h[-1] ** order)))


def test_counts_and_the_order_of_rows_change_nothing():
    values = np.pi + H**2 + H**3
    by_h, by_cells = extrapolate(H, values), extrapolate(H[::-1] ** -3, values[::-1], dim=3)
    assert (by_cells.limit, by_cells.uncertainty, by_cells.order) == pytest.approx(
        (by_h.limit, by_h.uncertainty, by_h.order)
    )


@pytest.mark.parametrize("levels", [3, 4, 6])
@pytest.mark.parametrize(
    ("true", "claim", "sharp", "verdict"),
    [(2, 2, True, "pass"), (1, 2, False, "fail"), (3, 2, False, "pass"), (3, 2, True, "fail"), (2, None, False, None)],
)
def test_a_claimed_order_is_judged(levels, true, claim, sharp, verdict):
    h = H[:levels] / 4
    assert extrapolate(h, np.pi + h**true * (1 + h), claim, sharp=sharp).verdict == verdict


@pytest.mark.parametrize(
    ("values", "behaviour", "words"),
    [
        (np.pi + H**2 * (-1.0) ** np.arange(6), "oscillating", "oscillate"),
        (np.pi + H**0.5 + 300 * H**3, "not yet asymptotic", "not yet asymptotic"),
        (np.pi + 1 / H, "diverging", "diverge"),
        (np.log(H), "diverging", "diverge"),
    ],
)
def test_values_that_are_not_asymptotic_say_so_and_do_not_pass(values, behaviour, words):
    found = extrapolate(H, values, 2)
    assert (found.behaviour, found.verdict != "pass", words in found.reason) == (behaviour, True, True)
    assert abs(found.limit - np.pi) <= found.uncertainty
    assert math.isinf(found.uncertainty) == (behaviour == "diverging")


@pytest.mark.parametrize("digits", [4, 5, 6, 8])
def test_printed_digits_count_in_the_uncertainty(digits):
    found = extrapolate(H, [float(f"{np.pi + h**4:.{digits}g}") for h in H])
    assert abs(found.limit - np.pi) <= found.uncertainty < 1e-2


def test_round_off_on_the_finest_levels_does_not_spoil_the_order():
    h = 0.1 * 4.0 ** -np.arange(12)
    found = extrapolate(h, (np.sin(1 + h) - np.sin(1 - h)) / (2 * h), 2)
    assert (found.behaviour, found.verdict) == ("settled", "pass")
    assert abs(found.limit - np.cos(1)) <= found.uncertainty


def test_values_that_never_change_have_no_order():
    found = extrapolate(H, np.full(6, np.pi), 2)
    assert (found.limit, found.order, found.verdict) == (np.pi, None, "inconclusive")


def test_two_levels_give_no_limit():
    found = extrapolate(H[:2], [1.0, 1.1])
    assert (found.verdict, found.uncertainty) == ("inconclusive", math.inf)


def test_a_bad_value_is_refused_with_its_row():
    with pytest.raises(ValueError, match="row 2"):
        extrapolate(H[:3], [1, np.nan, 2])


@given(st.lists(st.tuples(st.floats(1e-30, 1e30), st.floats(-1e100, 1e100)), min_size=1, max_size=8))
def test_any_valid_table_gets_a_finite_limit(rows):
    found = extrapolate(*zip(*rows, strict=True), 2)
    assert math.isfinite(found.limit)
    assert found.uncertainty >= 0


@pytest.mark.parametrize(("order", "verdict"), [(2, "pass"), (3, "fail")])
def test_a_study_makes_the_same_claim(order, verdict):
    study = Study("polygon", lambda _, n: {"h": 1 / n, "perimeter": 2 * n * np.sin(np.pi / n)}, [6, 12, 24, 48])
    claim = LimitClaim(id="polygon", statement="It converges.", study=study, value="perimeter", order=order)
    entry = claim.entry(claim.judge(Lab()))
    assert (entry.verdict, round(entry.order, 1)) == (verdict, 2)
    assert "The limit is 6.283" in entry.reason


def test_too_few_digits_refute_no_order():
    h = [8, 4, 2, 1]
    assert extrapolate(h, [1, 1.1, 1.13, 1.14], order=2).verdict == "inconclusive"
    assert extrapolate(h, [1, 1.10001, 1.13001, 1.14001], order=2).verdict == "fail"


def test_the_limit_is_printed_to_the_digits_of_its_uncertainty():
    found = extrapolate([125000, 421875, 1000000, 3375000], [0.1050, 0.1022, 0.10122, 0.10052], dim=3)
    assert found.reason.startswith("The limit is 0.09996 +-")
