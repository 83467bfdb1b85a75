"""A coefficient that is no minimiser is told why, and is told nothing that its answer does not show."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import minimize

from ratecheck.catalogue import load_claims
from ratecheck.claims.lab import Lab, calling
from ratecheck.instances.elements import lumped
from ratecheck.papers.fem import mutants
from ratecheck.running.evaluate import evaluate
from ratecheck.schemes import find_scheme
from refschemes.fem import tikhonov
from support.objectives import tikhonov_objective


def judged(solver, claim="fem.tikhonov.2d.minimiser.irregular_mesh"):
    entry = evaluate(load_claims()[claim], Lab(calling(solver), ladder=1))
    assert entry.verdict != "pass"
    return entry


def by_lbfgs(steps, **changes):
    def solve(problem):
        objective = tikhonov_objective(problem)
        objective = replace(objective, **{name: change(objective) for name, change in changes.items()})

        def scaled(a):
            point = objective.at(a)
            return point.value / problem.gamma, point.gradient() / problem.gamma

        start = np.full(len(problem.points), problem.start)
        return {"coefficient": minimize(scaled, start, jac=True, method="L-BFGS-B", options={"maxiter": steps}).x}

    return solve


@pytest.mark.parametrize("factor", [0.1, 2])
@pytest.mark.parametrize(
    "claim",
    [
        "fem.tikhonov.2d.minimiser.irregular_mesh",
        "fem.tikhonov.2d.minimiser.active_box",
        "fem.wang_zou.2d.minimiser.irregular_mesh",
        "fem.kohn_lowe.minimiser.irregular_mesh",
    ],
)
def test_a_wrong_weight_is_named(claim, factor):
    reference = find_scheme(claim.split(".")[1]).reference
    entry = judged(lambda problem: reference(replace(problem, gamma=factor * problem.gamma)), claim)
    assert entry.implied == pytest.approx({"gamma": factor}, rel=0.01)


def test_an_early_stop_is_no_wrong_weight():
    entry = judged(by_lbfgs(6))
    assert "stopped early" in entry.cause
    assert not entry.implied


def test_the_start_is_named():
    assert "equals the start" in judged(lambda problem: {"coefficient": problem.start + 0 * problem.data}).cause


def test_a_lumped_mass_points_to_the_continuous_check():
    entry = judged(by_lbfgs(500, norm=lambda objective: lumped(objective.states.mass)))
    assert "lumped mass matrix in the misfit" in entry.cause
    assert any("check tikhonov_continuous" in sentence for sentence in entry.diagnosis)


def test_a_cellwise_coefficient_points_to_the_continuous_check():
    entry = judged(lambda problem: {"coefficient": np.ones(len(problem.cells))})
    assert "check tikhonov_continuous" in entry.diagnosis[0]


def test_a_fault_without_a_known_cause_gets_only_evidence():
    entry = judged(mutants.EQUAL_CELLS.seeded_in(tikhonov))
    assert entry.cause is None
    assert any("the misfit is" in sentence and "the penalty is" in sentence for sentence in entry.diagnosis)
    assert any("differ most at node" in sentence for sentence in entry.diagnosis)
