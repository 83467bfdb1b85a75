"""What the Markdown and the HTML page are made from."""

from collections.abc import Callable, Mapping
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from ratecheck.report import cells, papers
from ratecheck.report.plots import plottable
from ratecheck.results import Results, survivors


def fill(template: str, results: Results, filters: Mapping[str, Callable[..., Any]], **more: Any) -> str:
    loader, entries = PackageLoader("ratecheck.report", ""), results["claims"]
    templates = Environment(
        loader=loader, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True, autoescape=".html" in template
    )
    templates.filters |= {"formulas": papers.formulas, "levels": cells.level_rows, "outcome": cells.verdict, **filters}
    templates.tests |= {"plottable": plottable}
    return templates.get_template(template).render(
        claims=entries,
        totals=cells.totals(results),
        provenance=cells.provenance(results),
        troubled=[entry for entry in entries if entry["verdict"] != "pass" or survivors(entry)],
        rows=[(entry, cells.report_row(entry)) for entry in entries],
        coverage=papers.coverage(entries),
        errata=papers.errata(entries),
        legend=cells.LEGEND,
        caveat="Counterexamples and corrections are model-derived, and not confirmed by the papers' authors.",
        **more,
    )
