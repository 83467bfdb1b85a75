"""All three use the indices with sum k_j s_j <= L k_1, and the same Gauss-Hermite nodes."""

import numpy as np
import pytest

from refschemes.collocation import IndexSet, SparseGrid

CASES = {  # dimension, r, L
    "d10-m1e3": (10, 3.5, 9),
    "d10-m1e4": (10, 4.3, 12),
    "d100-m1e3": (100, 3.5, 8),
    "d100-m1e4": (100, 4.2, 10),
    "d1000-m1e3": (1000, 3.5, 8),
    "d1000-m1e4": (1000, 4.0, 10),
}


class Case:
    def __init__(self, name, outputs):
        self.d, r, self.level = CASES[name]
        j = np.arange(1, self.d + 1)[:, None]
        self.k = np.rint(500 * np.log1p((r * j[:, 0] ** 1.95) ** 2)).astype(int).tolist()
        self.psi = 0.25 * j**-3.0 * np.sin(j * np.pi * (np.arange(outputs) + 0.37) / outputs)
        self.outputs, self.queries = outputs, np.random.default_rng(0).standard_normal((1000, self.d))

    def model(self, y):
        return np.exp(-y @ self.psi)

    def grid(self):
        return SparseGrid(IndexSet.weighted(self.k, self.level * self.k[0]))

    def surrogate(self):
        grid = self.grid()
        return grid.interpolate(self.model(grid.points))

    def tasmanian(self):
        library = pytest.importorskip("Tasmanian")
        grid = library.makeGlobalGrid(self.d, self.outputs, self.level, "level", "gauss-hermite", self.k)
        grid.loadNeededValues(self.model(2**0.5 * grid.getNeededPoints()))
        grid.enableAcceleration("cpu-blas")
        return grid


@pytest.mark.parametrize("outputs", [1, 128])
@pytest.mark.parametrize("name", CASES)
def test_queries_smolyax(benchmark, versus, best_of, name, outputs):
    smolyax, case = pytest.importorskip("smolyax.interpolation"), Case(name, outputs)
    peer = smolyax.SmolyakBarycentricInterpolator(
        d_out=outputs,
        node_gen=pytest.importorskip("smolyax.nodes").GaussHermite(np.zeros(case.d), np.full(case.d, 2**0.5)),
        k=np.array(case.k, dtype=float),
        t=case.level * case.k[0] + 0.5,
        f=case.model,
        n_inputs=len(case.queries),
        memory_limit=1,
    )
    seconds, expected = best_of(lambda: np.asarray(peer(case.queries)))
    np.testing.assert_allclose(benchmark(case.surrogate(), case.queries), expected, rtol=1e-9)
    versus("smolyax", seconds)


@pytest.mark.parametrize("outputs", [1, 128])
@pytest.mark.parametrize("name", CASES)
def test_queries_tasmanian(benchmark, versus, best_of, name, outputs):
    case = Case(name, outputs)
    peer, count = case.tasmanian(), 100 if case.d == 1000 else 1000
    seconds, expected = best_of(lambda: peer.evaluateBatch(case.queries[:count] / 2**0.5))
    np.testing.assert_allclose(benchmark(case.surrogate(), case.queries)[:count], expected, rtol=1e-9)
    versus("Tasmanian", seconds * 1000 / count, "from 100 queries" * (count < 1000))


@pytest.mark.parametrize("name", CASES)
def test_building(benchmark, versus, best_of, name):
    """From the weights to an interpolant that is ready for queries."""
    case = Case(name, 1)
    seconds, peer = best_of(case.tasmanian, rounds=20)
    assert peer.getNumPoints() == len(case.grid())
    benchmark(case.surrogate)
    versus("Tasmanian", seconds)
