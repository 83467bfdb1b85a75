"""report.md, with a plot for each rate."""

import re
from pathlib import Path
from textwrap import indent

from jinja2 import Environment, PackageLoader, StrictUndefined
from tabulate import tabulate

from ratecheck.report import cells
from ratecheck.report.plots import plot_rate, plottable
from ratecheck.results import Entry, Results, survivors


def write_markdown(results: Results, out: Path) -> None:
    entries = results["claims"]
    for entry in filter(plottable, entries):
        (out / "plots").mkdir(exist_ok=True)
        plot_rate(entry, out / "plots" / f"{entry['id']}.svg")
    templates = Environment(
        loader=PackageLoader("ratecheck.report", ""), undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    templates.filters |= {"text": text, "block": block, "link": link, "levels_table": levels_table}
    templates.tests |= {"plottable": plottable, "troubled": lambda e: e["verdict"] != "pass" or survivors(e)}
    rows = [{key: text(cell) for key, cell in cells.summary_row(e).items()} | {"claim": link(e)} for e in entries]
    page = templates.get_template("report.md.jinja").render(results, summary=table(rows), totals=cells.totals(entries))
    (out / "report.md").write_text(page + "\n", encoding="utf-8")


def text(value: object) -> str:
    """One line in which nothing is markup."""
    line = " ".join(cells.printable(str(value)).split())
    line = re.sub(r"[\\`*\[\]|$~]|(?<![^\W_])_|_(?![^\W_])|^[#+=-](?= )", r"\\\g<0>", line)
    return line.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def block(value: str) -> str:
    """An indented code block, which no content can close."""
    return indent(cells.printable(value), "    ")


def link(entry: Entry) -> str:
    return f"[{text(entry['id'])}](#{entry['id'].replace('.', '').lower()})"


def table(rows: list[dict[str, str]]) -> str:
    return tabulate(rows, headers="keys", tablefmt="github", disable_numparse=True)


def levels_table(entry: Entry) -> str:
    levels = cells.plotted_levels(entry)
    columns = zip(levels.x, levels.error, ["", *(f"{slope:.3f}" for slope in levels.slopes)], strict=True)
    x_name, error_name = text(entry["x_name"]), text(entry["error_name"])
    return table(
        [{x_name: f"{x:.4g}", error_name: f"{error:.3e}", "local order": slope} for x, error, slope in columns]
    )
