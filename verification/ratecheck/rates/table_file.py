"""Find the table in a text file: its separator, its header and its rows."""

import csv
import re
from dataclasses import dataclass
from typing import BinaryIO

from ratecheck.errors import InputError
from ratecheck.rates.numbers import decimal_marks, is_number, to_number

MOST_BYTES = 16 * 2**20
SEPARATORS = ["\t", ";", "|", "&", " ", ","]  # a tie goes to the earlier: 0,25 0,5 has two cells
SUMMARY = re.compile(r"(mean|average|avg|median|total|sum|overall|fit|slope|order|rate|eoc|expected|theor)", re.I)
RULE = re.compile(r"[\s\-=+:|;,_\"\N{BOX DRAWINGS LIGHT HORIZONTAL}]*|\s*\\(hline|\w+rule|begin|end)\b.*")

Line = tuple[int, str]  # its number in the file, and its text


@dataclass(frozen=True)
class Table:
    names: list[str]  # "column 1" and so on, where there is no name
    named: list[bool]
    rows: list[list[str]]
    lines: list[int]

    def cells(self, column: int) -> list[str]:
        return [row[column] for row in self.rows]

    def numbers(self, column: int) -> list[float]:
        cells = self.cells(column)
        marks = decimal_marks(cells) or decimal_marks(cell for row in self.rows[:100] for cell in row)
        values = []
        for line, cell in zip(self.lines, cells, strict=True):
            try:
                values.append(to_number(cell, marks))
            except ValueError as cause:
                raise InputError(f"Line {line}, {self.names[column]!r}: {cause}.") from None
        return values


def read_table(file: BinaryIO) -> Table:
    lines = _lines(file)
    sample = [text for _, text in lines[:200] if not _is_comment(text)]
    separator = max(SEPARATORS, key=lambda mark: sum(_is_data(_split(text, mark)) for text in sample))
    split = [_split(text, separator) for _, text in lines]
    data = [i for i, cells in enumerate(split) if _is_data(cells) and not _is_comment(lines[i][1])]
    if not data:
        raise InputError("Found no table: no line holds two numbers.")
    header, first = _find_header(lines, split, data, separator)

    body = [i for i in range(first, len(lines)) if not _is_comment(lines[i][1])]
    while len(body) > 1 and _is_footer(split[body[-1]]):
        body.pop()
    widest = max(body, key=lambda i: len(split[i]) * _is_data(split[i]))
    width, rows = max(len(split[widest]), len(header) * (separator != " ")), []
    for i in body:
        if not any(map(is_number, split[i])):
            raise InputError(f"Line {lines[i][0]} interrupts the table with {lines[i][1][:40]!r}; give one table.")
        cells = split[i] if separator != " " or len(split[i]) >= width else _align(lines[i], lines[widest])
        rows.append(cells + [""] * (width - len(cells)))
    if header and len(header) < width and (separator != " " or len(header) > 1):
        header = _widen(header, rows, lines[widest][0])
    names = header if len(header) == width else [""] * width
    labels = [name or f"column {index + 1}" for index, name in enumerate(names)]
    return Table(labels, list(map(bool, names)), rows, [lines[i][0] for i in body])


def _lines(file: BinaryIO) -> list[Line]:
    content = file.read(MOST_BYTES + 1)
    if len(content) > MOST_BYTES:
        raise InputError(f"The table is larger than the limit of {MOST_BYTES // 2**20} MiB.")
    if b"\0" in content:
        raise InputError("The file is not UTF-8 text (UTF-16, or a spreadsheet?); save it as CSV UTF-8.")
    text = content.decode("utf-8-sig", errors="replace")
    return [(number, line) for number, line in enumerate(text.splitlines(), 1) if not RULE.fullmatch(line)]


def _split(text: str, separator: str) -> list[str]:
    text = re.sub(r"^\s*[#%!]+|\\\\.*$", "", text[:10_000])  # a comment sign, or LaTeX's end of row
    if separator == " ":
        text = text.replace("\t", " ").strip()
    elif separator == "|":
        text = text.strip().strip("|")
    cells = next(csv.reader([text], delimiter=separator, skipinitialspace=True), [])
    return [cell.strip().strip("*`") for cell in cells]


def _is_comment(text: str) -> bool:
    return text.lstrip().startswith(("#", "%", "!"))


def _is_data(cells: list[str]) -> bool:
    """Two numbers, and not a sentence that happens to hold them."""
    numbers = sum(map(is_number, cells))
    return numbers >= 2 and numbers >= sum(any(map(str.isalpha, cell)) and not is_number(cell) for cell in cells)


def _is_footer(cells: list[str]) -> bool:
    """A summary or a note. A row that starts with a number is data, however broken."""
    first = next((cell for cell in cells if cell), "")
    return bool(SUMMARY.match(first)) or not (is_number(first) or _is_data(cells))


def _find_header(lines: list[Line], split: list[list[str]], data: list[int], separator: str) -> tuple[list[str], int]:
    """The header's cells, and the index of the first row. Broken rows at the top count as rows."""
    first = data[0]
    while first and not _is_comment(lines[first - 1][1]) and is_number((split[first - 1] or [""])[0]):
        first -= 1
    width = max(len(split[i]) for i in data)
    for index in range(first - 1, max(first - 4, -1), -1):
        spaced = re.split(r"\s{2,}|\t", lines[index][1].lstrip("#%! ").strip())  # names may hold single spaces
        candidates = [spaced, split[index]] if separator == " " else [split[index]]
        if _is_comment(lines[index][1]):  # savetxt's header need not use its separator
            candidates += [_split(lines[index][1], mark) for mark in ", "]
        for cells in candidates:
            fits = len(cells) == width or (separator != " " and len(cells) > 1)
            if fits and not _is_data(cells) and not all(re.fullmatch(r"([\[(].*[\])])?", cell) for cell in cells):
                return cells, first
    return split[first - 1] if first and separator == " " and len(split[first - 1]) == width - 1 else [], first


def _widen(header: list[str], rows: list[list[str]], line: int) -> list[str]:
    """A header may leave out an index on the left, or empty columns on the right."""
    missing = len(rows[0]) - len(header)
    if not any(cell for row in rows for cell in row[len(header) :]):
        return header + [""] * missing
    if missing == 1 and is_index([row[0] for row in rows]):
        return ["", *header]
    raise InputError(f"Line {line} has {len(rows[0])} cells, but the header names {len(header)} columns.")


def is_index(cells: list[str]) -> bool:
    return any(cells == [str(start + row) for row in range(len(cells))] for start in (0, 1))


def _align(short: Line, full: Line) -> list[str]:
    """Place the cells of a row with gaps under those of a full row."""
    columns = [match.span() for match in re.finditer(r"\S+", full[1].expandtabs())]
    cells = [""] * len(columns)
    for match in re.finditer(r"\S+", short[1].expandtabs()):
        under = [i for i, (start, end) in enumerate(columns) if start < match.end() and match.start() < end]
        if len(under) != 1 or cells[under[0]]:
            raise InputError(f"Line {short[0]} has fewer cells than line {full[0]}; fill the gaps with '-'.")
        cells[under[0]] = match[0]
    return cells
