import csv
import json
import os
import shutil
import xml.etree.ElementTree as ET
from pathlib import Path

import pytest

from ratecheck.catalogue import load_claims
from ratecheck.environment import shipped_baseline
from ratecheck.files import read_json
from ratecheck.report.papers import papers
from ratecheck.schemes import SCHEMES

HOSTILE = (
    '=1+1;@SUM(A1) <script>document.title="x"</script> ]]> \\input{x} $a_b$ | [a](b) \x1b[2J\x00 \' " &amp; 100% #'
)
BASELINE = read_json(shipped_baseline() / "results.json" if shipped_baseline().is_dir() else shipped_baseline())


def hostile_results():
    claims = [
        next(c for c in BASELINE["claims"] if c["kind"] == kind and "picture" not in c) for kind in ("rate", "property")
    ]
    text = dict.fromkeys(["statement", "instance", "x_name", "error_name", "quantity", "reproduce"], HOSTILE)
    text |= {"reason": f"{HOSTILE}\n```\n{HOSTILE}", "verdict": "error", "covers": [HOSTILE], "premises": [HOSTILE]}
    text["ladder_end"] = HOSTILE
    text |= {"cause": HOSTILE, "diagnosis": [HOSTILE], "implied": {HOSTILE: 2}, "unchecked": [HOSTILE]}
    text |= {"x": [0.5, 0.25], "error": [0.5, 0.1], "problem": HOSTILE, "solution": HOSTILE}
    text["measurements"] = {"study": HOSTILE, "level": [HOSTILE, "2"], "quantities": {HOSTILE: [1, None]}}
    text["answers"] = {"name": HOSTILE, "points": [[0, 1]], "truth": [0, 1], "error": [1, 1]}
    text["mutants"] = [{"name": HOSTILE, "verdict": "pass", "reason": HOSTILE}]
    environment = BASELINE["environment"] | {"implementation": HOSTILE}
    return {"format": 1, "environment": environment, "claims": [claim | text for claim in claims]}


@pytest.fixture
def rendered(cli):
    def render(results):
        Path("results.json").write_text(json.dumps(results))
        return cli("report", ".")

    return render


def test_a_users_text_stays_text(rendered):
    assert rendered(hostile_results()).exit_code == 0
    assert "<script" not in Path("report.html").read_text()
    prose = [line for line in Path("report.md").read_text().splitlines() if not line.startswith("    ")]
    assert [line for line in prose if "<script" in line or "[a](b)" in line or r" \input" in line] == []
    assert "<script>" in ET.parse("junit.xml").find(".//error").get("message")
    for name in ("summary.csv", "levels.csv", "measurements.csv"):
        for separator in ",;":
            cells = [
                cell for row in csv.reader(Path(name).read_text().splitlines(), delimiter=separator) for cell in row
            ]
            assert [cell for cell in cells if cell.startswith(("=", "@"))] == []
    tex = [line for line in Path("tables.tex").read_text().splitlines() if not line.startswith("%")]
    assert [line for line in tex if r"\input" in line or " $a" in line or "100%" in line] == []
    assert "<script>" in "".join(ET.parse(next(Path("plots").glob("*.svg"))).getroot().itertext())


def test_junit_is_green_only_for_a_pass(rendered):
    verdicts = ["pass", "fail", "inconclusive", "error", "skipped"]
    claim = next(claim for claim in BASELINE["claims"] if claim["kind"] == "property")
    rendered(BASELINE | {"claims": [claim | {"id": name, "verdict": name} for name in verdicts]})
    suite = ET.parse("junit.xml").find("testsuite")
    assert [[child.tag for child in case] for case in suite.iter("testcase")] == [
        [],
        ["failure"],
        ["failure"],
        ["error"],
        ["skipped"],
    ]
    assert [suite.get(key) for key in ("tests", "failures", "errors", "skipped")] == ["5", "2", "1", "1"]


def test_rendering_again_gives_the_same_files(cli):
    assert cli("run", "multistep.convergence.ab2", "multistep.weak_consistency", "--out", "a").exit_code == 0
    Path("b").mkdir()
    shutil.copy("a/results.json", "b")
    assert cli("report", "b").exit_code == 0
    first, second = ({f.name: f.read_bytes() for f in Path(folder).rglob("*.*")} for folder in "ab")
    assert first == second
    assert "pass: shows an unstated hypothesis" in first["report.md"].decode()
    assert "model-derived" in first["report.html"].decode()
    rows = list(csv.DictReader(first["levels.csv"].decode().splitlines()))
    assert [float(row["error"]) for row in rows] == [
        e for c in json.loads(first["results.json"])["claims"] for e in c["error"]
    ]


