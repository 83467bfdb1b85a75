"""The names of a grid's columns, from the lines above it."""

import re
from collections.abc import Iterator
from functools import cached_property

from ratecheck.errors import InputError
from ratecheck.rates.levels import Array
from ratecheck.rates.reading.lines import Line, placed_words, split
from ratecheck.rates.reading.names import X_KINDS, kind_of
from ratecheck.rates.reading.numbers import is_gap, is_number
from ratecheck.rates.reading.patterns import is_counter, rate_columns
from ratecheck.rates.reading.table import sampled

REACH = 6  # lines above the rows that may be the header
UNITS = re.compile(r"([\[(].*[\])]?)?")
SETTING = re.compile(r"\W*\w+\s*[:=]\s*[-\d.]")  # h = 0.25
VARIABLES = re.compile(r'variables\s*=((?:[\s,]*"[^"]*")+)', re.I)  # Tecplot's list, on any number of lines
NAME_OF_SEVERAL_WORDS = re.compile(
    r"(?:(?:[LH][^a-z\s]\S*|Linf\w*|max\S*|rel\S*|abs\S*|rms|energy|\w*norm"
    r"|mesh|grid|step|time|cpu|wall|num\w*|no\.|of) )+"
    r"(?:err\w*|norm|size|rate|order|time|steps?|cells|elements|dofs|nodes|points|unknowns)\b|\S+",
    re.I,
)


def find_header(above: list[Line], rows: list[list[str]], full_row: Line) -> tuple[list[str], list[Line]]:
    """The names, or none, and the other lines above the rows. The line that looks most like a header wins."""
    grid = _Grid(rows, full_row)
    if listing := VARIABLES.search("\n".join(line.text for line in above)):
        names = re.findall(r'"([^"]*)"', listing[1])
        if len(names) == grid.width:
            return names, [line for line in above if line.text.strip() not in listing[0]]

    nearest_first = range(len(above))[::-1][:REACH]
    options = [(names, at) for at in nearest_first for names in grid.readings(above[at], above[at - 1] if at else None)]
    if not options:
        return [], above
    names, at = max(options, key=lambda option: (names_x(option[0]), _names_more(option[0])))
    if len(names) < grid.width:
        raise InputError(f"Line {full_row.number} has {grid.width} cells, but the header names {len(names)} columns.")
    below = [line for line in above[at + 1 :] if not all(map(UNITS.fullmatch, line.cells))]
    repeats = any(names.count(name) > 1 for name in names if name and kind_of(name) != "rate")
    if at and repeats:
        return grid.qualified(names, above[at - 1]), above[: at - 1] + below
    return names, above[:at] + below


def names_x(names: list[str]) -> bool:
    return any(kind_of(name) in X_KINDS for name in names)


def is_surely_a_header(names: list[str]) -> bool:
    return names_x(names) and _names_more(names)


def _names_more(names: list[str]) -> bool:
    return any(kind_of(name) not in (*X_KINDS, "unknown") for name in names)


class _Grid:
    def __init__(self, rows: list[list[str]], full_row: Line) -> None:
        self.rows, self.width, self.full_row = rows, len(rows[0]), full_row

    def readings(self, line: Line, upper: Line | None) -> Iterator[list[str]]:
        """The ways in which this line can name the columns, the likeliest first."""
        if SETTING.match(line.bare):
            return
        splittings = self._splittings(line)
        if upper and line.separator == " " and not upper.text[: len(line.text.rstrip())].strip():
            splittings.insert(0, line.cells + self._splittings(upper)[0])  # pandas names its index on a line below
        for cells in filter(self._may_be_names, splittings):
            for columns in self._namings():
                for names in (cells, list(filter(None, cells))):
                    if len(names) == len(columns):
                        by_column = dict(zip(columns, names, strict=True))
                        yield [by_column.get(column, "") for column in range(self.width)]
        if not self._may_be_names(line.cells):
            return
        if line.separator != " " and names_x(line.cells):
            yield line.cells
        if line.separator == " " and "  " in line.bare.strip() and "  " in self.full_row.text:  # both are aligned
            placed = self._by_position(line)
            if is_surely_a_header(placed) or (names_x(placed) and all(placed)):
                yield placed

    def qualified(self, names: list[str], upper: Line) -> list[str]:
        """Repeated names take the name that spans them on the line above, or else their column's number."""
        spans = self._by_position(upper) if upper.separator == " " else upper.cells
        result = []
        for column, name in enumerate(names):
            centred = upper.separator == " " and kind_of(name) != "rate"  # a span may stand over the value's rate
            nearby = [*spans[column : column + 1 + centred], *spans[:column][::-1]]
            span = next(filter(None, nearby), f"column {column + 1}")
            result.append(f"{span} {name}" if name and names.count(name) > 1 else name)
        return result

    def _namings(self) -> list[list[int]]:
        """The columns that a header may name: it may leave out empty ones, rates and an index."""
        filled = [column for column in range(self.width) if not all(is_gap(row[column]) for row in self.rows)]
        unrated = [column for column in filled if column not in self._rates]
        without_index = [filled[1:], unrated[1:]] if is_counter(self._columns[0]) else []
        return [list(range(self.width)), filled, unrated, *without_index]

    @cached_property
    def _columns(self) -> Array:
        return sampled(self.rows)

    @cached_property
    def _rates(self) -> set[int]:
        return rate_columns(self._columns)

    def _splittings(self, line: Line) -> list[list[str]]:
        """Between spaces, a name may have several words. A comment need not use the rows' separator."""
        text = re.sub(r"^\s*(columns|variables|fields)\s*[:=]", "", line.bare, flags=re.I)
        words = [word for word in split(text, " ") if word != "#"]
        by_gaps = [cell.strip('"') for cell in re.split(r"\s*(?<!\|)\|(?!\|)\s*|\s{2,}|\t", text.strip()) if cell]
        others = [by_gaps, words, NAME_OF_SEVERAL_WORDS.findall(" ".join(words)), split(text, ",")]
        if line.separator == " ":
            return others
        return [split(text, line.separator), *(others if line.is_comment else [])]

    def _may_be_names(self, cells: list[str]) -> bool:
        if all(map(UNITS.fullmatch, cells)) or (self.width > 1 and not any(cells[1:])):
            return False
        return names_x(cells[:1]) or not any(is_number(cell) or "=" in cell for cell in cells)

    def _by_position(self, line: Line) -> list[str]:
        """Each word goes to the column that it stands nearest to."""
        spans = [span for _, span in placed_words(self.full_row.text)]
        names: list[list[str]] = [[] for _ in spans]
        for word, (start, end) in placed_words(line.bare):
            distances = [max(start, left) - min(end, right) for left, right in spans]
            names[distances.index(min(distances))].append(word)
        return [" ".join(words) for words in names]
