"""Tables whose levels run along the rows."""

import re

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
    names, columns, line_numbers = [], [], []
    for before, line in zip([None, *lines], lines, strict=False):
        cells = split(re.sub(r"[=\[\]]", " ", line.text), line.separator)
        cells = [part for cell in cells[:1] for part in _label_and_number(cell)] + cells[1:]
        start = next((index for index, cell in enumerate(cells) if is_number(cell)), len(cells))
        name = " ".join(filter(is_word, cells[:start]))
        if line.is_comment or sum(map(is_number, cells)) < 2 or kind_of(name) == "rate":
            continue
        if not name and before and not before.numbers and len(before.cells) == 1:
            name = before.cells[0].strip(" =:")
        label_width = max((index + 1 for index in range(start) if is_word(cells[index])), default=int(not cells[0]))
        names.append(name)
        columns.append(cells[label_width:])
        line_numbers.append(line.number)
    if not columns:
        raise InputError("Found no table: no line holds two numbers.")
    for line_number, column in zip(line_numbers, columns, strict=True):
        if len(column) != len(columns[0]):
            raise InputError(
                f"Line {line_number} has {len(column)} levels, but line {line_numbers[0]} has {len(columns[0])}; "
                "fill the gaps with '-'."
            )
    levels = [list(cells) for cells in zip(*columns, strict=True) if any(cells)]
    return Table(names, [Row(line_numbers[0], cells, other_lines=line_numbers) for cells in levels])


def _label_and_number(cell: str) -> list[str]:
    """Between commas, a row's name and its first number share a cell."""
    label, _, number = cell.rpartition(" ")
    return [label.strip(" :"), number] if label and is_number(number) and not is_number(cell) else [cell]
