"""The instances behind `tikhonov_continuous`."""

from dataclasses import replace

import numpy as np
import pytest

from ratecheck.catalogue import load_claims
from ratecheck.instances.continuous import noisy_problem, validation_points
from ratecheck.instances.diffusion_problems import SOLUTIONS
from ratecheck.instances.domains import GAUSS
from ratecheck.instances.spectral import DEGREES, Lobatto
from ratecheck.papers.fem.tikhonov_continuous.limit import REACHED
from refschemes import InvalidProblemError


@pytest.mark.parametrize("name", ["1d.limit.active_box", "2d.limit.active_box"])
def test_the_checkers_minimiser_is_far_more_accurate_than_it_asks(name):
    limit = load_claims()[f"fem.tikhonov_continuous.{name}"].limit
    dim = limit.inversion.dim
    finer = Lobatto(dim, DEGREES[dim] * 4 // 3)
    assert limit.distance(finer.values(limit.inversion.minimiser(finer), validation_points(dim))) < REACHED / 5


@pytest.mark.parametrize("dim", [1, 2])
def test_the_data_lie_at_a_distance_of_delta(dim):
    problem = noisy_problem(SOLUTIONS[dim], 4, 0.1, 1e-4, np.random.default_rng(0))
    rule = GAUSS.box([(0, 1)] * dim, [400] * dim)
    distance = rule.norm(problem.multilinear(problem.data)(rule.points) - SOLUTIONS[dim].u(rule.x))
    assert distance == pytest.approx(0.1, rel=1e-3)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda p: {"points": p.points[:, ::-1]}, "last coordinate fastest"),
        (lambda p: {"resolution": 5}, "11 points per side"),
        (lambda p: {"resolution": 10**6}, "2 to 512"),
        (lambda p: {"validation_points": [0.5, 1.5]}, "must lie in the unit"),
    ],
)
def test_a_bad_problem_names_the_cause(change, message):
    problem = noisy_problem(SOLUTIONS[2], 4, 0.1, 1e-4, np.random.default_rng(0))
    with pytest.raises(InvalidProblemError, match=message):
        replace(problem, **change(problem))
