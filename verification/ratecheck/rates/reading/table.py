"""A table as it stands in the file, before its columns have roles."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ratecheck.errors import InputError
from ratecheck.rates.levels import Array
from ratecheck.rates.reading.numbers import PLAIN, decimal_marks, rough_number, to_number

MOST_COLUMNS = 200
SAMPLE = 50  # rows that are enough to tell what a column is


@dataclass(frozen=True)
class Row:
    line: int
    cells: list[str]
    title: str | None = None  # what stands between this row and the one before: text, or "" for a blank line
    other_lines: Sequence[int] = ()  # of each cell, where the row is spread over several lines

    def line_of(self, column: int) -> int:
        return self.other_lines[column] if self.other_lines else self.line


@dataclass
class Table:
    names: list[str]  # "" where a column has none
    rows: list[Row] = field(default_factory=list)

    def __post_init__(self) -> None:
        if len(self.names) > MOST_COLUMNS:
            raise InputError(f"The table has {len(self.names)} columns, and the limit is {MOST_COLUMNS}.")

    def label(self, column: int) -> str:
        return self.names[column] or f"column {column + 1}"

    def cells(self, column: int) -> list[str]:
        return [row.cells[column] for row in self.rows]

    @cached_property
    def sample(self) -> Array:
        return sampled([row.cells for row in self.rows])

    @cached_property
    def _marks(self) -> set[str]:
        return decimal_marks(cell for row in self.rows[:SAMPLE] for cell in row.cells)

    def numbers(self, column: int, rows: list[Row]) -> list[float]:
        marks = decimal_marks(row.cells[column] for row in rows if not PLAIN.fullmatch(row.cells[column]))
        marks = marks or decimal_marks(row.cells[column] for row in rows[:SAMPLE]) or self._marks
        values = []
        for row in rows:
            try:
                values.append(to_number(row.cells[column], marks))
            except ValueError as cause:
                raise InputError(f"Line {row.line_of(column)}, {self.label(column)!r}: {cause}.") from None
        return values


def sampled(rows: list[list[str]]) -> Array:
    """The first rows as numbers, one column to a row of the array, with NaN for any other cell."""
    return np.array([list(map(rough_number, cells)) for cells in rows[:SAMPLE]]).T


def spread(cells: list[str], columns: list[int], width: int) -> list[str]:
    """A row with these cells in these columns, and the others empty."""
    by_column = dict(zip(columns, cells, strict=True))
    return [by_column.get(column, "") for column in range(width)]
