"""The tokeniser: bytes become lines, and lines become cells."""

import csv
import re
from dataclasses import dataclass
from functools import cached_property
from typing import BinaryIO

from bs4.dammit import UnicodeDammit

from ratecheck.errors import InputError
from ratecheck.rates.reading.numbers import is_number, is_word

MOST_BYTES = 16 * 2**20
LONGEST_LINE = 10_000
SEPARATORS = ["\t", ";", "|", "&", ",", " "]  # a tie goes to the earlier
COMMENT = re.compile(r"^\s*(?!#N/A|#[A-Z/0]+[!?])([#%!]+|//)")  # but not a spreadsheet's #DIV/0!
RULE = re.compile(r"[\s\-=+:|;,_*~#\"&\u2500-\u257f]*")
WORD = re.compile(r'(?:"[^"]*"|\|\|[^|]+\|\||[^\s|])+')  # quotes and norm bars hold words together

BRACKETED_RATE = re.compile(r"(?<=[\d}]) +\((-*|-?[\d.,]+)\)")  # as in 1.2e-3 (2.01)

# Decoration that says nothing about the numbers, and what takes its place.
DECORATION = [
    (r"\x1b\[[\d;]*m", ""),  # a terminal's colours
    (r"[│┃║┆]", "|"),
    (r"\\\\(\[\w+\])?|\\(hline|\w+rule|cline)(\(\w+\))?(\{[^}]*\})?|\\(begin|end|caption|label)\b.*|\$|\\[,;!]", ""),
    (r"\\multirow\{[^}]*\}\{[^}]*\}\{([^}]*)\}", r"\1"),
    (
        r"\\multicolumn\{(\d\d?)\}\{[^}]*\}\{((?:[^{}]|\{[^{}]*\})*)\}",
        lambda match: match[2] + "&" * (int(match[1]) - 1),
    ),
    (r"\\[dt]?frac\{(\d+)\}\{(\d+)\}", r"\1/\2"),
    (r"\\(?:num|text\w*|math\w*|emph)\{([^{}]*)\}", r"\1"),
    (r"\s*\\(times|cdot)\s*", "x"),
    (r"\\\|", "‖"),
    (r"np\.\w+\(([^()]*)\)|\barray(?=\()", lambda match: match[1] or ""),
]


@dataclass(frozen=True)
class Line:
    number: int
    text: str
    separator: str

    @cached_property
    def is_comment(self) -> bool:
        return bool(COMMENT.match(self.text))

    @cached_property
    def bare(self) -> str:
        """Without the mark of a comment, but with every character in its place."""
        return COMMENT.sub(lambda mark: " " * len(mark[0]), self.text, count=1)

    @cached_property
    def cells(self) -> list[str]:
        return split(self.bare, self.separator)

    @cached_property
    def numbers(self) -> int:
        return sum(map(is_number, self.cells))

    @cached_property
    def words(self) -> int:
        return sum(map(is_word, self.cells)) if self.numbers < len(self.cells) else 0


def read_lines(file: BinaryIO) -> list[Line]:
    """Without blank lines and rules."""
    content = file.read(MOST_BYTES + 1)
    if len(content) > MOST_BYTES:
        raise InputError(f"The table is larger than the limit of {MOST_BYTES // 2**20} MiB.")
    text = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252", "latin-1"]).unicode_markup or ""
    if "\0" in text:
        raise InputError("The file is not text. If it is a spreadsheet, save it as CSV.")
    lines = []
    for number, line in enumerate(text.splitlines(), 1):
        if len(line) > LONGEST_LINE:
            raise InputError(f"Line {number} is longer than the limit of {LONGEST_LINE:,} characters.")
        if not RULE.fullmatch(line := _undecorated(line)):
            lines.append((number, line))
    sample = [line for _, line in lines[:: len(lines) // 500 + 1] if not COMMENT.match(line)]
    separator = max(SEPARATORS, key=lambda mark: sum(_fitness(split(line, mark)) for line in sample))
    return [Line(number, line, separator) for number, line in lines]


def split(text: str, separator: str) -> list[str]:
    if separator == " ":
        return [cell for cell, _ in placed_words(text)]
    if separator == "|":
        text = re.sub(r"\|\|([^|]+)\|\|(?=[_ ])", r"‖\1‖", text).strip().removeprefix("|").removesuffix("|")
    cells = next(csv.reader([text], delimiter=separator, skipinitialspace=True), [])
    return [BRACKETED_RATE.sub("", cell.strip(" \t*`")) for cell in cells]


def placed_words(text: str) -> list[tuple[str, tuple[int, int]]]:
    """The cells between spaces, without the punctuation of a list, and where each starts and ends."""
    words = ((match[0].strip("\"',;:=[]"), match.span()) for match in WORD.finditer(text.expandtabs()))
    return [(_unbracketed(word), span) for word, span in words if word]


def _unbracketed(word: str) -> str:
    inner = word.strip("()[],")
    return inner if inner != word and not is_word(inner) else word


def _undecorated(line: str) -> str:
    if re.search(r"[\\$\x1b(\u2500-\u257f]", line):
        for pattern, replacement in DECORATION:
            line = re.sub(pattern, replacement, line)  # type: ignore[call-overload]
    return line


def _fitness(cells: list[str]) -> int:
    """The right separator leaves many numbers, and few scraps of numbers."""
    numbers = sum(map(is_number, cells))
    scraps = sum(cell == "&" or (cell[:1].isdigit() and not is_number(cell)) for cell in cells)
    return max(numbers - scraps, 0)
