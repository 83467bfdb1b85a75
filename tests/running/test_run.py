import json
import xml.etree.ElementTree as ET
from pathlib import Path

import msgspec
import pytest

from ratecheck.environment import claims_digest, shipped_baseline
from ratecheck.results import read_results
from ratecheck.running.baseline import load_baseline

OWN_CLAIMS = """
import os
from hypothesis import strategies
from threadpoolctl import threadpool_info
from ratecheck.claims import *

def study(name, measure):
    return Study(name, lambda trial, n: {"h": 1 / n, "error": measure(n)}, [4, 8, 16, 32])

def rate(name, measure, **more):
    return RateClaim(id=name, statement="<b>x</b> | [a](b) $1$", study=study(name, measure), order=2, **more)

CLAIMS = [
    rate("dies", lambda n: os._exit(3)),
    rate("raises", lambda n: 1 / 0),
    rate("good", lambda n: n**-2.0, mutants=[restated("order 3", order=3)]),
    rate("slow", lambda n: 1 / n),
    rate("nan", lambda n: float("nan")),
    rate("exact", lambda n: 0.0),
    rate("weak", lambda n: n**-2.0, mutants=[restated("order 1", order=1)]),
    rate("no_catch", lambda n: n**-2.0, mutants=[restated("crash", study=study("crash", lambda n: 1 / 0))]),
    PropertyClaim(id="shrinks", statement="", quantity="k", measure=lambda trial, k: k, limit=41,
                  given={"k": strategies.integers(0, 10**6)}),
    BoundClaim(id="one_thread", statement="", quantity="error", limit=1,
               study=study("threads", lambda n: max(pool["num_threads"] for pool in threadpool_info()))),
]
"""


@pytest.fixture
def own(cli):
    Path("mine.py").write_text(OWN_CLAIMS)
    return lambda *words: cli("run", "--claims", "mine.py", *words)


