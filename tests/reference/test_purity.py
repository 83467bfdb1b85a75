from copy import deepcopy

import numpy as np
import pytest

from ratecheck.catalogue import claims_of
from ratecheck.claims.lab import Lab
from ratecheck.errors import UndecidedError
from ratecheck.schemes import SCHEMES


def refuse(problem, _):
    raise UndecidedError


@pytest.mark.parametrize("scheme", SCHEMES)
def test_a_reference_leaves_its_problem_as_it_was(scheme):
    lab = Lab(refuse)
    with pytest.raises(UndecidedError):
        claims_of(scheme)[0].judge(lab)
    problem = deepcopy(lab.latest.problem)
    SCHEMES[scheme].reference(problem)
    np.testing.assert_equal(vars(problem), vars(lab.latest.problem))
