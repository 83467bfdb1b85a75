"""The trained schemes and their trainer."""

from dataclasses import replace
from itertools import combinations_with_replacement
from types import SimpleNamespace

import numpy as np
import pytest
import torch

from ratecheck.catalogue import claims_of
from ratecheck.claims.lab import Lab
from ratecheck.errors import UndecidedError
from ratecheck.instances.meshes import irregular_mesh
from ratecheck.schemes import SCHEMES
from refschemes import InvalidProblemError, NotConvergedError
from refschemes.neural.pinn_diffusion import loss as pinn_loss
from refschemes.neural.prony import prony
from refschemes.solvers.elements.vertex_rule import vertex_rule
from refschemes.solvers.networks import Loss, Square, Workbench, cut_off, descent, stall, train
from refschemes.solvers.networks.descent import settled
from refschemes.solvers.networks.jacobian import Recording
from refschemes.solvers.networks.linearisation import Linearisation
from support.exact_problems import EXACT, WITH_A_START, Case
from support.trained_answers import relative_error

DECADES = np.array([3, 9, 5, 4])  # either way from 1: of the length, the unknown, the state and the weights


def first_problem(scheme):
    def refuse(problem, _):
        raise UndecidedError

    lab = Lab(refuse)
    with pytest.raises(UndecidedError):
        claims_of(scheme)[0].judge(lab)
    return lab.latest.problem


@pytest.mark.parametrize("d", [1, 2, 3])
def test_derivatives_up_to_order_three(d):
    bench = Workbench(d, [5, 4, 3])
    points = 5 + bench.rng.random((9, d)) * [10, 1, 0.1][:d]
    network, x = bench.network(points, like=0.1), bench.tensor(points).requires_grad_()
    wanted = list(combinations_with_replacement(range(d), 3))
    for axes, part in network.jet(x.detach(), *wanted).parts.items():
        expected = (x - network.origin) / network.length
        for depth, layer in enumerate(network.layers):
            expected = (expected.tanh() if depth else expected) @ layer[:, :-1].T + layer[:, -1]
        expected = network.size * expected[:, 0]
        for axis in axes:
            expected = torch.autograd.grad(expected.sum(), x, create_graph=True)[0][:, axis]
        torch.testing.assert_close(part, expected, rtol=1e-10, atol=1e-12)


@pytest.mark.parametrize("share", [1, 0.5])
def test_jacobian_of_pointwise_residuals(share):
    bench = Workbench(0, [4, 3])
    points = bench.rng.random((7, 2))
    a, u = bench.network(points, like=1, depth=1), bench.network(points, like=[[1, 10]])
    c = bench.constants(np.array([[1.0, 2.0]]), like=np.ones(2))
    x, rim = bench.tensor(points), bench.tensor(points[:3] / 2)

    def terms():
        yield Square(x[:, 0], cut_off(a(x, 1), 0, 1).gradient * u(x, 2).laplacian)
        yield Square(2, u(rim).value[:, 0] * u(2 * rim).value[:, 1], a(x).value * c(x[:, :0]).value.prod(dim=1))
        yield Square(1, u.jet(x, (0, 0, 1))[0, 0, 1], u.jet(x, (1, 1, 1))[1, 1, 1] * a.jet(x, (0, 1))[0, 1][:, None])

    loss = Loss(terms, [a, u, c], factors=[1, 3, 0.5])
    moving = bench.tensor(bench.rng.random(len(loss.theta))) < share
    theta, J = loss.theta, Linearisation(Recording(loss), moving)
    dense = torch.stack([J.times(unit) for unit in torch.eye(len(theta), dtype=torch.float64)], dim=1)
    expected = torch.autograd.functional.jacobian(lambda theta: loss.move_to(theta) or loss.residuals(), theta)
    torch.testing.assert_close(dense, expected * moving, rtol=1e-10, atol=1e-12)
    torch.testing.assert_close(J.gram, expected[:, moving].T @ expected[:, moving], rtol=1e-10, atol=1e-11)


