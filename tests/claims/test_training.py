"""How trained networks are judged."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from ratecheck.catalogue import claims_of, load_claims
from ratecheck.claims import RateClaim, Study
from ratecheck.claims.lab import Lab, calling
from ratecheck.claims.training import validated
from ratecheck.instances.diffusion_data import SQUARE, Bumped, Rippled
from ratecheck.instances.domains import GAUSS, KINDS, Sampler, twisted_disc, warped_rectangle
from ratecheck.running.evaluate import evaluate
from refschemes.neural import pinn_continuation, pinn_control

TRAINED = [claim for claim in load_claims().values() if getattr(getattr(claim, "study", None), "trained", False)]


@pytest.mark.parametrize(
    ("order", "stalled_from", "verdict", "words"),
    [
        (2, 9, "pass", "meets"),
        (2, 0, "fail", "above its bound"),
        (2, 1, "fail", "tests the loss itself"),
        (2, 2, "inconclusive", "on the finer levels only"),
        (2, 5, "inconclusive", "largest term is the misfit"),
        (1, 5, "fail", "falls short"),
    ],
)
def test_a_missed_loss_bound(order, stalled_from, verdict, words):
    def measure(trial, k):
        return {
            "h": 2.0**-k,
            "error": 2.0 ** (-order * k),
            **validated({"misfit": 1 + 9 * (k >= stalled_from), "rest": 0.1}, 2),
        }

    entry = evaluate(RateClaim(id="a", statement="", study=Study("a", measure, range(6), trained=True), order=2), Lab())
    assert (entry.verdict, words in entry.reason) == (verdict, True)


def test_an_untrained_network_is_a_mutant_of_every_trained_claim():
    assert TRAINED
    assert [c.id for c in TRAINED if "an untrained network" not in [mutant.name for mutant in c.mutants]] == []


def test_every_trained_claim_rejects_a_fault_in_the_code():
    confirming = [claim for claim in TRAINED if claim.role != "counterexample"]
    assert [claim.id for claim in confirming if not any(mutant.fault for mutant in claim.mutants)] == []


@pytest.mark.parametrize(
    ("spoil", "verdict"),
    [
        (lambda found: {name: np.float32(values) for name, values in vars(found).items()}, "pass"),
        (lambda found: replace(found, state_gradient=found.state_gradient[:, ::-1]), "fail"),
        (lambda found: replace(found, state_laplacian=-found.state_laplacian), "fail"),
    ],
)
def test_derivatives_are_cross_checked(spoil, verdict):
    lab = Lab(calling(lambda problem: spoil(pinn_continuation(problem))), ladder=1)
    entry = evaluate(load_claims()["pinn.continuation.no_global_rate"], lab)
    assert (entry.verdict, "is no derivative" in entry.reason) == (verdict, verdict == "fail")


def test_a_short_check_leaves_out_what_adam_cannot_reach():
    left_out = {c.id for c in claims_of("pinn_diffusion", 4)} - {c.id for c in claims_of("pinn_diffusion")}
    assert left_out == {
        "pinn.diffusion.1d.sharp_coefficient_error",
        "pinn.diffusion.3d.weighted_error",
        "pinn.diffusion.loss_needs_gamma_a",
        "pinn.diffusion.width.beats_truth",
        "pinn.diffusion.width.loss_order",
    }


@pytest.mark.parametrize(
    ("factor", "verdict", "is_unchecked"), [(1, "pass", False), (0.99, "fail", False), (None, "pass", True)]
)
def test_a_returned_loss_is_recomputed_on_the_given_points(factor, verdict, is_unchecked):
    def solve(problem):
        solution = pinn_control(problem)
        return replace(solution, loss=factor and factor * solution.loss)

    entry = evaluate(load_claims()["pinn.control.samples.reaches_the_target"], Lab(calling(solve), ladder=1))
    assert (entry.verdict, bool(entry.unchecked)) == (verdict, is_unchecked)


@pytest.mark.parametrize("kind", KINDS)
def test_rules_integrate(kind):
    sampler, tolerance = Sampler(kind, np.random.default_rng(0)), {"gauss": 1e-12, "sobol": 0.01, "random": 0.08}[kind]
    for rule, integral in [
        (sampler.ball([20, 40]), np.pi / 4),
        (sampler.ball([10, 10, 20]), 4 * np.pi / 15),
        (sampler.sphere([20, 40]), 4 * np.pi / 3),
        (sampler.faces([(0, 1), (0, 2)], [200, 200]), 2 + 2 / 3),
    ]:
        assert rule.square(rule.x[0]) == pytest.approx(integral, rel=tolerance)


def test_rules_without_straight_rows_integrate():
    rectangle, disc = warped_rectangle([(0, 3), (1, 2)], [16, 16]), twisted_disc(24, 9, 2)
    assert rectangle.square(rectangle.x.prod(axis=0)) == pytest.approx(21, rel=1e-6)
    assert disc.square(disc.x[0]) == pytest.approx(4 * np.pi)
    assert len(np.unique(rectangle.x[0].round(9))) == 256


def test_a_gradient_of_0_counts_as_bounded():
    claim = load_claims()["hybrid.dnn_fem.1d.gradient_bound"]

    def flat(problem):
        return {"coefficient": 0 * problem.validation_points + 2, "coefficient_gradient": 0 * problem.validation_points}

    # A constant misses the bound on the loss, which is another matter.
    assert evaluate(replace(claim, study=replace(claim.study, trained=False)), Lab(calling(flat))).verdict == "pass"


def test_noise_has_the_stated_norm():
    square, rod = Rippled(0.01, 1), Bumped(0.05, 1)
    rule = GAUSS.box(square.sides, [30, 30])
    z, dz = square.data(rule.x)
    assert np.hypot(rule.norm(z - SQUARE.u(rule.x)), rule.norm(dz - SQUARE.u.gradient(rule.x).T)) == pytest.approx(0.01)
    rule = rod.rules(GAUSS, fine=True)[0]
    z, dz = rod.data(rule.x)
    gap = rule.norm(z - rod._state(rule.x[0], rod.a)), rule.norm(dz[:, 0] + rule.x[0] / rod.a(rule.x))
    assert np.hypot(*gap) == pytest.approx(rod.delta, rel=1e-6)


def test_without_torch_claims_are_skipped_and_problems_still_posed(tmp_path, monkeypatch, claims_in):
    (tmp_path / "torch.py").write_text("raise ModuleNotFoundError")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))

    def ratecheck(*words):
        return subprocess.run([sys.executable, "-m", "ratecheck", *words], cwd=tmp_path, capture_output=True, text=True)

    assert ratecheck("run", "hybrid.huang", "hybrid.cut_off", "--mutants", "--jobs", "1", "--out", ".").returncode == 3
    assert {(c["verdict"], "ratecheck[neural]" in c["reason"]) for c in claims_in(tmp_path).values()} == {
        ("skipped", True)
    }
    assert ratecheck("export", "pinn_control", "problems").returncode == 0
    refused = ratecheck("solve", "pinn_control", str(next(tmp_path.glob("problems/*"))), "out.json")
    assert (refused.returncode, "ratecheck[neural]" in refused.stderr) == (2, True)
