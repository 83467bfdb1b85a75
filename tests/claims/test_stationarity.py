"""The certificates of the trained schemes, on implementations that share no code with the references."""

import inspect
from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from torch import nn

from ratecheck.catalogue import load_claims
from ratecheck.claims.lab import Lab, calling
from ratecheck.claims.stationarity import SMOOTH, certify
from ratecheck.errors import UndecidedError
from ratecheck.instances.polynomials import Polynomials
from ratecheck.instances.tug_of_war import equal_weights
from ratecheck.papers.hybrid.hybrid_fem.stationarity import pose as pose_hybrid
from ratecheck.running.evaluate import evaluate
from refschemes import neural
from support import plain_networks
from support.exact_problems import EXACT, Case
from support.plain_networks import Plain

CERTIFICATES = [claim for claim in load_claims().values() if ".stationary" in claim.id]
DESIGNS = [Plain(), Plain((64,)), Plain((24, 24), nn.SiLU), Plain((16, 16, 16))]


def judged(name, solve, seed=0):
    return evaluate(load_claims()[name], Lab(calling(solve), seed))


def plainly(name, design=DESIGNS[0], old="", new=""):
    """The plain implementation of the claim's scheme, with one text of its function replaced."""
    scheme, names = load_claims()[name].scheme_name, dict(vars(plain_networks))
    source = inspect.getsource(names[scheme])
    assert not old or source.count(old) == 1
    exec(source.replace(old, new), names)
    return partial(design, names[scheme])


def test_every_trained_scheme_has_a_certificate_and_every_box_is_active_in_one():
    assert {claim.scheme_name for claim in CERTIFICATES} == set(EXACT)
    boxed = {claim.scheme_name for claim in CERTIFICATES if claim.id.endswith("box")}
    assert boxed == {scheme for scheme in EXACT if hasattr(EXACT[scheme](Case())[0], "lower")}


@pytest.mark.parametrize(("seed", "name"), list(enumerate(claim.id for claim in CERTIFICATES)))
def test_adam_then_lbfgs_in_single_precision_passes(seed, name):
    entry = judged(name, plainly(name, replace(DESIGNS[seed % len(DESIGNS)], returns_loss=True)), seed)
    assert (entry.verdict, list(entry.unchecked)) == ("pass", []), entry.reason


@pytest.mark.parametrize(
    ("name", "weight", "factor"),
    [
        ("hybrid.dnn_fem", "gamma", 2),
        ("hybrid.dnn_fem", "gamma", 0.5),
        ("pinn.diffusion", "gamma_a", 2),
        ("pinn.mixed", "gamma_sigma", 2),
        ("pinn.continuation", "gamma", 10),
        ("pinn.point_sources", "gamma_b", 2),
    ],
)
def test_a_wrong_weight_is_named_with_its_factor(name, weight, factor):
    name += ".stationary"
    entry = judged(name, plainly(name, old=f"p.{weight} ", new=f"{factor} * p.{weight} "))
    assert entry.verdict == "fail"
    assert entry.implied == {weight: pytest.approx(factor, rel=0.15)}
    assert "Term by term" in entry.diagnosis[1]


@pytest.mark.parametrize(
    ("name", "old", "new", "words"),
    [
        ("hybrid.dnn_fem.stationary", "p.gamma / 2", "0", "gamma at or near 0"),
        ("hybrid.dnn_fem.stationary_in_a_box", ".clamp(p.lower, p.upper)", "", "without the cut-off"),
        ("hybrid.huang.stationary", "R @ dual * R", "R * R", "Euclidean norm"),
        ("hybrid.multistep.stationary", "[*start, rows]", "[rows]", "without the start-up"),
        ("pinn.diffusion.stationary", " + norm2(p.boundary_weights, along)", "", "derivative along the boundary"),
        ("pinn.continuation.stationary", " + p.source", "", "without the source"),
    ],
)
def test_a_fault_in_the_loss_is_named(name, old, new, words):
    entry = judged(name, plainly(name, old=old, new=new))
    assert (entry.verdict, words in entry.cause) == ("fail", True)


def test_ignored_quadrature_weights_are_named():
    name = "pinn.point_sources.stationary"
    entry = judged(name, lambda problem: plainly(name)(replace(problem, **equal_weights(problem))))
    assert entry.cause == "It minimises the loss with equal quadrature weights."