def test_each_claim_gets_its_own_verdict(own, claims_in, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    result = own("--jobs", 1)
    claims = claims_in()
    assert result.exit_code == 1
    assert {id_: claim["verdict"] for id_, claim in claims.items()} == {
        **dict.fromkeys(["dies", "raises"], "error"),
        **dict.fromkeys(["slow", "nan", "shrinks"], "fail"),
        **dict.fromkeys(["good", "weak", "no_catch", "one_thread"], "pass"),
        "exact": "inconclusive",
    }
    assert "ZeroDivisionError" in claims["raises"]["reason"]
    assert claims["shrinks"]["counterexample"] == "k=42"
    assert "[10/10]" in result.stderr
    assert r"&lt;b&gt;x&lt;/b&gt; \| \[a\](b) \$1\$" in Path("reports/latest/report.md").read_text()
    assert {path.name for path in Path().iterdir()} == {"mine.py", "reports"}


@pytest.mark.parametrize(("name", "status"), [("good", 0), ("weak", 1), ("no_catch", 1), ("exact", 3)])
def test_exit_status_with_mutants(own, name, status):
    assert own(name, "--mutants").exit_code == status


def test_a_claim_may_send_its_functions_to_a_pool(cli):
    Path("my claims.py").write_text(
        "from concurrent.futures import ProcessPoolExecutor\n"
        "from ratecheck.claims import BoundClaim, Study\n"
        "def error(n): return 1 / n\n"
        "def measure(trial, n):\n"
        "    with ProcessPoolExecutor(1) as pool:\n"
        "        return {'error': pool.submit(error, n).result()}\n"
        "study = Study('pooled', measure, [2])\n"
        "CLAIMS = [BoundClaim(id='pooled', statement='', study=study, quantity='error', limit=1)]\n"
    )
    assert cli("run", "--claims", "my claims.py").exit_code == 0


def test_results_and_report(cli, claims_in):
    assert cli("run", "convergence.bdf2", "order_conditions", "--mutants", "--out", "a b").exit_code == 0
    rate, lemma = claims_in("a b").values()
    assert {"id", "kind", "covers", "scheme", "role", "verdict", "reason", "seconds", "mutants"} <= lemma.keys()
    assert {"theory", "sharp", "margin", "order", "interval", "x", "error"} <= rate.keys()
    assert (rate["scheme"], lemma["scheme"]) == ("multistep", None)
    assert f"](plots/{rate['id']}.svg)" in Path("a b/report.md").read_text()
    assert "claimed: order 2" in "".join(ET.parse(f"a b/plots/{rate['id']}.svg").getroot().itertext())


def test_numbers_depend_on_the_seed_alone(cli, claims_in):
    def numbers(*words):
        assert cli("run", "1d.white_noise.state_error", "solves_the_system", *words).exit_code == 0
        claims = claims_in()
        return claims["fem.tikhonov.1d.white_noise.state_error"]["error"], claims["multistep.solves_the_system"][
            "reason"
        ]

    first = numbers("--seed", 1, "--jobs", 1)
    assert first == numbers("--seed", 1, "--jobs", 2, "convergence.ab1")
    assert first[0] != numbers("--seed", 2)[0]


@pytest.mark.parametrize(
    ("id_", "seed", "factor", "status"),
    [
        ("multistep.convergence.ab2", 0, 1.01, 0),
        ("multistep.convergence.ab2", 0, 1.05, 1),
        ("multistep.convergence.ab2", 1, 1.05, 1),
        ("fem.tikhonov.1d.white_noise.state_error", 0, 1.5, 1),
        ("fem.tikhonov.1d.white_noise.state_error", 1, 2, 1),
        ("fem.tikhonov_continuous.1d.white_noise.weighted_error", 0, 1.5, 1),
        ("fem.tikhonov_continuous.1d.white_noise.weighted_error", 1703, 1, 0),  # its draws give a factor of 0.69
    ],
)
def test_drift_from_the_baseline_fails(cli, claims_in, id_, seed, factor, status):
    stored = msgspec.to_builtins(load_baseline()[id_])
    stored["error"] = [factor * error for error in stored["error"]]
    Path("old.json").write_text(json.dumps({"format": 1, "claims": [stored]}))
    assert cli("run", id_, "--seed", seed, "--baseline", "old.json").exit_code == status
    assert ("Drift" in claims_in()[id_]["reason"]) == bool(status)


@pytest.mark.parametrize(("name", "status"), [("good", 0), ("slow", 1), ("weak", 1)])
def test_only_a_clean_run_updates_the_baseline(cli, claims_in, name, status):
    Path("mine.py").write_text(f"{OWN_CLAIMS}CLAIMS = [claim for claim in CLAIMS if claim.id == {name!r}]")
    assert cli("update-baseline", "--claims", "mine.py").exit_code == status
    assert Path("reports/results.json").exists() == (status == 0)
    assert list(claims_in("reports/latest" if status else "reports")) == [name]


@pytest.mark.parametrize("order", ["np.int64(2)", "np.float32(2)", "Fraction(2)", "sympy.Integer(2)"])
def test_numbers_of_any_type_are_stored(cli, claims_in, order):
    claim = f"RateClaim(id='a', statement='', study=study('a', lambda n: n**-2.0), order={order}, sharp=np.True_)"
    Path("mine.py").write_text(f"{OWN_CLAIMS}import numpy as np, sympy\nfrom fractions import *\nCLAIMS = [{claim}]")
    assert cli("run", "--claims", "mine.py").exit_code == 0
    assert (claims_in()["a"]["theory"], claims_in()["a"]["sharp"]) == (2, True)


def test_a_claim_that_cannot_be_stored_is_refused_before_anything_runs(cli):
    claim = "BoundClaim(id='a', statement='', study=study('a', abs), quantity='error', limit=float('inf'))"
    Path("mine.py").write_text(f"{OWN_CLAIMS}CLAIMS.append({claim})")
    result = cli("run", "--claims", "mine.py")
    assert (result.exit_code, Path("reports").exists()) == (2, False)
    assert "claim a is not valid: `limit` must be finite" in result.stderr


def test_list_reads_the_baseline_only_while_it_is_current(cli, monkeypatch):
    quick = cli("list").stdout
    assert read_results(shipped_baseline()).environment.claims_digest == claims_digest()
    monkeypatch.setattr("ratecheck.environment.claims_digest", lambda: "changed")
    assert cli("list").stdout == quick


def test_a_pattern_with_wildcards_matches_parts_of_names_too(cli):
    part, whole = (json.loads(cli("list", "--json", pattern).stdout) for pattern in ("1d.*_error", "*1d.*_error*"))
    assert part == whole != []


def test_list(cli):
    listed = json.loads(cli("list", "--json", "convergence.am1").stdout)
    assert listed == [{"id": "multistep.convergence.am1", "kind": "rate", "covers": ["survey/Theorem 4.3"]}]
    assert "counterexample" in cli("list").stdout


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["run", "multistpe"], "Did you mean 'multistep'"),
        (["list", "Theorm 3.4"], "Did you mean 'Theorem 3.4'"),
        (["rnu"], "Did you mean 'run'"),
        (["run", "--jobs", "0"], "--jobs"),
        (["run", "--out", "file/below"], "Cannot write"),
        (["run", "--claims", "file"], "must define CLAIMS"),
        (["compare", ".", "."], "results.json"),
    ],
)
def test_bad_usage(cli, words, message):
    Path("file").write_text("")
    result = cli(*words)
    assert result.exit_code == 2
    assert message in result.stderr
