"""All reports, from the results alone."""

from ratecheck.report import exports, html, markdown
from ratecheck.report.folder import Folder
from ratecheck.report.plots import figures
from ratecheck.results import Results


def write_reports(results: Results, folder: Folder) -> None:
    entries = results["claims"]
    drawn = {f"plots/{name}": content for entry in entries for name, content in figures(entry).items()}
    pages = {
        "report.md": markdown.page(results),
        "report.html": html.page(results, drawn),
        "junit.xml": exports.junit(results),
        "summary.csv": exports.summary_csv(entries),
        "levels.csv": exports.levels_csv(entries),
        "tables.tex": exports.latex(results),
    }
    folder.write(drawn | {name: page.encode(errors="replace") for name, page in pages.items()})
    folder.remove_stale({*drawn, *(entry["problem"] for entry in entries if "problem" in entry)})
