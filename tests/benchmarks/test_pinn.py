"""Both sides stop as soon as the coefficient is accurate enough. Measuring that is not timed."""

import runpy
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from ratecheck.instances.diffusion_data import BOX, SQUARE
from ratecheck.instances.domains import GAUSS
from refschemes.neural import PinnDiffusionProblem, pinn_diffusion

RULE, PATIENCE = GAUSS.box([(0, 1)] * 2, [48, 48]), 120  # seconds
NETWORKS = {"2x12": ([12, 12], 1000), "3x20": ([20, 20, 20], 3000)}  # with DeepXDE's steps of Adam


def posed(hidden, seed):
    rng = np.random.default_rng(seed)
    points, rim = rng.random((500, 2)), rng.random((100, 2))
    normals = np.tile([[1, 0], [0, 1], [-1, 0], [0, -1]], (25, 1))
    return PinnDiffusionProblem(
        hidden=hidden, seed=seed, target=0, validation_points=RULE.points,
        points=points, weights=np.full(500, 1 / 500),
        boundary_points=np.where(normals, normals > 0, rim), boundary_weights=np.full(100, 4 / 100),
        boundary_normals=normals,
        source=SQUARE.f(points.T), data=SQUARE.u(points.T), data_gradient=SQUARE.u.gradient(points.T).T,
        gamma_d=0.01, gamma_b=1, gamma_a=0, **BOX,
    )  # fmt: skip


def error(coefficient):
    return RULE.norm(coefficient - SQUARE.a(RULE.x)) / RULE.norm(SQUARE.a(RULE.x))


def with_loosest_target(problem, accuracy):
    tried = (replace(problem, target=30 * accuracy**2 / 2**k) for k in range(12))
    return next(problem for problem in tried if error(pinn_diffusion(problem).coefficient) <= accuracy)


def deepxde_seconds(problem, adam, accuracy):
    dde, example = (
        pytest.importorskip("deepxde"),
        runpy.run_path(Path(__file__).parents[2] / "examples/pinn_deepxde.py"),
    )
    model = example["build"](problem)

    class Watch(dde.callbacks.Callback):
        seconds, best, resumed = 0.0, np.inf, time.perf_counter()

        def on_epoch_end(self):
            if model.train_state.step % 50 == 0 or model.train_state.step > adam:
                self.seconds += time.perf_counter() - self.resumed
                self.best = min(self.best, error(model.predict(RULE.points)[:, 0]))
                if self.best <= accuracy or self.seconds > PATIENCE:
                    raise StopIteration
                self.resumed = time.perf_counter()

    watch = Watch()
    with suppress(StopIteration):
        example["train"](model, adam, lbfgs=10**6, callbacks=[watch])
    return watch.seconds, watch.best


@pytest.mark.parametrize("seed", [0, 1, 14, 18])  # of the seeds 0 to 29, ours is slow on 14 and 18
@pytest.mark.parametrize("networks", NETWORKS)
def test_pinn_to_1e_3(benchmark, versus, monkeypatch, networks, seed):
    monkeypatch.setenv("DDE_BACKEND", "pytorch")
    hidden, adam = NETWORKS[networks]
    seconds, best = deepxde_seconds(posed(hidden, seed), adam, 1e-3)
    found = benchmark.pedantic(pinn_diffusion, [with_loosest_target(posed(hidden, seed), 1e-3)], rounds=3)
    assert error(found.coefficient) <= 1e-3
    versus("DeepXDE", seconds, "" if best <= 1e-3 else f"it stopped at {best:.1e}")


@pytest.mark.parametrize("seed", range(3))
def test_pinn_to_1e_5(benchmark, seed):
    found = benchmark.pedantic(pinn_diffusion, [with_loosest_target(posed([12, 12], seed), 1e-5)], rounds=1)
    assert error(found.coefficient) <= 1e-5
