"""What the Markdown page and the HTML page are both filled with."""

from collections.abc import Callable, Mapping
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from ratecheck.report import cells, tables, theorems
from ratecheck.report.causes import grouped_failures
from ratecheck.report.comparisons import comparison_tables
from ratecheck.report.formulas import formulas
from ratecheck.report.papers import KINDS, papers
from ratecheck.results import Results

CAVEAT = "Counterexamples and corrections are model-derived, and not confirmed by the papers' authors."
ORDERS = (
    "The orders are those of the claim that has least to spare. A proven order is attained if that claim is sharp, "
    "or its order exceeds the proven one by at most half its margin."
)
BETA = (
    "The orders under the positivity condition PC(beta). The attained ones are those of the worst instances that we "
    "know. Both fall as beta grows."
)
FILTERS: dict[str, Callable[..., Any]] = {
    "formulas": formulas,
    "levels": tables.level_rows,
    "outcome": cells.verdict,
    "implied": cells.implied,
    "answers_file": cells.answers_file,
}


def fill(template: str, results: Results, filters: Mapping[str, Callable[..., Any]]) -> str:
    templates = Environment(
        loader=PackageLoader("ratecheck.report", ""),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        autoescape=".html" in template,
    )
    templates.filters |= {**FILTERS, **filters}
    templates.tests |= {"plottable": tables.plottable}
    entries, found, studies = results.claims, theorems.theorems(results), tables.study_tables(results.claims)
    return templates.get_template(template).render(
        claims=entries,
        headline=cells.headline(results),
        is_clean=results.is_clean,
        totals=cells.totals(results),
        provenance=cells.provenance(results),
        failures=grouped_failures(entries),
        with_survivors=[entry for entry in entries if entry.survivors],
        unchecked=cells.unchecked(results),
        rows=cells.report_rows(entries),
        studies=studies,
        comparisons=comparison_tables(entries),
        study_numbers={entry.id: number for number, study in enumerate(studies, 1) for entry in study.claims},
        theorems=found,
        status_counts=theorems.status_counts(found),
        statuses=theorems.STATUSES,
        absent_results=len(papers().results) - len(found),
        unchecked_parts=papers().unchecked,
        errata=theorems.errata_by_kind(found),
        erratum_kinds=KINDS,
        conventions=[(papers().conventions[entry.id], entry) for entry in entries if entry.id in papers().conventions],
        is_about_the_papers=any(key in papers().results for entry in entries for key in entry.covers),
        orders_file=cells.ORDERS_FILE if any(theorem.tightest for theorem in found) else None,
        orders_note=ORDERS,
        beta_file=cells.BETA_FILE if any(theorem.by_beta for theorem in found) else None,
        beta_note=BETA,
        legend=cells.LEGEND,
        caveat=CAVEAT,
    )
