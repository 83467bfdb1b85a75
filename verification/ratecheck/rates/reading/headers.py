"""The names of a grid's columns, from the lines above it."""

import re
from collections.abc import Iterator
from itertools import product

from ratecheck.errors import InputError
from ratecheck.rates.reading.lines import Line, split
from ratecheck.rates.reading.names import X_KINDS, Kind, kind_of
from ratecheck.rates.reading.numbers import is_gap, is_number
from ratecheck.rates.reading.patterns import is_counter, rate_columns
from ratecheck.rates.reading.table import sampled, spread

REACH = 6  # lines above the rows that may be the header
UNITS = re.compile(r"([\[(].*[\])]?)?")
SETTING = re.compile(r"\W*\w+\s*[:=]\s*[-\d.]")  # h = 0.25
PREAMBLE = re.compile(r"^\s*(columns|variables|fields)\s*[:=]", re.I)
WIDE_GAP = re.compile(r"\s*(?<!\|)\|(?!\|)\s*|\s{2,}|\t")  # a single bar, several spaces, or a tab
VARIABLES = re.compile(r'variables\s*=((?:[\s,]*"[^"]*")+)', re.I)  # Tecplot's list, on any number of lines
NAMED_ERROR = re.compile(r"\S+(?: err\w*)?", re.I)  # velocity error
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

    headers = {}  # by their place in `above`, the nearest first
    for at in range(len(above))[::-1][:REACH]:
        if readings := list(grid.readings(above[at], above[at - 1] if at else None)):
            headers[at] = max(readings, key=grid.agreement)
    if not headers:
        return [], above
    at = max(headers, key=lambda at: _likeness(headers[at]))
    names = headers[at]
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
    return all(_likeness(names))


def _likeness(names: list[str]) -> tuple[bool, bool]:
    """To a header: whether x is named, and whether something else is that tables hold."""
    return names_x(names), any(kind_of(name) not in (*X_KINDS, "unknown") for name in names)


class _Grid:
    def __init__(self, rows: list[list[str]], full_row: Line) -> None:
        self.full_row, self.width = full_row, len(rows[0])
        numbers = sampled(rows)
        self.rates = rate_columns(numbers)
        self.has_index = is_counter(numbers[0])
        self.filled = [column for column in range(self.width) if not all(is_gap(row[column]) for row in rows)]

    def readings(self, line: Line, upper: Line | None) -> Iterator[list[str]]:
        """The ways in which this line can name the columns, the likeliest first."""
        if SETTING.match(line.bare):
            return
        splittings = _splittings(line)
        if upper and line.separator == " " and not upper.text[: len(line.text.rstrip())].strip():
            splittings.insert(0, line.cells + _splittings(upper)[0])  # pandas names its index on a line below
        for cells in filter(self._may_be_names, splittings):
            for columns, names in product(self._namings(), (cells, list(filter(None, cells)))):
                if len(names) == len(columns):
                    yield spread(names, columns, self.width)
        if not self._may_be_names(line.cells):
            return
        if line.separator != " " and names_x(line.cells):
            yield line.cells
        both_aligned = line.separator == " " and "  " in line.bare.strip() and "  " in self.full_row.text
        if both_aligned:
            placed = self._by_position(line)
            if is_surely_a_header(placed) or (names_x(placed) and all(placed)):
                yield placed

    def agreement(self, names: list[str]) -> tuple[tuple[bool, bool], int, int]:
        """Of two readings of a line, the better has fewer names that the numbers contradict, or else more names."""
        contradictions = sum(self._contradicts(column, kind_of(name)) for column, name in enumerate(names))
        return _likeness(names), -contradictions, sum(map(bool, names))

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

    def _contradicts(self, column: int, kind: Kind) -> bool:
        if column in self.rates:
            return kind not in ("rate", "unknown", "degree")
        if column == 0 and self.has_index:
            return kind in (*X_KINDS, "error", "rate")
        return kind == "rate"

    def _namings(self) -> list[list[int]]:
        """The columns that a header may name: it may leave out empty ones, rates and an index."""
        unrated = [column for column in self.filled if column not in self.rates]
        without_index = [self.filled[1:], unrated[1:]] if self.has_index else []
        return [list(range(self.width)), self.filled, unrated, *without_index]

    def _may_be_names(self, cells: list[str]) -> bool:
        if all(map(UNITS.fullmatch, cells)) or (self.width > 1 and not any(cells[1:])):
            return False
        return names_x(cells[:1]) or not any(is_number(cell) or "=" in cell for cell in cells)

    def _by_position(self, line: Line) -> list[str]:
        """Each word goes to the column that it stands nearest to."""
        names: list[list[str]] = [[] for _ in self.full_row.spans]
        for word, (start, end) in zip(line.cells, line.spans, strict=True):
            distances = [max(start, left) - min(end, right) for left, right in self.full_row.spans]
            names[distances.index(min(distances))].append(word)
        return [" ".join(words) for words in names]


def _splittings(line: Line) -> list[list[str]]:
    """Between spaces, a name may have several words. A comment need not use the rows' separator."""
    text = PREAMBLE.sub("", line.bare)
    words = [word for word in split(text, " ") if word != "#"]
    by_gaps = [cell.strip('"') for cell in WIDE_GAP.split(text.strip()) if cell]
    grouped = [pattern.findall(" ".join(words)) for pattern in (NAME_OF_SEVERAL_WORDS, NAMED_ERROR)]
    others = [by_gaps, words, *grouped, split(text, ",")]
    if line.separator == " ":  # rates in brackets are no cells, but may have their names
        return others + [[name for name in names if kind_of(name) != "rate"] for names in others]
    return [split(text, line.separator), *(others if line.is_comment else [])]
