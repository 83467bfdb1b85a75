"""The figures of docs/verdict.md. `pytest -s` prints them."""

from collections import Counter

import numpy as np
import pytest

from ratecheck import fit_rate
from support.fault_families import FAULT_FAMILIES
from support.further_families import FURTHER_FAMILIES
from support.held_out_families import HELD_OUT_FAMILIES
from support.method_families import FAMILIES, labelled_tables


@pytest.mark.parametrize(
    ("families", "most_wrong", "most_undecided"),
    [
        pytest.param(FAMILIES + FAULT_FAMILIES + FURTHER_FAMILIES, 0.006, 0.07, id="families used in development"),
        pytest.param(HELD_OUT_FAMILIES, 0.0025, 0.055, id="families held out"),
    ],
)
def test_verdicts_on_real_methods(families, most_wrong, most_undecided):
    outcomes = Counter()
    for _, h, error, claim, meets in labelled_tables(seed=2028, per_family=100, families=families):
        verdict = fit_rate(h, error, claim).verdict
        right = verdict == ("pass" if meets else "fail")
        outcomes["right" if right else verdict if verdict == "inconclusive" else f"false {verdict}"] += 1
    print(dict(outcomes))
    assert outcomes["false pass"] + outcomes["false fail"] <= most_wrong * outcomes.total()
    assert outcomes["inconclusive"] <= most_undecided * outcomes.total()


def lognormal(scatter):
    return lambda rng, size: np.exp(scatter * rng.normal(size=size))


def monte_carlo(rng, size):
    return abs(rng.normal(size=size))


@pytest.mark.parametrize(
    ("levels", "replicates", "noise", "random", "least"),
    [
        pytest.param(8, 8, monte_carlo, False, 0.93, id="8 x 8 Monte Carlo errors"),
        pytest.param(5, 4, lognormal(0.3), False, 0.93, id="5 x 4 with 30% scatter"),
        pytest.param(8, 1, monte_carlo, True, 0.97, id="8 Monte Carlo errors, random"),
        pytest.param(5, 1, lognormal(0.2), True, 0.97, id="5 with 20% scatter, random"),
        pytest.param(8, 1, lognormal(0.05), False, 0.85, id="8 with 5% scatter, undeclared"),
        pytest.param(4, 1, lognormal(0.05), False, 0.80, id="4 with 5% scatter, undeclared"),
    ],
)
def test_coverage_of_random_tables(levels, replicates, noise, random, least):
    rng, h = np.random.default_rng(1), np.repeat(0.5 ** np.arange(levels), replicates)
    fits = [fit_rate(h, h**0.5 * noise(rng, len(h)), 0.5, random=random) for _ in range(1000)]
    coverage = np.mean([fit.interval[0] <= 0.5 <= fit.interval[1] for fit in fits])
    print(coverage)
    assert coverage >= least


def test_coverage_of_two_term_tables():
    rng, covered = np.random.default_rng(1), []
    for _ in range(1000):
        order, h = rng.uniform(0.25, 3), 0.25 * rng.uniform(1.5, 3) ** -np.arange(rng.integers(4, 8))
        low, high = fit_rate(h, h**order * (1 + rng.uniform(-1, 2) * h ** rng.choice([1, 2])), order).interval
        covered.append(low - 1e-8 <= order <= high + 1e-8)
    print(np.mean(covered))
    assert np.mean(covered) >= 0.95
