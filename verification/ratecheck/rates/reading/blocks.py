"""The ladders in one table: those of several methods or degrees, which must not be averaged as replicates."""

from collections import Counter, defaultdict

import numpy as np

from ratecheck.rates.reading import patterns
from ratecheck.rates.reading.numbers import rough_number
from ratecheck.rates.reading.roles import Roles
from ratecheck.rates.reading.table import Row, Table

LADDER = 3  # levels that make a block of their own


def label_columns(table: Table, roles: Roles) -> list[int]:
    """The columns, such as a degree or a method, that sort the rows into several ladders."""
    if roles.x is not None and patterns.is_monotone(np.array(list(map(rough_number, table.cells(roles.x))))):
        return []
    free = [column for column in range(len(table.names)) if column not in (roles.x, *roles.judged)]
    return [column for column in free if _sorts_into_ladders(table, roles, column)]


def split_into_blocks(table: Table, roles: Roles, labels: list[int]) -> list[tuple[str, list[Row]]]:
    """Rows with other labels are another block, and so are those that start the ladder again after an interruption."""
    groups = defaultdict(list)
    for row, *names in zip(table.rows, *(_labels(table, roles, column) for column in labels), strict=True):
        groups[", ".join(names)].append(row)
    if "replicate" in roles.kinds:
        return list(groups.items())

    blocks: list[tuple[str, list[Row]]] = []
    for label, rows in groups.items():
        blocks.append((label or rows[0].title or "", []))
        for row in rows:
            if row.title is not None and _starts_again(blocks[-1][1], row, roles):
                blocks.append((f"{row.title} {label}".strip(), []))
            blocks[-1][1].append(row)
    return blocks


def _sorts_into_ladders(table: Table, roles: Roles, column: int) -> bool:
    kind, cells = roles.kinds[column], _carried_down(table.cells(column))
    if kind in ("cost", "other", "residual", "replicate"):
        return False
    if kind == "rate" and not (cells[0] and patterns.is_whole(table.sample[column])):  # "order" may be the method's
        return False
    levels = range(len(cells)) if roles.x is None else table.cells(roles.x)
    pairs = set(zip(cells, levels, strict=True))
    lengths = Counter(cell for cell, _ in pairs).values()  # of each value's ladder
    repeats_by_design = min(lengths) > 1 or kind in ("text", "degree")
    return len(lengths) > 1 and max(lengths) >= LADDER and repeats_by_design


def _labels(table: Table, roles: Roles, column: int) -> list[str]:
    prefix = "" if roles.kinds[column] == "text" else f"{table.label(column)} "
    return [prefix + cell for cell in _carried_down(table.cells(column))]


def _carried_down(cells: list[str]) -> list[str]:
    """A label may stand only on the first of its rows."""
    carried = cells[:1]
    for cell in cells[1:]:
        carried.append(cell or carried[-1])
    return carried


def _starts_again(block: list[Row], row: Row, roles: Roles) -> bool:
    """Whether x turns back. Without x the first column must show it, be it a counter or an error."""
    if len(block) < 2:
        return False
    first, last, new = (rough_number(other.cells[roles.x or 0]) for other in (block[0], block[-1], row))
    turns_back = (new - last) * (last - first) < 0
    # An error may rise a little at a floor, but hardly halfway to where it started, on a logarithmic scale.
    return turns_back and (roles.x is not None or first < last or new**2 > first * last)