def test_the_page_of_pinn_diffusion_is_complete():
    """Another optimiser finds the coefficient from the page's terms alone."""
    problem, _, truth = EXACT["pinn_diffusion"](Case(wave=1, start=2))
    bench = Workbench(0, [6])
    loss = pinn_loss(problem, bench)
    theta = loss.theta.requires_grad_()
    optimiser = torch.optim.LBFGS([theta], max_iter=500, tolerance_change=0, line_search_fn="strong_wolfe")

    def closure():
        optimiser.zero_grad()
        loss.move_to(theta)
        value = 1e4 * loss.residuals().square().sum()  # its thresholds are absolute
        value.backward()
        return value

    optimiser.step(closure)
    loss.move_to(theta.detach())
    found = loss.networks[0](bench.tensor(problem.validation_points)).value
    np.testing.assert_allclose(found, truth, rtol=0.02)


@pytest.mark.parametrize(("d", "n"), [(1, 3), (2, 0), (2, 2), (3, 1)])
def test_the_vertex_rule_is_exact_for_linear_functions(d, n):
    mesh = irregular_mesh(d, 3, np.random.default_rng(0))
    nodes, weights, means = vertex_rule(mesh.p.T, mesh.t.T, n)
    assert weights.sum() == pytest.approx(1)
    np.testing.assert_allclose(
        means @ np.c_[nodes, np.ones(len(nodes))], np.c_[mesh.p.T[mesh.t.T].mean(1), np.ones(mesh.nelements)]
    )


@pytest.mark.parametrize(("origin", "length"), [(0, 1e-2), (0, 1), (0, 1e2), (0, 3e4), (-2000, 0.35)])
@pytest.mark.parametrize("size", [3e-9, 1, 2e11])
def test_training_reaches_its_target_in_any_units(origin, length, size):
    bench, points = Workbench(0, [10]), origin + np.linspace(0, length, 50)[:, None]
    x, wanted = bench.tensor(points), bench.tensor(size * np.sin(np.linspace(0, 5, 50)))
    network = bench.network(points, like=size)
    losses = descent.descend(Loss(lambda: [Square(1, network(x).value - wanted)], [network]), 1e-9 * size**2).losses
    assert losses[-1] <= 1e-9 * size**2
    assert np.all(np.diff(losses) < 0)


def test_a_large_network_trains_by_moving_some_parameters_at_a_time():
    bench = Workbench(0, [30, 30])
    points = bench.rng.random((200, 2))
    network, x = bench.network(points, like=1), bench.tensor(points)
    loss = Loss(lambda: [Square(1, network(x).value - torch.sin(3 * x.prod(dim=1)))], [network])
    start = loss.theta
    descent.descend(loss, steps=1)
    moved = loss.theta != start
    assert (int(moved.sum()), len(start)) == (220, 1051)
    assert moved[-31:].all()  # the last layer
    assert descent.descend(loss, 1e-7).losses[-1] <= 1e-7


def fit(values, hidden, target=0):
    """Trains a network to take these values on a grid."""
    points = np.linspace(0, 1, len(values))[:, None]

    def make_loss(_, bench):
        network, x = bench.network(points, like=values), bench.tensor(points)
        return Loss(lambda: [Square(1, network(x).value - bench.tensor(values))], [network])

    return train(make_loss, SimpleNamespace(hidden=hidden, seed=0, target=target, validation_points=points))


def test_a_network_that_is_too_small_settles_at_its_own_minimum_but_misses_a_target():
    values = np.linspace(-1, 1, 30) ** 2
    assert fit(values, [1]).failure is None
    assert "the loss is" in fit(values, [1], target=0.01).failure


def test_a_stall_that_every_start_repeats_is_refused(monkeypatch):
    monkeypatch.setattr(descent.Damping, "MOST", 0)  # no step is ever taken
    assert "4 starts stalled" in fit(np.linspace(0, 1, 30), [4]).failure


def test_saturated_neurons_are_noticed():
    bench, points = Workbench(0, [3]), np.linspace(0, 1, 30)[:, None]
    network, x = bench.network(points, like=1), bench.tensor(points)
    network.layers[0][:, -1] = 100
    loss = Loss(lambda: [Square(1, network(x).value - x[:, 0])], [network])
    assert descent.descend(loss).losses[-1] > 1
    assert stall.may_have_stalled(loss, bench)


