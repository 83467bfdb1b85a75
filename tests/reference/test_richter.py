import numpy as np
import pytest

from refschemes import InvalidProblemError
from refschemes.fem import RichterProblem, richter

X, Y = np.mgrid[-1:12, -1:9] / 10
INNER = np.s_[1:-1, 1:-1]
RIM = np.pad(np.zeros((9, 6)), 1, constant_values=1)


@pytest.mark.parametrize(("ux", "uy"), [(1, 0.5), (-1, 2), (0, -1), (-3, -1)])
def test_exact_for_a_linear_coefficient_in_any_direction(ux, uy):
    a = (2 + X - Y / 2)[INNER]
    problem = RichterProblem(ux * X + uy * Y, np.full_like(a, uy / 2 - ux), a * RIM, 0.1)
    np.testing.assert_allclose(richter(problem).coefficient, a)


@pytest.mark.parametrize("centre", [0.5, 0.45, 0.437])
def test_a_minimum_of_the_state_needs_no_inflow(centre):
    problem = RichterProblem((X - centre) ** 2 + (Y - centre) ** 2, np.full_like(RIM, -12), 0 * RIM, 0.1)
    np.testing.assert_allclose(richter(problem).coefficient, 3)


@pytest.mark.parametrize("centre", [0.5, 0.45, 0.437])
@pytest.mark.parametrize("curvatures", [(-1, -1), (1, -1), (1, -2), (0, 0)])
def test_refuses_a_state_that_violates_the_condition(centre, curvatures):
    state = curvatures[0] * (X - centre) ** 2 + curvatures[1] * (Y - centre) ** 2
    with pytest.raises(InvalidProblemError, match=r"violates \(3.20\)"):
        richter(RichterProblem(state, 0 * RIM, RIM, 0.1))


def test_names_a_missing_inflow_value():
    with pytest.raises(InvalidProblemError, match=r"`inflow` must give a at node \[10, 0\]"):
        richter(RichterProblem(-X, 0 * RIM, 0 * RIM, 0.1))


def test_names_a_state_without_its_outer_nodes():
    with pytest.raises(InvalidProblemError, match=r"shape \(13, 10\)"):
        RichterProblem(X[INNER], 0 * RIM, RIM, 0.1)
