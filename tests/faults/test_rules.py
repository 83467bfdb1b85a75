import inspect
from pathlib import Path

import pytest

from faults.rules import faults
from faults.run_faults import HARMLESS, REJECTED, SAME, check, in_order, outcome
from ratecheck.claims import edited
from ratecheck.schemes import SCHEMES

PAGE = """
LIMIT = 3

def scheme(problem):
    require(problem.n < LIMIT + 1, "too many")
    yield -problem.gamma * 2.0
"""


def test_each_rule_changes_the_body_and_no_refusal():
    assert {fault.source.splitlines()[-1].strip() for fault in faults(PAGE)} == {
        "pass",
        "yield (-problem.gamma / 2.0)",
        "yield (-problem.gamma)",
        "yield 2.0",
        "yield (problem.gamma * 2.0)",
        "yield (-(0 * problem.gamma + 1) * 2.0)",
        "yield (-problem.gamma * 4.0)",
    }
    assert all("problem.n < LIMIT + 1" in fault.source for fault in faults(PAGE))


@pytest.mark.parametrize(("new", "expected"), [("h / 2", REJECTED), ("1.0 * h", SAME)])
def test_a_fault_is_rejected_or_changes_nothing(new, expected):
    scheme = SCHEMES["multistep"]
    claims = in_order(scheme)[:2]
    faulty = edited(new, {"start_up(y, h, problem": f"start_up(y, {new}, problem"}).seeded_in(scheme.reference)
    assert outcome(scheme, claims, faulty, check(scheme, claims, scheme.reference)[1]) == expected


@pytest.mark.parametrize("scheme", HARMLESS)
def test_every_recorded_reason_is_about_a_fault_that_exists(scheme):
    names = [fault.name for fault in faults(Path(inspect.getfile(SCHEMES[scheme].reference)).read_text())]
    for group in HARMLESS[scheme]:
        assert group["reason"].endswith(".")
        assert set(group["faults"]) <= set(names)
