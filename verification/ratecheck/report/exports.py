"""JUnit XML for a CI server, and CSV and LaTeX tables for a paper."""

import csv
import io
import re
import xml.etree.ElementTree as ET
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from tabulate import tabulate

from ratecheck.report import cells
from ratecheck.report.plots import plottable
from ratecheck.results import Entry, Results, survivors

# A claim that is undecided has not passed, so a CI server must not show it green.
JUNIT_TAGS = {"fail": "failure", "inconclusive": "failure", "error": "error", "skipped": "skipped"}
SUMMARY = ("id", "kind", "role", "scheme", "verdict", "theory", "sharp", "margin", "order", "limit", "worst", "seconds")


def junit(results: Results) -> str:
    suite = ET.Element("testsuite", name="ratecheck")
    properties = ET.SubElement(suite, "properties")
    for name, value in cells.provenance(results).items():
        ET.SubElement(properties, "property", name=name, value=cells.printable(value))
    for entry in results["claims"]:
        group, seconds = entry["id"].partition(".")[0], str(entry["seconds"])
        case = ET.SubElement(suite, "testcase", classname=f"ratecheck.{group}", name=entry["id"], time=seconds)
        if tag := JUNIT_TAGS.get(entry["verdict"]):
            ending = ET.SubElement(case, tag, type=entry["verdict"], message=cells.printable(entry["reason"]))
            ending.text = cells.printable("\n".join(cells.explanation(entry, Path())))
        elif names := [mutant["name"] for mutant in survivors(entry)]:
            ET.SubElement(case, "failure", type="surviving mutant", message=cells.printable("; ".join(names)))
    if results["environment"].get("partial"):
        case = ET.SubElement(suite, "testcase", classname="ratecheck", name="the run is complete")
        ET.SubElement(case, "error", type="partial run", message=cells.totals(results))
    counts = Counter(element.tag for element in suite.iter())
    tags = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}
    suite.attrib |= {name: str(counts[tag]) for name, tag in tags.items()}
    suite.set("time", f"{sum(entry['seconds'] for entry in results['claims']):.3f}")
    suites = ET.Element("testsuites")
    suites.append(suite)
    ET.indent(suites)
    return ET.tostring(suites, encoding="utf-8", xml_declaration=True).decode() + "\n"


def summary_csv(entries: list[Entry]) -> str:
    header = [*SUMMARY, "interval_low", "interval_high", "mutants", "mutants_rejected", "covers", "reason"]
    rows = (
        [
            *(entry.get(key) for key in SUMMARY),
            *(entry.get("interval") or [None, None]),
            *((len(entry["mutants"]), cells.rejected(entry)) if "mutants" in entry else [None, None]),
            "; ".join(entry["covers"]),
            entry["reason"],
        ]
        for entry in entries
    )
    return _csv(header, rows)


def levels_csv(entries: list[Entry]) -> str:
    """A row per measurement; replicates repeat their x."""
    rows = (
        [entry["id"], entry["x_name"], x, entry["error_name"], error, x in entry["levels"]]
        for entry in entries
        for x, error in zip(entry.get("x", []), entry.get("error", []), strict=True)
    )
    return _csv(["id", "x_name", "x", "error_name", "error", "used"], rows)


def latex(results: Results) -> str:
    entries, about = results["claims"], "; ".join(f"{key}: {value}" for key, value in cells.provenance(results).items())
    parts = [f"% {_line(cells.totals(results))}\n% {_line(about)}\n% The first table needs \\usepackage{{longtable}}."]
    parts.append(_within_a_page(_latex([cells.summary_row(entry) for entry in entries], "latex_longtable")))
    for entry in filter(plottable, entries):
        name, table = _line(entry["id"]).replace("_", r"\_"), _latex(cells.level_rows(entry), "latex")
        parts.append(f"\\medskip\\noindent\\parbox{{\\linewidth}}{{\\texttt{{{name}}}\\\\\n{table}}}")
    return "\n\n".join(parts) + "\n"


def _within_a_page(table: str) -> str:
    """In small type, with the claims and the verdicts wrapped."""
    table = re.sub(r"\{l(l*)l\}", r"{p{0.36\\linewidth}\1p{0.1\\linewidth}}", table, count=1)
    table = re.sub(r"(?<=[a-z])\.(?=[a-z])", r".\\allowbreak ", table)
    table = table.replace("mutants rejected", "mutants", 1).replace("<}=", r"\le}").replace(">}=", r"\ge}")
    return f"{{\\scriptsize\\setlength{{\\tabcolsep}}{{3pt}}\\sloppy\\hbadness=10000\n{table}}}"


def _latex(rows: list[dict[str, str]], style: str) -> str:
    """tabulate escapes the rest. A bar would print as a dash."""
    header, lines = list(map(_line, rows[0] if rows else [])), [list(map(_line, row.values())) for row in rows]
    return tabulate(lines, header, tablefmt=style, disable_numparse=True).replace("|", r"\textbar{}")


def _line(text: str) -> str:
    return " ".join(cells.printable(text).split())


def _csv(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    file = io.StringIO()
    csv.writer(file, lineterminator="\n").writerows([header, *([*map(_inert, row)] for row in rows)])
    return file.getvalue()


def _inert(cell: Any) -> Any:
    """A spreadsheet takes text that starts with one of these for a formula, even after another separator."""
    return re.sub(r"(^|;)(\s*\"*[=+@-])", r"\1'\2", _line(cell)) if isinstance(cell, str) else cell
