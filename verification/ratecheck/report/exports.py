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

from ratecheck.report import cells, markdown, tables
from ratecheck.report.comparisons import ComparisonTable
from ratecheck.results import Entry, RateEntry, Results

# A claim that is undecided has not passed, so a CI server must not show it green.
JUNIT_TAGS = {"fail": "failure", "inconclusive": "failure", "error": "error", "skipped": "skipped"}
SUMMARY = ("id", "kind", "role", "scheme", "verdict", "theory", "sharp", "margin", "order", "limit", "worst", "seconds")
LEVELS = ("id", "x_name", "x", "error_name", "error", "used")
PAGE_WIDTH, COLUMN_GAP = 80, 3  # in characters of small type


def junit(results: Results) -> str:
    suite = ET.Element("testsuite", name="ratecheck")
    properties = ET.SubElement(suite, "properties")
    for name, value in cells.provenance(results).items():
        ET.SubElement(properties, "property", name=name, value=cells.printable(value))
    for sentence in cells.unchecked(results):
        ET.SubElement(properties, "property", name="not checked", value=cells.printable(sentence))
    for entry in results.claims:
        group, seconds = entry.id.partition(".")[0], str(entry.seconds)
        case = ET.SubElement(suite, "testcase", classname=f"ratecheck.{group}", name=entry.id, time=seconds)
        if tag := JUNIT_TAGS.get(entry.verdict):
            message = f"{entry.cause} {entry.reason}" if entry.cause else entry.reason
            ending = ET.SubElement(case, tag, type=entry.verdict, message=cells.printable(message))
            ending.text = cells.printable("\n".join(cells.explanation(entry, Path())))
        elif names := [mutant.name for mutant in entry.survivors]:
            ET.SubElement(case, "failure", type="surviving mutant", message=cells.printable("; ".join(names)))
    if results.environment.partial:
        case = ET.SubElement(suite, "testcase", classname="ratecheck", name="the run is complete")
        ET.SubElement(case, "error", type="partial run", message=cells.totals(results))
    counts = Counter(element.tag for element in suite.iter())
    tags = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}
    suite.attrib |= {name: str(counts[tag]) for name, tag in tags.items()}
    suite.set("time", f"{sum(entry.seconds for entry in results.claims):.3f}")
    suites = ET.Element("testsuites")
    suites.append(suite)
    ET.indent(suites)
    return ET.tostring(suites, encoding="utf-8", xml_declaration=True).decode() + "\n"


def summary_csv(entries: list[Entry]) -> str:
    header = [*SUMMARY, "interval_low", "interval_high", "mutants", "mutants_rejected", "covers", "reason", "diagnosis"]
    rows = (
        [
            *(getattr(entry, key, None) for key in SUMMARY),  # a rate has no limit, and a property no order
            *(entry.figures.interval or [None, None]),
            *([None, None] if entry.mutants is None else [len(entry.mutants), len(entry.rejected)]),
            "; ".join(entry.covers),
            entry.reason,
            " ".join(entry.diagnosis),
        ]
        for entry in entries
    )
    return _csv(header, rows)


def levels_csv(entries: list[Entry]) -> str:
    """A row per measurement of a rate; replicates repeat their x. Each quantity of any of the studies has a column."""
    rates = [entry for entry in entries if isinstance(entry, RateEntry)]
    measured = [_beside_each_error(entry) for entry in rates]
    names = list(dict.fromkeys(name for quantities in measured for name in quantities))
    rows = []
    for entry, quantities in zip(rates, measured, strict=True):
        for trial, (x, error) in enumerate(zip(entry.x, entry.error, strict=True)):
            others = [quantities[name][trial] if name in quantities else None for name in names]
            rows.append([entry.id, entry.x_name, x, entry.error_name, error, x in (entry.levels or []), *others])
    return _csv([*LEVELS, *(f"measured {name}" if name in LEVELS else name for name in names)], rows)


def _beside_each_error(entry: RateEntry) -> dict[str, list[float | None]]:
    measured = entry.measurements
    return measured.quantities if measured and len(measured.level) == len(entry.x) else {}


def measurements_csv(entries: list[Entry]) -> str:
    """A row per number that any study measured."""
    rows = []
    for table in tables.study_tables(entries):
        draws: Counter[str] = Counter()
        for trial, level in enumerate(table.measurements.level):
            for name, values in table.measurements.quantities.items():
                if values[trial] is not None:
                    rows.append([table.name, _as_number(level), draws[level], name, values[trial]])
            draws[level] += 1
    return _csv(["study", "level", "draw", "quantity", "value"], rows)


