"""The tables that the references gave in the baseline, judged again at every value of `--levels`."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from ratecheck.catalogue import load_claims
from ratecheck.claims import RateClaim
from ratecheck.claims.claim import Table
from ratecheck.claims.lab import Lab

BASELINE = json.loads((Path(__file__).parents[2] / "reports" / "results.json").read_text())
STORED = {entry["id"]: entry for entry in BASELINE["claims"] if entry["kind"] == "rate"}
CLAIMS = [claim for claim in load_claims().values() if type(claim) is RateClaim and claim.id in STORED]


def verdict(claim, ladder):
    entry = STORED[claim.id]
    trials = [trial for _, _, trial in Lab(ladder=ladder).unmeasured(claim.study)]
    for row, trial in enumerate(trials):
        trial.values = {name: entry[key][row] for key, name in columns(claim).items()}
    return claim.judge_table(Table(trials)).verdict


def columns(claim):
    return {"x": claim.x, "error": claim.error} | ({"error_bar": claim.error_bar} if claim.error_bar else {})


@pytest.mark.parametrize("claim", CLAIMS, ids=lambda claim: claim.id)
def test_a_reference_fails_on_no_ladder(claim):
    assert verdict(claim, "full") == "pass"
    assert claim.demanding or verdict(claim, "short") == "pass"
    assert [count for count in range(1, len(claim.study.levels) + 1) if verdict(claim, count) == "fail"] == []
    for mutant in claim.mutants:
        if mutant.changes.keys() == {"order"}:
            assert verdict(replace(claim, **mutant.changes), "full") == "fail"


@pytest.mark.parametrize("levels", [3, 4])
def test_the_continuous_limit_fails_on_no_ladder(cli, levels):
    """Its verdict needs the answers themselves, which the baseline does not hold."""
    words = "--python", "refschemes.fem:tikhonov_continuous", "--only", "limit", "--levels", levels
    assert cli("check", "tikhonov_continuous", *words).exit_code in (0, 3)


def test_a_gross_fault_still_fails_on_three_levels():
    claim = load_claims()["fem.richter.cross_flow.coefficient_error"]
    trials = []
    for _, n, trial in Lab(ladder=3).unmeasured(claim.study):
        trial.values = {"h": 1 / n, "error": np.sqrt(1 / n)}
        trials.append(trial)
    assert claim.judge_table(Table(trials)).verdict == "fail"


@pytest.mark.parametrize(("levels", "status"), [([], 0), (["--levels", 3], 3), (["--levels", 4], 3)])
def test_a_pre_asymptotic_ladder_is_undecided(cli, levels, status):
    assert cli("check", "richter", "--python", "refschemes.fem:richter", *levels).exit_code == status