@pytest.mark.parametrize("scheme", EXACT)
def test_schemes_are_seeded_and_raise_without_training(scheme, monkeypatch):
    monkeypatch.setattr(descent, "MOST_STEPS", 1)
    problem = replace(first_problem(scheme), target=1e-30)

    def last(problem):
        with pytest.raises(NotConvergedError, match="after 1 steps") as alarm:
            SCHEMES[scheme].reference(problem, device="cpu")
        return alarm.value.last.loss

    assert last(problem) == last(problem) != last(replace(problem, seed=problem.seed + 1))


@pytest.fixture
def briefly(monkeypatch):
    """On exact data the loss goes on falling long after the answer is right."""
    monkeypatch.setattr(descent, "MOST_STEPS", 100)


@pytest.mark.parametrize("scheme", EXACT)
@pytest.mark.parametrize("seed", range(2))
def test_exact_data_give_the_truth_in_any_units_and_with_any_weights(scheme, seed, briefly):
    length, size, state, weight = 10 ** (np.random.default_rng([seed, *scheme.encode()]).uniform(-1, 1, 4) * DECADES)
    assert relative_error(scheme, Case(length, size, state, weight, seed=seed)) < 0.03


@pytest.mark.parametrize("scheme", ["multistep_network", "flow_network"])
def test_a_small_component_of_the_dynamics_is_as_accurate_as_a_large_one(scheme):
    assert relative_error(scheme, Case(size=1e4, state=1e-3)) < 1e-3


@pytest.mark.parametrize("scheme", [pose.__name__ for pose in WITH_A_START])
@pytest.mark.parametrize(("start", "seed"), [(100, 0), (50, 1), (1e-3, 2), (1e4, 3)])
def test_a_far_start_does_not_stall(scheme, start, seed, briefly):
    assert relative_error(scheme, Case(wave=1, start=start, seed=seed)) < 0.03


@pytest.mark.parametrize("mode", [torch.no_grad, torch.inference_mode])
@pytest.mark.parametrize("scheme", ["hybrid_fem", "mixed_least_squares"])
def test_training_works_where_gradients_are_switched_off(scheme, mode):
    problem = EXACT[scheme](Case(wave=1))[0]
    with mode():
        found = SCHEMES[scheme].reference(problem)
        assert not torch.is_grad_enabled()
    np.testing.assert_array_equal(found.coefficient, SCHEMES[scheme].reference(problem).coefficient)


def test_out_of_memory_is_not_taken_for_a_stall(monkeypatch):
    monkeypatch.setattr(Linearisation, "solver", lambda *_: torch.empty(10**15))
    with pytest.raises(MemoryError, match="fewer points or neurons"):
        fit(np.ones(3), [2])


@pytest.mark.parametrize("scheme", ["huang", "flow_network", "pinn_parabolic", "pinn_point_sources"])
def test_one_validation_point_may_be_a_plain_list(scheme):
    problem, field, _ = EXACT[scheme](Case())
    single, row = (replace(problem, target=1e9, validation_points=x) for x in ([0.5, 0.5], [[0.5, 0.5]]))
    np.testing.assert_array_equal(*(getattr(SCHEMES[scheme].reference(each), field) for each in (single, row)))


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
    p = first_problem("pinn_point_sources")
    found = prony(p.boundary_points, p.boundary_normals, p.boundary_weights, p.boundary_values, p.boundary_fluxes, 2)
    np.testing.assert_allclose(found[np.argsort(found[:, 0])], [[1, 0.4, 0.2], [1.5, -0.3, -0.35]], atol=0.2)


@pytest.mark.parametrize(
    ("gains", "is_settled"),
    [([0.002] * 5 + [0.001] * 5, True), ([0.0005] * 5 + [0.002] * 5, False), ([0.003] * 10, False), ([0] * 9, False)],
    ids=["slowing down", "leaving a plateau", "still falling", "too short"],
)
def test_when_a_descent_has_settled(gains, is_settled):
    assert settled(list(1 - np.cumsum([0, *gains]))) == is_settled
