"""Find the table in a text file: its separator, its header and its rows."""

import csv
import re
from dataclasses import dataclass
from itertools import pairwise
from typing import BinaryIO

from ratecheck.errors import InputError
from ratecheck.rates.numbers import decimal_marks, is_number, to_number

MOST_BYTES = 16 * 2**20
SEPARATORS = ["\t", ";", "|", "&", " ", ","]  # a tie goes to the earlier: 0,25 0,5 has two cells
SUMMARY = re.compile(r"(mean|average|avg|median|total|sum|overall|fit|slope|order|rate|eoc|expected|theor)", re.I)
COMMENT = re.compile(r"^\s*(?!#N/A|#[A-Z/0]+[!?])[#%!]+")  # but not a spreadsheet's #DIV/0!
NAME = re.compile(r"(?:L\S+|H\d|max|rel\S*|abs\S*|rms|mesh|step) (?:err\w*|norm|size)\b|\S+", re.I)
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
    data = _without_titles(data, split)
    first, widest = data[0], max(data, key=lambda i: len(split[i]))
    width = len(split[widest])
    while first and not _is_comment(lines[first - 1][1]) and _is_row(split[first - 1], width):
        first -= 1
    body = [i for i in range(first, len(lines)) if not _is_comment(lines[i][1])]
    while len(body) > 1 and not _is_row(split[body[-1]], width):
        body.pop()
    header = _find_header(lines[:first], separator, width)
    width, rows = max(width, len(header)), []
    for i in body:
        if not any(map(is_number, split[i])):
            raise InputError(f"Line {lines[i][0]} interrupts the table with {lines[i][1][:40]!r}; give one table.")
        cells = split[i] if separator != " " or len(split[i]) >= width else _align(lines[i], lines[widest])
        rows.append(cells + [""] * (width - len(cells)))
    if 0 < len(header) < width:
        header = _widen(header, rows, lines[widest][0])
    names = header or [""] * width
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
    text = COMMENT.sub("", text[:10_000], count=1).partition("\\\\")[0]  # LaTeX ends a row so
    if separator == " ":
        text = text.replace("\t", " ").strip()
    elif separator == "|":
        text = text.strip().strip("|")
    cells = next(csv.reader([text], delimiter=separator, skipinitialspace=True), [])
    return [cell.strip().strip("*`") for cell in cells]


def _is_comment(text: str) -> bool:
    return bool(COMMENT.match(text))


def _is_data(cells: list[str]) -> bool:
    """Two numbers, and not a sentence that happens to hold them."""
    numbers = sum(map(is_number, cells))
    return numbers >= 2 and numbers >= sum(any(map(str.isalpha, cell)) and not is_number(cell) for cell in cells)


def _without_titles(data: list[int], split: list[list[str]]) -> list[int]:
    """A line with two numbers is a title if it has words too, and a line of words alone follows it."""
    for start, (line, following) in enumerate(pairwise(data), 1):
        if all(is_number(cell) for cell in split[line] if cell):
            break
        if any(not any(map(is_number, cells)) for cells in split[line + 1 : following]) and start < 3:
            return data[start:]
    return data


def _is_row(cells: list[str], width: int) -> bool:
    """Whether a line above or below the table belongs to it. A broken row does, so that it is not lost."""
    first = next((cell for cell in cells if cell), "")
    if SUMMARY.match(first) or first.endswith((":", "=")):
        return False
    return is_number(first) or (len(cells) == width and any(map(is_number, cells)))


def _find_header(above: list[Line], separator: str, width: int) -> list[str]:
    """The nearest of the three lines above the rows that can name the columns, skipping a line of units."""
    for _, text in above[:-4:-1]:
        candidates = [_split(text, separator)]
        if separator == " ":  # names may hold single spaces
            bare = COMMENT.sub("", text).strip()
            candidates = [re.split(r"\s{2,}|\t", bare), *candidates, NAME.findall(bare)]
        if _is_comment(text):  # savetxt's header need not use its separator
            candidates += [_split(text, mark) for mark in ", "]
        for cells in candidates:
            fits = len(cells) == width or separator != " "
            title = not any(cells[1:]) or cells[0].endswith((":", "=")) or cells[-1] == "="
            units = all(re.fullmatch(r"([\[(].*[\])])?", cell) for cell in cells)
            if fits and not (title or units or _is_data(cells)):
                return cells
    cells = _split(above[-1][1], separator) if above else []
    return cells if separator == " " and len(cells) == width - 1 > 1 else []  # as pandas prints a frame


def _widen(header: list[str], rows: list[list[str]], line: int) -> list[str]:
    """A header may leave out an index on the left, or empty columns on the right."""
    missing = len(rows[0]) - len(header)
    if not any(cell for row in rows for cell in row[len(header) :]):
        return header + [""] * missing
    if missing == 1 and is_index([row[0] for row in rows]):
        return ["", *header]
    raise InputError(f"Line {line} has {len(rows[0])} cells, but the header names {len(header)} columns.")


def is_index(cells: list[str]) -> bool:
    whole = [re.sub(r"[.,]0+$", "", cell) for cell in cells]
    return any(whole == [str(start + row) for row in range(len(cells))] for start in (0, 1))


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
