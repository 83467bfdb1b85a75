"""A file's series: one for each judged column of each block of rows."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import BinaryIO

import numpy as np

from ratecheck.errors import InputError
from ratecheck.rates.reading.blocks import LADDER, label_columns, split_into_blocks
from ratecheck.rates.reading.grids import read_grids
from ratecheck.rates.reading.headers import names_x
from ratecheck.rates.reading.labelled import read_labelled
from ratecheck.rates.reading.lines import ASIDE, Line, read_lines
from ratecheck.rates.reading.names import kind_of, words_of
from ratecheck.rates.reading.numbers import is_gap
from ratecheck.rates.reading.roles import Choices, Roles, UnclearError, assign_roles
from ratecheck.rates.reading.sideways import read_sideways
from ratecheck.rates.reading.table import Row, Table

MOST_SERIES = 1000
MOST_RANGES = 8  # of lines, in one note
LEVEL = re.compile(r"(.* )?(level|lvl|ref|refinements?|cycle)")
NOT_JUDGED = "not judged; choose it with --error"
WHY_LEFT_OUT = {
    "rate": "rates",
    "text": "no numbers",
    "replicate": "replicates",
    "counter": "a counter",
    "constant": "constant",
    "h": "not x",
    "n": "not x",
    "count": "not x",
}


@dataclass(frozen=True)
class Series:
    name: str
    block: str
    x_name: str
    column: str
    variable: str
    x: list[float]
    values: list[float]
    lines: list[int]


@dataclass
class Reading:
    series: list[Series] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)  # every row and numeric column that is in no series


def read_series(file: BinaryIO, choices: Choices) -> Reading:
    lines, reading = read_lines(file), Reading()
    used: set[int] = set()
    for table, roles in _tables(lines, choices):
        _add_series(reading, table, roles, choices)
        used.update(line for row in table.rows for line in (row.line, *row.other_lines))
    titles = {series.block for series in reading.series}
    unused = [line for line in lines if line.number not in used]
    skipped = [line.number for line in unused if line.numbers and line.bare not in titles]
    if any(ASIDE.search(line.text) for line in lines if line.number in used):
        reading.left_out.append("the numbers in brackets or after ± (rates or error bars)")
    if skipped:
        reading.left_out.append(f"{_line_ranges(skipped)} (no rows of the table)")
    reading.series = _named(reading.series)
    return reading


def _tables(lines: list[Line], choices: Choices) -> list[tuple[Table, Roles]]:
    """The tables that hold a study. Others, such as timings, may be passed over, but none that names an error."""
    tables = [read_sideways(lines)] if choices.transpose else _grids_or_labelled_lines(lines)
    if not tables:
        raise InputError(
            "The file holds no table: it has no rows of numbers, and no lines such as 'h = 0.1, error = 0.02'."
        )
    if not choices.x and any(names_x(table.names) for table in tables):
        tables = [table for table in tables if names_x(table.names) or _names_an_error(table)]
    longest = max(tables, key=lambda table: len(table.rows))

    found, doubts = [], []
    for table in tables:
        try:
            if len(table.rows) > 1 or table is longest or names_x(table.names):
                found.append((table, assign_roles(table, choices)))
        except UnclearError as doubt:
            doubts.append((table, doubt))
    for table, problem in doubts:
        nothing_is_read = table is longest and not found
        an_error_is_lost = _names_an_error(table) and not choices.columns
        if nothing_is_read or an_error_is_lost:
            raise InputError(f"Line {table.rows[0].line}: {problem}") if len(tables) > 1 else problem
    return found


def _grids_or_labelled_lines(lines: list[Line]) -> list[Table]:
    """Grids, unless the labelled lines say more plainly what they hold."""

    def plainness(table: Table) -> tuple[bool, bool, bool]:
        return names_x(table.names), _names_an_error(table), len(table.rows) >= LADDER

    grids = read_grids(lines)
    if any(names_x(table.names) for table in grids):
        return grids
    labelled = read_labelled(lines)
    return [labelled] if labelled and all(plainness(labelled) > plainness(grid) for grid in grids) else grids


def _names_an_error(table: Table) -> bool:
    return len(table.rows) >= LADDER and "error" in map(kind_of, table.names)


def _add_series(reading: Reading, table: Table, roles: Roles, choices: Choices) -> None:
    labels = label_columns(table, roles)
    blocks = split_into_blocks(table, roles, labels)
    if len(reading.series) + len(blocks) * len(roles.judged) > MOST_SERIES:
        raise InputError(f"The file holds more than the limit of {MOST_SERIES} series.")
    x_name = "relative h" if roles.x is None else table.label(roles.x)
    for block, rows in blocks:
        all_x = _x_values(table, roles, rows, choices)
        for column in roles.judged:
            name = table.label(column)
            keep = [not _is_excused(row, column, roles) for row in rows]
            if gaps := [row.line_of(column) for row, kept in zip(rows, keep, strict=True) if not kept]:
                reading.left_out.append(f"{name!r} on {_line_ranges(gaps)} (no value)")
            x = list(compress(all_x, keep))
            values = table.numbers(column, list(compress(rows, keep)))
            lines = [row.line_of(column) for row in compress(rows, keep)]
            reading.series.append(Series(name, block, x_name, name, roles.variable, x, values, lines))
    for column, kind in enumerate(roles.kinds):
        is_used = column in (roles.x, *roles.judged, *labels)
        is_nameless_text = kind == "text" and not table.names[column]
        note = f"{table.label(column)!r} ({WHY_LEFT_OUT.get(kind, NOT_JUDGED)})"
        if not (is_used or is_nameless_text or note in reading.left_out):
            reading.left_out.append(note)


def _is_excused(row: Row, column: int, roles: Roles) -> bool:
    """One of several methods may not have been run on a level."""
    return is_gap(row.cells[column]) and not all(is_gap(row.cells[other]) for other in roles.judged)


def _x_values(table: Table, roles: Roles, rows: list[Row], choices: Choices) -> list[float]:
    if roles.x is not None:
        return table.numbers(roles.x, rows)
    assert choices.ratio
    counters = [column for column, name in enumerate(table.names) if LEVEL.fullmatch(words_of(name))]
    levels = table.numbers(counters[0], rows) if counters else range(len(rows))
    coarsest = min(levels)
    return [choices.ratio ** (coarsest - level) for level in levels]


def _named(found: list[Series]) -> list[Series]:
    """By column, by block or by both, whichever tells the series apart."""
    columns = {series.column for series in found}
    if len(columns) == len(found):
        return found
    repeats = Counter((series.block, series.column) for series in found)
    seen: Counter[tuple[str, str]] = Counter()
    named = []
    for series in found:
        key, block = (series.block, series.column), series.block
        seen[key] += 1
        if repeats[key] > 1 or not block:
            block = f"{block or 'block'} {seen[key]}"
        named.append(replace(series, block=block, name=block if len(columns) == 1 else f"{block}: {series.column}"))
    return named


def _line_ranges(numbers: list[int]) -> str:
    runs = np.split(numbers, np.flatnonzero(np.diff(numbers) != 1) + 1)
    ranges = [f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]
    more = f" and {sum(map(len, runs[MOST_RANGES:]))} more" if len(runs) > MOST_RANGES else ""
    noun = "lines" if len(numbers) > 1 else "line"
    return f"{noun} {', '.join(ranges[:MOST_RANGES])}{more}"
