import numpy as np
import pytest

from refschemes.collocation import SparseGrid, least_sigma

CASES = {"d=10": (10, 1200), "d=100": (100, 2100), "d=1000": (1000, 2774)}  # each has about 10,000 points


def indices(case):
    dimension, count = CASES[case]
    return least_sigma(4 * np.arange(1, dimension + 1) ** 1.95, count)


@pytest.mark.parametrize("outputs", [1, 128])
@pytest.mark.parametrize("case", CASES)
def test_1000_queries(benchmark, case, outputs):
    grid, rng = SparseGrid(indices(case)), np.random.default_rng(0)
    surrogate = grid.interpolate(np.ones((len(grid), outputs)))
    np.testing.assert_allclose(benchmark(surrogate, rng.standard_normal((1000, grid.indices.dimension))), 1)


@pytest.mark.parametrize("case", CASES)
def test_building(benchmark, case):
    assert 9_000 < benchmark(lambda: SparseGrid(indices(case)).transform).shape[1] < 12_000
