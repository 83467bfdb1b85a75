"""The base of the neural schemes, against PyTorch's autograd."""

from dataclasses import replace
from itertools import combinations_with_replacement

import numpy as np
import pytest
import torch

from ratecheck.catalogue import claims_of
from ratecheck.claims.lab import Lab
from ratecheck.errors import UndecidedError
from ratecheck.instances.meshes import irregular_mesh
from ratecheck.schemes import NEURAL, SCHEMES
from refschemes import InvalidProblemError, NotConvergedError
from refschemes.neural import diffusion, trainer
from refschemes.neural.linearisation import Linearisation
from refschemes.neural.loss import Loss
from refschemes.neural.network import constants, cut_off
from refschemes.neural.point_sources import prony
from refschemes.neural.quadrature import cell_means
from refschemes.neural.start import Workbench


def first_problem(scheme):
    def refuse(problem, _):
        raise UndecidedError

    lab = Lab(refuse)
    with pytest.raises(UndecidedError):
        claims_of(scheme)[0].judge(lab)
    return lab.latest.problem


@pytest.mark.parametrize("d", [1, 2, 3])
def test_derivatives_up_to_order_three(d):
    bench = Workbench(d, "cpu")
    points = 5 + bench.rng.random((9, d)) * [10, 1, 0.1][:d]
    network, x = bench.network(points, [5, 4, 3], like=0.1), bench.tensor(points).requires_grad_()
    wanted = list(combinations_with_replacement(range(d), 3))
    for axes, part in network.jet(x.detach(), *wanted).parts.items():
        expected = (x - network.origin) / network.length
        for depth, layer in enumerate(network.layers):
            expected = (expected.tanh() if depth else expected) @ layer[:, :-1].T + layer[:, -1]
        expected = network.size * expected[:, 0]
        for axis in axes:
            expected = torch.autograd.grad(expected.sum(), x, create_graph=True)[0][:, axis]
        torch.testing.assert_close(part, expected, rtol=1e-10, atol=1e-12)


def test_jacobian_of_pointwise_residuals():
    bench = Workbench(0, "cpu")
    points = bench.rng.random((7, 2))
    a, u, c = bench.network(points, [3]), bench.network(points, [4, 3], outputs=2), constants(bench.tensor([1.0, 2.0]))
    x, rim = bench.tensor(points), bench.tensor(points[:3] / 2)

    def residuals():
        yield cut_off(a(x, 1), 0, 1).gradient * u(x, 2).laplacian
        yield u(rim).value[:, 0] * u(2 * rim).value[:, 1]
        yield a(x).value * c(x[:, :0]).value.prod(dim=1)

    loss = Loss(residuals, a, u, c)
    theta = loss.theta
    J = Linearisation(loss.jacobian(), theta.isfinite())
    dense = torch.stack([J.times(unit) for unit in torch.eye(len(theta), dtype=torch.float64)], dim=1)
    expected = torch.autograd.functional.jacobian(loss, theta)
    torch.testing.assert_close(dense, expected, rtol=1e-10, atol=1e-12)
    torch.testing.assert_close(J.gram, expected.T @ expected, rtol=1e-10, atol=1e-11)


@pytest.mark.parametrize(("d", "n"), [(1, 3), (2, 0), (2, 2), (3, 1)])
def test_the_vertex_rule_is_exact_for_linear_functions(d, n):
    mesh = irregular_mesh(d, 3, np.random.default_rng(0))
    nodes, means = cell_means(mesh.p.T, mesh.t.T, n)
    np.testing.assert_allclose(
        means @ np.c_[nodes, np.ones(len(nodes))], np.c_[mesh.p.T[mesh.t.T].mean(1), np.ones(mesh.nelements)]
    )


@pytest.mark.parametrize(("origin", "length"), [(0, 1e-2), (0, 1), (0, 1e2), (0, 3e4), (-2000, 0.35)])
@pytest.mark.parametrize("size", [3e-9, 1, 2e11])
def test_training_reaches_its_target_in_any_units(origin, length, size):
    bench, points = Workbench(0, "cpu"), origin + np.linspace(0, length, 50)[:, None]
    x, wanted = bench.tensor(points), bench.tensor(size * np.sin(np.linspace(0, 5, 50)))
    network = bench.network(points, [10], like=size)
    training = trainer.train(Loss(lambda: [network(x).value - wanted], network), 1e-9 * size**2)
    assert training.converged
    assert np.all(np.diff(training.losses) < 0)


