"""Tables whose cells stand in rows and columns, among titles, comments and other output."""

import re
from dataclasses import dataclass, field

from ratecheck.errors import InputError
from ratecheck.rates.reading.headers import find_header, is_surely_a_header
from ratecheck.rates.reading.lines import Line
from ratecheck.rates.reading.names import X_KINDS, kind_of
from ratecheck.rates.reading.numbers import is_number
from ratecheck.rates.reading.patterns import rate_columns
from ratecheck.rates.reading.sideways import refuse_sideways
from ratecheck.rates.reading.table import Row, Table, sampled, spread

SUMMARY = re.compile(
    r"(mean|average|avg|median|total|sum|overall|fit|slope|orders?|rates?|eoc|expected|theor\w*)\b", re.I
)
FRACTION = re.compile(r"\d[.,]\d|\de-", re.I)
LABELLED = re.compile(r"\d[^:=]*[^\W\d][^:=]*[:=]\s*[-+.\d]")  # a number, and then a label with another


@dataclass
class _Run:
    """Rows on consecutive lines, and the lines between them and the run before."""

    above: list[Line]
    rows: list[Line] = field(default_factory=list)


def read_grids(lines: list[Line]) -> list[Table]:
    """A run of rows continues the table before it, unless it has a header or a width of its own."""
    tables: list[Table] = []
    for run in _runs(lines):
        refuse_sideways(run.rows)
        full_row = max(run.rows, key=lambda line: len(line.cells))
        rows = _filled(run.rows, full_row)
        names, others = find_header(run.above, rows, full_row)
        last = tables[-1] if tables else None
        if last and names and not _is_new_header(names, last.names):
            names, others = [], run.above
        width = max(len(names), len(rows[0]))
        if last and not names and full_row.separator != " ":  # a short row has empty cells at its end
            width = max(width, len(last.names))
        continues = last and names in ([], last.names) and width == len(last.names)
        if not continues:
            tables.append(Table(names or [""] * width))
        table = tables[-1]
        for line, cells in zip(run.rows, rows, strict=True):
            title = _title(others) if line is run.rows[0] else None
            table.rows.append(Row(line.number, cells + [""] * (len(table.names) - len(cells)), title))
    return tables


def _runs(lines: list[Line]) -> list[_Run]:
    runs, above = [_Run([])], list[Line]()
    for index, line in enumerate(lines):
        previous = runs[-1].rows[-1] if runs[-1].rows and not above else None
        if not _is_row(line, previous, lines[index + 1 : index + 2]):
            above.append(line)
            continue
        if not previous or line.number > previous.number + 1:
            runs.append(_Run(above))
            above = []
        runs[-1].rows.append(line)
    return runs[1:]


def _is_row(line: Line, previous: Line | None, following: list[Line]) -> bool:
    """A broken row is a row too, so that it is reported and not lost."""
    if line.is_comment or not line.numbers:
        return False
    if line.words and LABELLED.search(line.text):
        return False
    first = next(filter(None, line.cells))
    if is_number(first):
        return line.numbers >= line.words or previous is not None
    if SUMMARY.match(first):
        return False
    if kind_of(first) in X_KINDS and any(is_number(other.cells[0]) for other in following):
        return False  # a header whose other names are numbers
    if line.numbers > max(line.words, 1):
        return True
    # A label and a number: a row only among rows of its width, and unless it reads like "degree 2" or "h = 0.1".
    is_setting = re.search("[:=]", line.text) or not FRACTION.search(line.text)
    neighbours = [other for other in (previous, *following) if other and other.numbers and not other.is_comment]
    return not is_setting and any(len(other.cells) == len(line.cells) for other in neighbours)


def _filled(lines: list[Line], full_row: Line) -> list[list[str]]:
    """Rows of one width. Between spaces, gaps are found by their position, or else are those of the rates."""
    width = len(full_row.cells)
    if full_row.separator != " ":
        return [line.cells + [""] * (width - len(line.cells)) for line in lines]
    full_rows = [line.cells for line in lines if len(line.cells) == width]
    rates = rate_columns(sampled([[""] * width, *full_rows]))  # the empty row is the gap that rates start with
    return [line.cells if len(line.cells) == width else _with_gaps(line, full_row, rates) for line in lines]


def _with_gaps(short: Line, full: Line, rates: set[int]) -> list[str]:
    columns = [column for column in range(len(full.cells)) if column not in rates]
    if len(columns) != len(short.cells):
        under = [_columns_over(span, full) for span in short.spans]
        columns = sorted({found[0] for found in under if len(found) == 1})
    if len(columns) != len(short.cells):
        raise InputError(f"Line {short.number} has fewer cells than line {full.number}; fill the gaps with '-'.")
    return spread(short.cells, columns, len(full.cells))


def _columns_over(span: tuple[int, int], full: Line) -> list[int]:
    start, end = span
    return [column for column, (left, right) in enumerate(full.spans) if left < end and start < right]


def _is_new_header(names: list[str], previous: list[str]) -> bool:
    """Between two runs of rows, a sentence of the right length is no header."""
    shares_a_name = any(name and name == other for name, other in zip(names, previous, strict=False))
    all_known = all(kind_of(name) != "unknown" for name in filter(None, names))
    return shares_a_name or all_known or is_surely_a_header(names) or len(names) != len(previous) or not any(previous)


def _title(lines: list[Line]) -> str:
    """The nearest line with words, or what it quotes."""
    text = next((line.bare for line in reversed(lines) if line.words), "")
    quoted = re.search(r'"([^"]+)"', text)
    return " ".join((quoted[1] if quoted else text).strip(" \t,;:|&*=-").split())