def test_two_wrong_weights_are_both_named():
    def solve(p):
        return neural.pinn_control(replace(p, gamma_i=3 * p.gamma_i, gamma_p=p.gamma_p / 2))

    assert judged("pinn.control.stationary", solve).implied == pytest.approx({"gamma_i": 3, "gamma_p": 0.5}, rel=0.15)


@pytest.mark.parametrize("name", ["hybrid.dnn_fem.stationary", "pinn.diffusion.stationary"])
@pytest.mark.parametrize("returns_loss", [True, False])
def test_an_early_stop_is_not_blamed_on_a_weight(name, returns_loss):
    entry = judged(name, plainly(name, Plain(adam=50, lbfgs=0, returns_loss=returns_loss)))
    assert (entry.verdict, dict(entry.implied)) == ("fail", {})
    assert "stopped early" in entry.diagnosis[0]
    assert bool(entry.cause) == returns_loss  # without `loss`, it is only one of two possibilities


def test_an_early_stop_that_resembles_a_wrong_weight_is_offered_as_one_too():
    """The coefficient starts flat, so for a while it looks as if its penalty were too heavy."""
    name = "pinn.mixed.stationary"
    assert "stopped early" in judged(name, plainly(name, Plain((64,), adam=450, lbfgs=0)), seed=4).diagnosis[0]


def test_the_start_is_recognised():
    def start(problem):
        return {"coefficient": np.full(len(problem.validation_points), problem.start)}

    assert "still close to the start" in judged("hybrid.berg_nystrom.stationary", start).cause


@pytest.mark.parametrize("name", ["hybrid.dnn_fem.stationary", "hybrid.berg_nystrom.stationary"])
def test_the_answer_for_another_seed_fails(name):
    """So does any code that knows a truth and does not read the data."""
    scheme, known = getattr(neural, load_claims()[name].scheme_name), {}

    def remembering(problem):
        data = known.setdefault("data", {"data": problem.data, "source": problem.source})
        return replace(scheme(replace(problem, **data)), loss=None)

    assert [judged(name, remembering, seed).verdict for seed in range(3)] == ["pass", "fail", "fail"]


def test_a_lumped_load_fails():
    name = "hybrid.dnn_fem.stationary"
    assert judged(name, plainly(name, old="M @ p.source", new="M.sum(1) * p.source")).verdict == "fail"


def test_only_the_returned_loss_reveals_a_coarser_rule():
    name, coarser = "hybrid.dnn_fem.stationary", {"old": "2**p.subdivisions + 1", "new": "2"}
    silent, telling = (judged(name, plainly(name, Plain(returns_loss=told), **coarser)) for told in (False, True))
    assert (silent.verdict, "coarser quadrature rule" in silent.unchecked[0]) == ("pass", True)
    assert (telling.verdict, "documented loss there is" in telling.reason) == ("fail", True)


def test_a_rough_answer_fails_although_smooth_changes_hardly_help_it():
    def rough(problem):
        found, x = neural.hybrid_fem(problem), problem.validation_points
        return {
            "coefficient": found.coefficient + 0.4 * np.sin(200 * x[:, 0]),
            "coefficient_gradient": found.coefficient_gradient + 80 * np.cos(200 * x),
        }

    assert judged("hybrid.dnn_fem.stationary", rough).verdict == "fail"


def test_an_answer_that_overfits_the_points_is_not_certified():
    """It is flat at every node, so that no weight of the penalty could matter."""

    def staircase(problem):
        free = neural.hybrid_fem(replace(problem, gamma=1e-4 * problem.gamma))
        return {"coefficient": free.coefficient, "coefficient_gradient": 0 * problem.validation_points}

    trial = Lab(calling(staircase)).trial("hybrid_fem", "staircase")
    unchecked_steps = replace(pose_hybrid(trial), cross_check=lambda solution: None)
    with pytest.raises(UndecidedError, match="overfit"):
        certify(trial, unchecked_steps, replace(SMOOTH, limit=1))


def test_the_polynomials_carry_their_derivatives():
    points = np.random.default_rng(0).random((40, 2)) * [3, 0.5] + [1, -2]
    (x, y), polynomials = points.T, Polynomials(points, 4)
    amounts = np.linalg.lstsq(polynomials.derivative(), x**3 * y)[0]
    np.testing.assert_allclose(polynomials.derivative(0, 0, 1) @ amounts, 6 * x)
    np.testing.assert_allclose(polynomials.with_laplacian("u")["u_laplacian"] @ amounts, 6 * x * y)
