"""A mutant changes a private copy of the reference, and nothing else."""

import sys

import numpy as np
import pytest

from ratecheck.claims import edited, swapped
from refschemes.multistep import MultistepProblem, bdf, multistep
from refschemes.solvers import recurrence

PROBLEM = MultistepProblem(np.arange(6.0), 1, *bdf(2))
PAGE = sys.modules[multistep.__module__]


@pytest.mark.parametrize(
    "mutant",
    [
        edited("a page", {"MultistepSolution(f)\n\n": "MultistepSolution(twice(f))\n\n"}, twice=lambda f: 2 * f),
        edited("a solver", {"return f\n": "return 2 * f\n"}, recurrence),
        swapped("a page's name", PAGE, solve_recurrence=lambda *given: 2 * recurrence.solve_recurrence(*given)),
        swapped("a library", np, vstack=lambda parts: 2 * np.vstack(parts)),
    ],
    ids=lambda mutant: mutant.name,
)
def test_the_fault_stays_in_the_copy(mutant):
    np.testing.assert_allclose(mutant.seeded_in(multistep)(PROBLEM).dynamics, 2)
    np.testing.assert_allclose(multistep(PROBLEM).dynamics, 1)


def test_the_original_is_untouched_while_the_mutant_runs():
    original = PAGE.start_up

    def start_up(*given, **named):
        assert PAGE.start_up is original
        return original(*given, **named)

    assert swapped("watcher", PAGE, start_up=start_up).seeded_in(multistep)(PROBLEM).dynamics.shape == (6, 1)


def test_an_edit_that_misses_its_text_is_an_error():
    with pytest.raises(LookupError, match=r"must stand once in multistep\.py, but stands there 0 times"):
        edited("stale", {"no such text": ""}).seeded_in(multistep)(PROBLEM)


def test_a_module_that_the_reference_does_not_use_is_an_error():
    with pytest.raises(LookupError, match="does not import pytest"):
        swapped("astray", pytest, approx=None).seeded_in(multistep)(PROBLEM)