def test_a_large_network_trains_by_moving_some_parameters_at_a_time():
    bench = Workbench(0, "cpu")
    points = bench.rng.random((200, 2))
    network, x = bench.network(points, [30, 30]), bench.tensor(points)
    loss = Loss(lambda: [network(x).value - torch.sin(3 * x.prod(dim=1))], network)
    start = loss.theta
    trainer.train(loss, steps=1)
    assert (int((loss.theta != start).sum()), len(start)) == (520, 1051)
    assert trainer.train(loss, 1e-7).converged


def test_training_says_when_it_misses_the_target():
    free, x = constants(torch.zeros(1, dtype=torch.float64)), torch.arange(3.0, dtype=torch.float64)[:, None]
    loss = Loss(lambda: [free(x[:, :0]).value - x[:, 0]], free)
    assert (trainer.train(loss, target=1).converged, trainer.train(loss).converged) == (False, True)
    assert float(free.theta) == pytest.approx(1)


@pytest.mark.parametrize("scheme", NEURAL)
def test_schemes_are_seeded_and_raise_without_training(scheme, monkeypatch):
    monkeypatch.setattr(trainer, "MOST_STEPS", 1)
    problem = replace(first_problem(scheme), target=1e-30)

    def last(problem):
        with pytest.raises(NotConvergedError, match="after 1 steps") as alarm:
            SCHEMES[scheme].reference(problem, device="cpu")
        return next(iter(vars(alarm.value.last).values())).tolist()

    assert last(problem) == last(problem) != last(replace(problem, seed=problem.seed + 1))


@pytest.mark.parametrize(
    ("scheme", "scaled", "answer"),
    [
        ("berg_nystrom", "source start", "coefficient"),
        ("huang", "loads", "tensor"),
        ("multistep_network", "states validation_points", "dynamics"),
        ("pinn_parabolic", "data_laplacian", "source"),
        ("pinn_continuation", "data source", "state"),
        ("pinn_control", "source desired", "costate"),
    ],
)
def test_other_units_give_the_same_solution(scheme, scaled, answer):
    problem, factor = first_problem(scheme), 1e6
    changes = {name: factor * getattr(problem, name) for name in scaled.split()}
    changes["target"] = problem.target * (1 if scheme == "berg_nystrom" else factor**2)
    plain, large = (getattr(SCHEMES[scheme].reference(p), answer) for p in (problem, replace(problem, **changes)))
    assert np.abs(large / factor - plain).max() <= 1e-3 * np.abs(plain).max()


@pytest.mark.parametrize(
    ("scheme", "changes", "message"),
    [
        ("pinn_diffusion", lambda p: {"hidden": [0]}, "`hidden`"),
        ("pinn_diffusion", lambda p: {"hidden": [500, 500]}, "10000 parameters"),
        ("pinn_diffusion", lambda p: {"weights": -p.weights}, "`weights`"),
        ("pinn_diffusion", lambda p: {"boundary_normals": 2 * p.boundary_normals}, "length 1"),
        ("pinn_diffusion", lambda p: {"validation_points": np.zeros((4, 3))}, "`points` has d = 2"),
        ("mixed_least_squares", lambda p: {"gamma_a": -1}, "`gamma_a`"),
        ("hybrid_fem", lambda p: {"subdivisions": 40}, "`subdivisions`"),
        ("hybrid_fem", lambda p: {"data": 1e200 * p.data}, "not finite"),
        ("huang", lambda p: {"loads": p.loads[:, 1:], "displacements": p.loads[:, 1:]}, "two per node"),
    ],
)
def test_bad_problems_name_their_cause(scheme, changes, message):
    problem = first_problem(scheme)
    with pytest.raises(InvalidProblemError, match=message):
        SCHEMES[scheme].reference(replace(problem, **changes(problem)))


def test_prony_finds_the_sources():
    found = prony(first_problem("pinn_point_sources"))
    np.testing.assert_allclose(found[np.argsort(found[:, 0])], [[1, 0.4, 0.2], [1.5, -0.3, -0.35]], atol=0.2)


def test_a_coefficient_that_leaves_the_box_gets_a_second_start(monkeypatch):
    runs, problem = [], replace(first_problem("pinn_diffusion"), lower=0.95, upper=1.05)
    monkeypatch.setattr(trainer, "MOST_STEPS", 15)
    monkeypatch.setattr(diffusion, "train", lambda *a, **k: runs.append(trainer.train(*a, **k)) or runs[-1])
    monkeypatch.setattr(diffusion, "solution_of", lambda training, *_: training)
    assert diffusion.pinn_diffusion(problem).losses[-1] == min(runs[0].losses[-1], runs[2].losses[-1])