def test_results_without_the_optional_keys_open(rendered):
    environment = {
        key: BASELINE["environment"][key] for key in ("implementation", "seed", "ladder", "date", "machine", "versions")
    }
    assert rendered({"format": 1, "environment": environment, "claims": BASELINE["claims"][:3]}).exit_code == 0
    assert "commit: unknown" in Path("report.md").read_text()


@pytest.mark.parametrize(
    ("claim", "message"),
    [
        ({"id": "../outside"}, "not a dotted name"),
        ({"covers": None}, "damaged"),
        ({"x": ["a"]}, "got `str` - at `$.claims[0].x[0]`"),
        ({"x": [1]}, "`error` as long"),
        ({"verdict": "fine"}, "damaged"),
    ],
)
def test_damaged_results_are_refused_by_every_command(cli, rendered, claim, message):
    rate = next(claim for claim in BASELINE["claims"] if claim["kind"] == "rate")
    results = [rendered(BASELINE | {"claims": [rate | claim]}), cli("compare", ".", ".")]
    results += [cli("run", "bdf2", "--baseline", "."), cli("check", "multistep", "--python", "a:b", "--baseline", ".")]
    assert [(result.exit_code, message in result.stderr) for result in results] == [(2, True)] * 4


def test_the_latex_summary_wraps_long_cells_and_each_table_is_named(rendered):
    rendered(BASELINE | {"claims": [claim for claim in BASELINE["claims"] if claim["id"].endswith("convergence.bdf2")]})
    tex = Path("tables.tex").read_text()
    assert r"\begin{longtable}{p{0.36\linewidth}llllp{0.1\linewidth}}" in tex
    assert r"\texttt{multistep.convergence.bdf2}" in tex
    assert tex.count("{") == tex.count("}")


def test_the_papers_and_the_claims_agree():
    claims = load_claims().values()
    assert {key for claim in claims for key in claim.covers} == set(papers().results)
    assert {claim.id for claim in claims if claim.role == "counterexample"} == set(papers().errata)
    assert all(erratum.result in load_claims()[id_].covers for id_, erratum in papers().errata.items())
    assert {load_claims()[id_].role for id_ in papers().conventions} == {"observed"}


def test_every_inverse_scheme_has_a_picture():
    pictured = {claim["scheme"] for claim in BASELINE["claims"] if "picture" in claim}
    assert {name for name in SCHEMES if not name.startswith(("collocation", "monomial", "product"))} <= pictured


@pytest.mark.outside_code
@pytest.mark.parametrize("results", [BASELINE, hostile_results()], ids=["baseline", "hostile"])
def test_the_page_in_a_browser(rendered, results):
    from playwright.sync_api import sync_playwright

    rendered(results)
    alone = Path(shutil.move("report.html", "..")).resolve()
    with sync_playwright() as playwright:
        sandboxed = not (hasattr(os, "geteuid") and os.geteuid() == 0)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), chromium_sandbox=sandboxed)
        page, requests = browser.new_page(offline=True), []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(alone.as_uri())
        assert [url for url in requests if not url.startswith("data:")] == [alone.as_uri()]
        assert (page.title(), page.locator("script, merror").count()) == ("ratecheck report", 0)
        assert page.locator("#summary tbody tr").count() == len(results["claims"])
        assert page.evaluate("document.images.length && [...document.images].every(i => i.naturalWidth > 0)")
        assert page.evaluate(
            "[...document.querySelectorAll('a[href^=\"#\"]')].every(a => document.getElementById(a.hash.slice(1)))"
        )
        assert page.evaluate("[...document.querySelectorAll('math')].every(m => !m.textContent.includes('\\\\'))")
        if results is BASELINE:
            page.check("[name=status][value=observed-only]")
            assert set(page.locator(".theorem:visible > summary > b:nth-child(3)").all_inner_texts()) == {
                "observed only"
            }
            page.check("[name=kind][value=rate]")
            rates = [claim for claim in results["claims"] if claim["kind"] == "rate"]
            assert page.locator("#summary tbody tr:visible").count() == len(rates)
            page.evaluate("scrollTo(0, 0)")
        for width in (1400, 375):
            page.set_viewport_size({"width": width, "height": 800})
            assert page.evaluate("document.documentElement.scrollWidth") <= width
            assert page.locator(".totals").bounding_box()["y"] < 300
        browser.close()
