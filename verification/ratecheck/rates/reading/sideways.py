"""Tables whose levels run along the rows."""

import re
from itertools import takewhile

from ratecheck.errors import InputError
from ratecheck.rates.reading.lines import Line, split
from ratecheck.rates.reading.names import X_KINDS, kind_of
from ratecheck.rates.reading.numbers import is_number, is_word
from ratecheck.rates.reading.table import Row, Table

TRANSPOSE = "If the levels run along the rows, add --transpose."


def refuse_sideways(rows: list[Line]) -> None:
    name = re.split(r"[=:\[]", rows[0].cells[0])[0].strip()
    if kind_of(name) not in X_KINDS or rows[0].numbers < 2:
        return
    if len({line.cells[0] for line in rows if is_word(line.cells[0])}) == len(rows):  # each row has its own name
        raise InputError(f"Line {rows[0].number} starts with {name!r}, the name of a column. {TRANSPOSE}")


def read_sideways(lines: list[Line]) -> Table:
    """Each row is a column, named by its leading words or by the line above it."""
    names, columns = [], {}  # the columns by their line
    for before, line in zip([None, *lines], lines, strict=False):
        name, cells = _name_and_cells(line)
        if line.is_comment or sum(map(is_number, cells)) < 2 or kind_of(name) == "rate":
            continue
        names.append(name or _lone_name(before))
        columns[line.number] = cells
    if not columns:
        raise InputError("The file holds no table: no line holds two numbers.")
    first = min(columns)
    for number, cells in columns.items():
        if len(cells) != len(columns[first]):
            counts = f"Line {number} has {len(cells)} levels, but line {first} has {len(columns[first])}"
            raise InputError(f"{counts}; fill the gaps with '-'.")
    levels = filter(any, zip(*columns.values(), strict=True))
    line_numbers = list(columns)
    return Table(names, [Row(first, list(cells), other_lines=line_numbers) for cells in levels])


def _name_and_cells(line: Line) -> tuple[str, list[str]]:
    cells = split(re.sub(r"[=\[\]]", " ", line.bare), line.separator) or [""]
    label, _, number = cells[0].rpartition(" ")
    if label and is_number(number) and not is_number(cells[0]):  # between commas, the two share a cell
        cells[:1] = label.strip(" :"), number
    leading = list(takewhile(lambda cell: not is_number(cell), cells))
    while leading and not is_word(leading[-1]):  # a gap on the first levels is no part of the name
        leading.pop()
    has_empty_corner = not cells[0]
    return " ".join(filter(is_word, leading)), cells[len(leading) or has_empty_corner :]


def _lone_name(line: Line | None) -> str:
    """MATLAB prints `h =` above the numbers."""
    return line.cells[0].strip(" =:") if line and not line.numbers and len(line.cells) == 1 else ""
