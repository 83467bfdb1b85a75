from dataclasses import replace

import numpy as np
import pytest

from ratecheck.claims.catalogue import claims_of, load_claims
from ratecheck.claims.fem import mutants
from ratecheck.claims.fem.tikhonov_rates import positivity
from ratecheck.claims.lab import Lab
from ratecheck.errors import InputError
from ratecheck.patterns import select
from ratecheck.running.baseline import load_baseline
from ratecheck.running.evaluate import MutantLabs, evaluate
from ratecheck.schemes import SCHEMES
from refschemes.fem import gauss_newton

CLAIMS = list(load_claims().values())
COVERED = ["(3.1)", "(3.2)", "Lemma 3.1", "Lemma 3.2", "Theorem 3.4", "Theorem 4.3", "Remark 4.2"]
COVERED += ["Theorem 2.1", "Theorem 2.2", "Lemma 2.1", "Theorem 2.3", "Theorem 2.4", "Remark 2.4", "(3.8)"]
COVERED += ["Theorem 3.1", "Remark 3.2", "Theorem 3.2", "(3.20)", "(3.21)"]
SECOND_PAPER = ["exactness", "index sets", "Lebesgue constant", "rate in m", "rate in 2D", "weighted uniform rate"]
SECOND_PAPER += ["parallelisation", "concatenation", "product network", "cut-offs", "(i)-(iv)", "(1.6)"]
LABS = MutantLabs(seed=1, ladder="short")


@pytest.mark.parametrize("claim", CLAIMS, ids=lambda claim: claim.id)
def test_every_claim_has_mutants_and_a_baseline(claim):
    names, stored = [mutant.name for mutant in claim.mutants], load_baseline()[claim.id]
    assert len(set(names)) == len(names) > 0
    assert stored["verdict"] == "pass"
    assert stored["statement"] == claim.statement
    assert [(m["name"], m["verdict"]) for m in stored["mutants"]] == [(name, "fail") for name in names]


def test_every_result_has_a_claim_that_confirms_it():
    confirmed = {key for claim in CLAIMS if claim.role in ("as_printed", "corrected") for key in claim.covers}
    assert confirmed == {f"survey/{name}" for name in COVERED} | {f"collocation/{name}" for name in SECOND_PAPER}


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
    assert any(LABS.evaluate(claim, mutant)["verdict"] == "fail" for claim in claims)


def test_a_reference_that_stops_early_is_not_certified(monkeypatch):
    monkeypatch.setattr(gauss_newton, "TOLERANCE", 0.5)
    claim = load_claims()["fem.tikhonov.2d.minimiser.uniform_mesh"]
    own = evaluate(claim, Lab(ladder=1))
    assert own["verdict"] == "fail"
    assert "not certified" in own["reason"]
    assert MutantLabs(0, 1).evaluate(claim, mutants.LINEAR_GAMMA)["verdict"] == "inconclusive"


def test_an_unmet_premise_never_passes():
    on_the_square = load_claims()["fem.tikhonov.2d.white_noise.coefficient_error"]
    entry = evaluate(replace(on_the_square, premises=[positivity(0)]), Lab(ladder=4))
    assert entry["verdict"] == "inconclusive"
    assert "PC(0)" in entry["reason"]


@pytest.mark.parametrize("dim", [1, 2])
def test_the_noise_spans_three_decades(dim):
    x = load_baseline()[f"fem.tikhonov.{dim}d.white_noise.coefficient_error"]["x"]
    assert np.log10(max(x) / min(x)) >= 3


@pytest.mark.parametrize(
    ("patterns", "count"),
    [(["multistep.convergence.ab1"], 1), (["*.BDF?"], 6), (["divergence", "ab7"], 4), (["lemma 3.1"], 3)],
)
def test_patterns(patterns, count):
    assert len(select(CLAIMS, patterns)) == count


def test_one_empty_pattern_among_others_is_bad_usage():
    with pytest.raises(InputError, match=r"'tihkonov'.*Did you mean 'tikhonov'"):
        select(CLAIMS, ["multistep", "tihkonov"])
