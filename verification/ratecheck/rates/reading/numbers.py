"""Numbers as people and programs write them: 1.5e-06, 1.5D-06, 0,25, 1/16, 2^-4, 1,024, 1.5(-6), 16x16."""

import math
import re
from collections.abc import Iterable

SIGNS = str.maketrans(
    {"\N{MINUS SIGN}": "-", "\N{EN DASH}": "-", "\N{MULTIPLICATION SIGN}": "x", "\N{MIDDLE DOT}": "x"}
)
FULL_WIDTH = {code + 0xFEE0: code for code in range(ord("!"), ord("~") + 1)}
GROUPING = re.compile(
    r"(?<=\d)[ '\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}\N{RIGHT SINGLE QUOTATION MARK}](?=\d{3}(?!\d))"
)
DIGITS = r"(?:\d+|\d*[.,]\d+|\d+\.|[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?|[1-9]\d{0,2}(?:\.\d{3})+(?:,\d+)?)"
DECIMAL = re.compile(
    rf"(?P<digits>[+-]?{DIGITS})"
    r"(?:[ed]\s?(?P<power>[+-]?\d+)|\s*[x*]\s*10\^[({]?(?P<tens>[+-]?\d+)[)}]?|\((?P<bracketed>[+-]\d+)\))?(?: ?%)?"
)
GRID = re.compile(r"(\d+)(?:\s*x\s*\d+){1,2}")  # counts as its first side
PLAIN = re.compile(r"[+-]?(\d+|0\.\d+|\d+\.?\d*[eE][+-]?\d+|\d+\.\d{4,})", re.ASCII)  # most cells; none is in doubt
RATIO = re.compile(r"(\d+)\s*/\s*(\d*[1-9]\d*)")
POWER = re.compile(r"([1-9]\d?)(?:\^|\*\*)[({]?([+-]?\d{1,2})[)}]?")
SPECIAL = re.compile(r"[+-]?(?:nan|inf|infinity)")
GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")  # 1,024: a thousand, or about one
OTHER_MARK = {".": ",", ",": "."}
GAP = re.compile(r"[-./?_\N{EM DASH}]*|\*|n/?a|none|null|missing")  # several stars are Fortran's overflow


def normal(cell: str) -> str:
    return GROUPING.sub("", cell.translate(FULL_WIDTH).strip(" $").lower().translate(SIGNS))


def is_number(cell: str) -> bool:
    if PLAIN.fullmatch(cell):
        return True
    text = normal(cell)
    return any(pattern.fullmatch(text) for pattern in (DECIMAL, RATIO, POWER, GRID, SPECIAL))


def is_gap(cell: str) -> bool:
    """Whether the cell is empty, or holds a mark that says so."""
    return bool(GAP.fullmatch(normal(cell)))


def is_word(cell: str) -> bool:
    return not (is_number(cell) or is_gap(cell))


def rough_number(cell: str) -> float:
    """Only good for telling columns apart: NaN for what is no number, and a doubtful comma is decimal."""
    try:
        return to_number(cell, {"," if "," in cell else "."})
    except ValueError:
        return math.nan


def decimal_marks(cells: Iterable[str]) -> set[str]:
    """The marks that these cells prove to be decimal marks."""
    marks = set()
    for text in map(normal, set(cells)):
        if (match := DECIMAL.fullmatch(text)) and not GROUPED.fullmatch(text):
            found = re.findall("[.,]", match["digits"])
            if found:
                last = found[-1]
                marks.add(last if found.count(last) == 1 else OTHER_MARK[last])  # a decimal mark stands only once
    return marks


def to_number(cell: str, marks: set[str]) -> float:
    """`marks` are the decimal marks of the cell's surroundings, for when it does not show its own."""
    if PLAIN.fullmatch(cell):
        return float(cell)
    text = normal(cell)
    if match := RATIO.fullmatch(text):
        return float(match[1]) / float(match[2])
    if match := POWER.fullmatch(text):
        return float(match[1]) ** int(match[2])
    if match := GRID.fullmatch(text):
        return float(match[1])
    if SPECIAL.fullmatch(text):
        return float(text)
    if not (match := DECIMAL.fullmatch(text)):
        raise ValueError(f"{cell!r} is not a number" if cell else "the cell is empty")
    marks = decimal_marks([cell]) or marks
    mark_is_open = len(marks) > 1 or (not marks and "," in text)
    if GROUPED.fullmatch(text) and mark_is_open:
        raise ValueError(f"in {cell!r} the mark may be decimal or separate thousands; write it without grouping")
    mark = "," if marks == {","} else "."
    digits = match["digits"].replace(OTHER_MARK[mark], "").replace(",", ".")
    exponent = match["power"] or match["tens"] or match["bracketed"] or 0
    return float(f"{digits}e{exponent}")
