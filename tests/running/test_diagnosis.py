import pytest

from ratecheck.claims import BoundClaim, Study
from ratecheck.claims.lab import Lab
from ratecheck.errors import RefutedError
from ratecheck.running.evaluate import evaluate


def judged(measure, limit=1, quantity="gap"):
    study = Study("toy", measure, [1, 2])
    return evaluate(BoundClaim(id="toy", statement="Small.", study=study, quantity=quantity, limit=limit), Lab())


def talkative(trial, level):
    trial.remark(f"The worst node is {level}.")
    trial.diagnose_later(lambda: trial.diagnose(f"gamma is {level} times too large.", {"gamma": level}))
    trial.diagnose("The box is ignored.", about="excess")
    trial.leave_unchecked("The loss was not returned.")
    return {"gap": level, "excess": level}


def test_a_failure_has_the_diagnosis_of_its_witness_with_causes_first():
    entry = judged(talkative)
    assert entry.diagnosis == ["gamma is 2 times too large.", "The worst node is 2."]
    assert entry.implied == {"gamma": 2}
    assert judged(talkative, quantity="excess").diagnosis[0] == "The box is ignored."


def test_a_pass_runs_no_postponed_diagnosis_but_says_what_went_unchecked():
    def measure(trial, level):
        trial.diagnose_later(lambda: pytest.fail("it ran"))
        return talkative(trial, level)

    entry = judged(measure, limit=5)
    assert entry.diagnosis == []
    assert entry.unchecked == ["The loss was not returned."]


def test_a_claim_that_ends_early_keeps_its_diagnosis_even_if_a_part_of_it_raises():
    def measure(trial, level):
        trial.diagnose("It equals the start.")
        trial.diagnose_later(lambda: 1 / 0)
        raise RefutedError("No.")

    entry = judged(measure)
    assert entry.verdict == "fail"
    assert entry.diagnosis[0] == "It equals the start."
    assert "ZeroDivisionError" in entry.diagnosis[1]
