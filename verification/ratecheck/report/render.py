"""All reports, from the results alone."""

import re
from io import BytesIO

from ratecheck.report import exports, html, markdown
from ratecheck.report.folder import Folder
from ratecheck.report.picture import plot_picture
from ratecheck.report.plots import plot_rate, plottable
from ratecheck.results import Entry, Results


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


def figures(entry: Entry) -> dict[str, bytes]:
    """By file name."""
    drawn, rate, picture = {}, BytesIO(), BytesIO()
    if plottable(entry):
        plot_rate(entry, rate, "svg")
        drawn[f"{entry['id']}.svg"] = _compact(rate.getvalue().decode()).encode()
    if "picture" in entry:
        plot_picture(entry["picture"], picture)
        drawn[f"{entry['id']}.png"] = picture.getvalue()
    return drawn


def _compact(svg: str) -> str:
    """Without metadata, names, repeated fonts and digits below a tenth of a point. Text stays as it is."""
    svg = re.sub(r"(?s)<metadata>.*?</metadata>", "", svg[svg.index("<svg") :])
    parts = [part.strip() for part in re.split(r"(<[^>]*>)", svg)]  # the tags are at the odd places
    needless = r'''(?<=<g) id="[^"]*"|(?<=\.\d)\d+|font-family: [^;"]*;?| transform="rotate\(-0 [^)]*\)"'''
    parts[1::2] = [" ".join(re.sub(needless, "", tag).split()) for tag in parts[1::2]]
    return "".join(parts).replace("<svg", '<svg font-family="sans-serif"', 1)
