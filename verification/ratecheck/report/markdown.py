"""report.md, for a code host."""

import re
from textwrap import indent

from ratecheck.report import cells
from ratecheck.report.pages import fill
from ratecheck.results import Entry, Results


def page(results: Results) -> str:
    return fill("report.md.jinja", results, {"text": text, "block": block, "link": link}) + "\n"


def text(value: object) -> str:
    """One line in which nothing is markup, or becomes a link."""
    line = " ".join(cells.printable(str(value)).split())
    line = re.sub(r"[\\`*\[\]|$~@]|(?<![^\W_])_|_(?![^\W_])|^[#+=-](?= )|:(?=//)|(?<=www)\.", r"\\\g<0>", line)
    return line.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def block(value: str) -> str:
    """An indented code block, which no content can close."""
    return indent(cells.printable(value), "    ")


def link(entry: Entry) -> str:
    return f"[{text(entry.id)}](#{entry.id.replace('.', '').lower()})"