def _as_number(level: str) -> str | float:
    """As text, a negative number would be guarded like a formula."""
    return float(level) if re.fullmatch(r"-\d+(\.\d+)?(e[-+]?\d+)?", level) else level


def latex(results: Results) -> str:
    about = "; ".join(f"{key}: {value}" for key, value in cells.provenance(results).items())
    parts = [f"% {_line(cells.totals(results))}\n% {_line(about)}\n% The first table needs \\usepackage{{longtable}}."]
    parts.append(_within_a_page(_latex_rows(cells.summary_rows(results.claims), "latex_longtable")))
    for entry in filter(tables.plottable, results.claims):
        parts.append(_named(entry.id, _latex_rows(tables.level_rows(entry), "latex")))
    for table in tables.study_tables(results.claims):
        for columns in _side_by_side(table.columns):
            headings, values = zip(*columns, strict=True)
            body = _latex(headings, zip(*values, strict=True), "latex")
            parts.append(_named(f"study {table.name}", f"{{\\footnotesize\n{body}}}"))
    return "\n\n".join(parts) + "\n"


def comparison_files(table: ComparisonTable) -> dict[str, str]:
    """By their path in the folder."""
    rows = [list(map(markdown.text, row)) for row in table.rows]
    as_markdown = tabulate(rows, table.headings, tablefmt="github", disable_numparse=True)
    as_latex = _latex(table.headings, table.rows, "latex")
    stem = table.plot_file.removesuffix(".svg")
    return {
        f"{stem}.md": f"{markdown.text(table.summary)}\n\n{as_markdown}\n",
        f"{stem}.csv": _csv(table.headings, table.numbers),
        f"{stem}.tex": f"% {_line(table.summary)}\n{{\\scriptsize\\setlength{{\\tabcolsep}}{{3pt}}\n{as_latex}}}\n",
    }


def _side_by_side(columns: list[tables.Column]) -> list[list[tables.Column]]:
    """As many parts as it takes to fit a page. Each repeats the first column."""

    def width(part: list[tables.Column]) -> int:
        return sum(max(map(len, [heading, *values])) + COLUMN_GAP for heading, values in part)

    level, *others = columns
    parts = [[level]]
    for column in others:
        is_an_order = column[0].startswith(tables.ORDER)  # it stays beside its error
        if len(parts[-1]) > 1 and not is_an_order and width([*parts[-1], column]) > PAGE_WIDTH:
            parts.append([level])
        parts[-1].append(column)
    return parts


def _named(name: str, table: str) -> str:
    escaped = _latex([], [[name]], "latex").splitlines()[2].removesuffix("\\\\").strip()
    return f"\\medskip\\noindent\\parbox{{\\linewidth}}{{\\texttt{{{escaped}}}\\\\\n{table}}}"


def _within_a_page(table: str) -> str:
    """In small type, with the claims and the verdicts wrapped."""
    table = re.sub(r"\{l(l*)l\}", r"{p{0.36\\linewidth}\1p{0.1\\linewidth}}", table, count=1)
    table = re.sub(r"(?<=[a-z])\.(?=[a-z])", r".\\allowbreak ", table)
    table = table.replace("mutants rejected", "mutants", 1).replace("<}=", r"\le}").replace(">}=", r"\ge}")
    return f"{{\\scriptsize\\setlength{{\\tabcolsep}}{{3pt}}\\sloppy\\hbadness=10000\n{table}}}"


def _latex_rows(rows: list[cells.Row], style: str) -> str:
    return _latex(rows[0] if rows else [], (row.values() for row in rows), style)


def _latex(headings: Iterable[str], rows: Iterable[Iterable[str]], style: str) -> str:
    """tabulate escapes the rest. A bar would print as a dash."""
    header, lines = list(map(_line, headings)), [list(map(_line, row)) for row in rows]
    return tabulate(lines, header, tablefmt=style, disable_numparse=True).replace("|", r"\textbar{}")


def _line(text: str) -> str:
    return " ".join(cells.printable(text).split())


def _csv(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    file = io.StringIO()
    csv.writer(file, lineterminator="\n").writerows([*map(_inert, row)] for row in [header, *rows])
    return file.getvalue()


def _inert(cell: Any) -> Any:
    """A spreadsheet takes text that starts with one of these for a formula, even after another separator."""
    return re.sub(r"(^|;)(\s*\"*[=+@-])", r"\1'\2", _line(cell)) if isinstance(cell, str) else cell
