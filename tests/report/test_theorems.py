"""The status of a result follows the claims that cover it."""

from collections import Counter
from pathlib import Path

import pytest

from ratecheck.catalogue import load_claims
from ratecheck.claims.claim import Finding
from ratecheck.report import cells
from ratecheck.report.causes import grouped_failures
from ratecheck.report.papers import Erratum, Statement, papers
from ratecheck.report.theorems import Theorem, status_counts, theorems
from ratecheck.results import Environment, Results, entry_from

README = " ".join((Path(__file__).parents[2] / "README.md").read_text().split())


def rate(id_="a", **keys):
    about = {"id": id_, "kind": "rate", "covers": [], "scheme": None, "statement": "", "instance": "", "seconds": 0}
    axes = {"x_name": "h", "error_name": "e", "variable": None, "dim": None, "x": [], "error": [], "interval": None}
    found = {"role": "as_printed", "verdict": "pass", "reason": "", "theory": 1, "order": 1, "margin": 0.25}
    return entry_from(about | axes | found | {"sharp": False} | keys)


@pytest.mark.parametrize(
    ("claims", "kind", "unchecked", "status"),
    [
        ([rate()], None, "", "holds"),
        ([rate()], None, "The constant.", "partly checked"),
        ([rate(role="reconstructed")], None, "", "holds as reconstructed"),
        ([rate(role="observed")], None, "", "observed only"),
        ([rate(), rate(verdict="skipped")], None, "", "undecided"),
        ([rate(verdict="inconclusive"), rate(verdict="error")], None, "", "a claim fails"),
        ([rate(), rate("refutes", role="counterexample")], "slip of print", "", "holds with a correction"),
        ([rate(), rate("refutes", role="counterexample")], "false as stated", "", "false as stated"),
        ([rate("refutes", role="counterexample", verdict="fail")], "false as stated", "", "a claim fails"),
    ],
)
def test_status(monkeypatch, claims, kind, unchecked, status):
    monkeypatch.setitem(papers().errata, "refutes", Erratum("", kind, "", "", ""))
    assert Theorem("", Statement(0, "", "", unchecked), claims).status == status


def test_each_kind_of_erratum_is_counted_apart(monkeypatch):
    monkeypatch.setitem(papers().errata, "slip", Erratum("", "slip of print", "", "", ""))
    totals = cells.totals(Results(claims=[rate(name, role="counterexample") for name in ("slip", "false")]))
    assert "1 of the passes show a slip of print; 1 of the passes refute" in totals


def test_the_readme_counts_the_errata_of_each_kind():
    counts = Counter(erratum.kind for erratum in papers().errata.values())
    assert f"{counts['false as stated']} statements are false as stated" in README
    assert f"{counts['unstated hypothesis']} need an unstated hypothesis" in README
    assert f"{counts['slip of print']} have a slip of print" in README


def test_the_readme_agrees_with_the_table_of_theorems():
    found = theorems(Results(claims=[claim.entry(Finding("pass", "")) for claim in load_claims().values()]))
    assert f"Of the {len(found)} results" in README
    for status, count in status_counts(found).items():
        plural = status.replace("holds", "hold") if status.startswith("holds") else f"are {status}"
        assert f" {count} {plural}" in README


def test_stored_results_refute_no_more_than_todays_errata():
    withdrawn = rate("stability.tikhonov.needs_lower_bound_on_gamma", role="counterexample")
    assert cells.verdict(withdrawn) == "pass: illustrates a convention"
    about_a_remark = rate("stability.non_vanishing_gradient.boundary_term_dropped", role="counterexample")
    assert Theorem("survey/Theorem 2.2", Statement(0, "", ""), [rate(), about_a_remark]).status == "holds"


def test_the_orders_are_those_of_the_proven_rate_with_least_to_spare():
    claims = [rate(theory=1 / 12, order=0.5), rate(theory=0.25, order=0.5), rate(role="observed", order=0.9)]
    assert Theorem("", Statement(0, "", ""), claims).orders == ("1/4", "0.5", "no")
    assert Theorem("", Statement(0, "", ""), [*claims, rate(order=1.01)]).orders == ("1", "1.01", "yes")


def test_the_report_plots_the_orders_against_beta(cli):
    assert cli("run", "stability.flat_state.1d.*.bound", "--out", "a", "--jobs", 1).exit_code == 0
    assert "attained" in Path("a", cells.BETA_FILE).read_text()
    assert cells.BETA_FILE in Path("a/report.md").read_text()
    for key, statement in papers().results.items():
        assert all(key in load_claims()[id_].covers for id_ in statement.by_beta.values())


def test_results_come_in_the_papers_order_and_not_at_all_for_a_check():
    keys = ["survey/Theorem 2.1", "survey/(3.1)", "survey/Theorem 5.10", "collocation/(1.6)"]
    claims = [rate(covers=[key]) for key in reversed(keys)]
    assert [theorem.key for theorem in theorems(Results(claims=claims))] == keys
    assert theorems(Results(claims=claims, environment=Environment(ladder="short"))) == []


def test_failures_are_grouped_by_their_cause_whatever_its_figures():
    causes = [
        None,
        "gamma_b is 3 times too large.",
        "gamma_d is 2.0 times too large.",
        "gamma_d is 1.9 times too large.",
    ]
    causes += ['It matches "gamma times 2".', 'It matches "gamma times 10".']
    groups = grouped_failures([rate(f"c{k}", verdict="fail", cause=cause) for k, cause in enumerate(causes)])
    assert [[entry.id for entry in group.entries] for group in groups] == [["c2", "c3"], ["c1"], ["c4"], ["c5"], ["c0"]]
