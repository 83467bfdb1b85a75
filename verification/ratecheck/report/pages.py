"""What the Markdown and the HTML page are made from."""

from collections.abc import Callable, Mapping
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from ratecheck.report import cells, papers, tables
from ratecheck.report.causes import grouped_failures
from ratecheck.results import Results


def fill(template: str, results: Results, filters: Mapping[str, Callable[..., Any]], **more: Any) -> str:
    loader, entries = PackageLoader("ratecheck.report", ""), results.claims
    templates = Environment(
        loader=loader, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True, autoescape=".html" in template
    )
    templates.filters |= {"formulas": papers.formulas, "levels": tables.level_rows, "outcome": cells.verdict}
    templates.filters |= {"implied": cells.implied, "answers_file": cells.answers_file, **filters}
    templates.tests |= {"plottable": tables.plottable}
    return templates.get_template(template).render(
        claims=entries,
        totals=cells.totals(results),
        provenance=cells.provenance(results),
        failures=grouped_failures(entries),
        with_survivors=[entry for entry in entries if entry.survivors],
        unchecked=cells.unchecked(results),
        rows=cells.report_rows(entries),
        studies=tables.study_tables(entries),
        coverage=papers.coverage(entries),
        errata=papers.errata(entries),
        legend=cells.LEGEND,
        caveat="Counterexamples and corrections are model-derived, and not confirmed by the papers' authors.",
        **more,
    )
