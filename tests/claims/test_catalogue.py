from dataclasses import replace

import numpy as np
import pytest

from ratecheck.catalogue import claims_of, load_claims, require_reasons_for_caps
from ratecheck.claims.lab import Lab
from ratecheck.errors import InputError
from ratecheck.papers.fem import mutants
from ratecheck.papers.fem.tikhonov.rates import positivity
from ratecheck.patterns import select
from ratecheck.report.papers import papers
from ratecheck.report.theorems import NOT_CONFIRMING
from ratecheck.running.baseline import load_baseline
from ratecheck.running.evaluate import MutantLabs, evaluate
from ratecheck.schemes import SCHEMES
from refschemes.solvers.gauss_newton import iteration

CLAIMS = list(load_claims().values())
WITHOUT_A_THEOREM = {f"survey/{name}" for name in ("Berg-Nystrom", "Badia-Martin", "Mitusch", "Huang")}
LABS = MutantLabs(seed=1, ladder="short")


@pytest.mark.parametrize("claim", CLAIMS, ids=lambda claim: claim.id)
def test_every_claim_has_mutants_and_a_baseline(claim):
    names, stored = [mutant.name for mutant in claim.mutants], load_baseline()[claim.id]
    assert len(set(names)) == len(names) > 0
    assert stored.verdict == "pass"
    assert stored.statement == claim.statement
    assert [(m.name, m.verdict) for m in stored.mutants] == [(name, "fail") for name in names]


def test_every_result_has_a_claim_that_confirms_it():
    confirmed = {key for claim in CLAIMS if claim.role not in NOT_CONFIRMING for key in claim.covers}
    assert confirmed == set(papers().results) - WITHOUT_A_THEOREM


@pytest.mark.parametrize(
    ("scheme", "mutant"),
    [
        pytest.param(scheme, mutant, id=f"{scheme}-{mutant.name}")
        for scheme in SCHEMES
        for mutant in dict.fromkeys(m for claim in claims_of(scheme) for m in claim.mutants if m.fault)
    ],
)
def test_the_short_ladder_catches_every_fault(scheme, mutant):
    claims = [claim for claim in claims_of(scheme) if mutant in claim.mutants]
    assert any(LABS.evaluate(claim, mutant).verdict == "fail" for claim in claims)


def test_a_reference_that_stops_early_is_not_certified(monkeypatch):
    monkeypatch.setattr(iteration, "TOLERANCE", 0.5)
    claim = load_claims()["fem.tikhonov.2d.minimiser.uniform_mesh"]
    own = evaluate(claim, Lab(ladder=1))
    assert own.verdict == "fail"
    assert "not certified" in own.reason
    assert MutantLabs(0, 1).evaluate(claim, mutants.LINEAR_GAMMA).verdict == "inconclusive"


def test_a_gradient_of_zero_is_bounded():
    def constant(problem, _):
        return {"coefficient": np.full(len(problem.points), problem.start)}

    claim = load_claims()["fem.tikhonov.1d.white_noise.gradient_bound"]
    assert evaluate(claim, Lab(constant, ladder=4)).verdict == "pass"


def test_an_unmet_premise_never_passes():
    on_the_square = load_claims()["fem.tikhonov.2d.white_noise.coefficient_error"]
    entry = evaluate(replace(on_the_square, premises=[positivity(0)]), Lab(ladder=4))
    assert entry.verdict == "inconclusive"
    assert "PC(0)" in entry.reason


@pytest.mark.parametrize("dim", [1, 2])
def test_the_noise_spans_three_decades(dim):
    x = load_baseline()[f"fem.tikhonov.{dim}d.white_noise.coefficient_error"].x
    assert np.log10(max(x) / min(x)) >= 3


@pytest.mark.parametrize(
    ("patterns", "count"),
    [
        (["multistep.convergence.ab1"], 1),
        (["*.BDF?"], 6),
        (["multistep.divergence", "ab7"], 4),
        (["lemma 3.1"], 3),
        (["convergence.bdf[12]"], 2),
    ],
)
def test_patterns(patterns, count):
    assert len(select(CLAIMS, patterns)) == count


def test_one_empty_pattern_among_others_is_bad_usage():
    with pytest.raises(InputError, match=r"'tihkonov'.*Did you mean 'tikhonov'"):
        select(CLAIMS, ["multistep", "tihkonov"])


def test_a_cap_needs_a_reason():
    claim = load_claims()["pinn.continuation.no_global_rate"]
    with pytest.raises(ValueError, match=r"pinn\.continuation has a `finest` level, but no `why_finest`"):
        require_reasons_for_caps([replace(claim, study=replace(claim.study, why_finest=""))])


@pytest.mark.parametrize("beta", [2, 4, 6])
def test_the_sharp_claims_tell_neighbouring_betas_apart(beta):
    claim = load_claims()[f"fem.tikhonov.1d.flat_state.beta{beta}.sharp_coefficient_error"]
    noise = load_baseline()[claim.id].x
    for other in (beta - 2, beta, beta + 2):
        errors = [delta ** (2 / (other + 4)) for delta in noise]
        assert claim.fit(noise, errors).verdict == ("pass" if other == beta else "fail")
