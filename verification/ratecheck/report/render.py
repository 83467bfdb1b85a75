"""All reports, from the results alone."""

import re
from io import BytesIO

from ratecheck.report import cells, exports, html, markdown
from ratecheck.report.comparisons import comparison_tables
from ratecheck.report.folder import Folder
from ratecheck.report.picture import picture_of_answers, picture_of_truth
from ratecheck.report.plots import plot_beta, plot_comparison, plot_orders, plot_rate
from ratecheck.report.tables import plottable
from ratecheck.report.theorems import theorems
from ratecheck.results import Entry, Results


def write_reports(results: Results, folder: Folder, evidence: dict[str, bytes]) -> None:
    """`evidence` holds the saved problems and solutions. What programs read is written before anything is drawn."""
    tables = {
        "junit.xml": exports.junit(results),
        "summary.csv": exports.summary_csv(results.claims),
        "levels.csv": exports.levels_csv(results.claims),
        "measurements.csv": exports.measurements_csv(results.claims),
        "tables.tex": exports.latex(results),
    }
    compared = comparison_tables(results.claims)
    for table in compared:
        tables |= exports.comparison_files(table)
    folder.write(_encoded(tables) | evidence)
    drawn = {name: content for entry in results.claims for name, content in figures(entry).items()}
    for table in compared:
        plot_comparison(table, file := BytesIO())
        drawn[table.plot_file] = _compact(file)
    if rates := {theorem.key: rate for theorem in theorems(results) if (rate := theorem.tightest)}:
        plot_orders(rates, file := BytesIO())
        drawn[cells.ORDERS_FILE] = _compact(file)
    if families := {theorem.key: theorem.by_beta for theorem in theorems(results) if theorem.by_beta}:
        plot_beta(families, file := BytesIO())
        drawn[cells.BETA_FILE] = _compact(file)
    folder.write(_encoded({"report.md": markdown.page(results), "report.html": html.page(results, drawn)}) | drawn)


def figures(entry: Entry) -> dict[str, bytes]:
    """By their path in the folder."""
    drawn = {}
    if plottable(entry):
        plot_rate(entry, file := BytesIO(), "svg")
        drawn[f"plots/{entry.id}.svg"] = _compact(file)
    if entry.picture:
        drawn[f"plots/{entry.id}.png"] = picture_of_truth(entry.picture)
    if entry.answers:
        drawn[cells.answers_file(entry)] = picture_of_answers(entry.answers)
    return drawn


def _encoded(pages: dict[str, str]) -> dict[str, bytes]:
    return {name: page.encode(errors="replace") for name, page in pages.items()}


def _compact(file: BytesIO) -> bytes:
    """Without metadata, names, repeated fonts and digits below a tenth of a point. Text stays as it is."""
    svg = file.getvalue().decode()
    svg = re.sub(r"(?s)<metadata>.*?</metadata>", "", svg[svg.index("<svg") :])
    parts = [part.strip() for part in re.split(r"(<[^>]*>)", svg)]  # the tags are at the odd places
    needless = r'''(?<=<g) id="[^"]*"|(?<=\.\d)\d+|font-family: [^;"]*;?| transform="rotate\(-0 [^)]*\)"'''
    parts[1::2] = [" ".join(re.sub(needless, "", tag).split()) for tag in parts[1::2]]
    return "".join(parts).replace("<svg", '<svg font-family="sans-serif"', 1).encode()
