import numpy as np
from hypothesis import strategies

from ratecheck.claims import PropertyClaim
from ratecheck.claims.lab import Lab
from ratecheck.running.evaluate import evaluate


def spike(height):
    """All of these print alike."""
    return np.where(np.arange(2001) == 1000, height, 0.0)


def largest_entry(**cases):
    return PropertyClaim(id="a", statement="", quantity="entry", measure=lambda _, v: v.max(), limit=1, **cases)


def test_drawn_cases_that_print_alike_are_all_measured():
    entry = evaluate(largest_entry(given={"v": strategies.integers(0, 9).map(spike)}), Lab())
    assert (entry.verdict, entry.worst) == ("fail", 2)


def test_examples_that_print_alike_are_all_measured_under_names_of_their_own():
    claim, lab = largest_entry(given={}, examples=[{"v": spike(0)}, {"v": spike(5)}]), Lab(ladder="short")
    assert evaluate(claim, lab).worst == 5
    assert len({trial.label for trial in lab.consulted}) == 2


def test_a_violation_that_does_not_recur_still_fails():
    values = iter([0, 0, 2] + [0] * 10_000)
    given = {"k": strategies.integers()}
    claim = PropertyClaim(id="a", statement="", quantity="q", measure=lambda _, k: next(values), limit=1, given=given)
    assert evaluate(claim, Lab()).verdict == "fail"
