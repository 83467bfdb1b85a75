"""The tokeniser: bytes become lines, and lines become cells."""

import csv
import re
from collections.abc import Callable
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
WORD = re.compile(r'(?:"[^"]*"|\|\|[^|]+\|\||‖[^‖]+‖|[^\s|])+')  # quotes and norm bars hold words together
SAMPLED_LINES = 500  # are enough to find the separator

# What follows a number and is no cell of its own: 1.2e-3 (2.01), 1.2e-3 ± 1e-4, and the header's "error (rate)".
ASIDE = re.compile(
    r"(?<=[\d}]) +\( *(-*|-?\d*[.,]\d+) *\)"
    r"|(?<=\d) *(±|\+/?-) *\d+([.,]\d+(?![.\d]))?(e[-+]?\d+)?"
    r"|(?<=\w) \((order|rate|eoc)\)",
    re.IGNORECASE,
)

# Markup says nothing about the numbers. Each pattern is followed by what takes its place.
MAY_HAVE_MARKUP = re.compile(r"[\\$\x1b(\u2500-\u257f]|\|_| [x\N{MULTIPLICATION SIGN}] ")
MARKUP: list[tuple[str, str | Callable[[re.Match[str]], str]]] = [
    (r"\x1b\[[\d;]*m", ""),  # a terminal's colours
    (r"[│┃║┆]", "|"),
    (r"np\.\w+\(([^()]*)\)", r"\1"),
    (r"\barray(?=\()", ""),
    (r"\\\\(\[\w+\])?|\$|\\[,;!]", ""),  # from here on, LaTeX
    (r"\\(hline|\w+rule|cline)(\(\w+\))?(\{[^}]*\})?", ""),
    (r"\\(begin|end|caption|label)\b.*", ""),
    (r"\\multirow\{[^}]*\}\{[^}]*\}\{([^}]*)\}", r"\1"),
    (r"\\multicolumn\{(\d\d?)\}\{[^}]*\}\{((?:[^{}]|\{[^{}]*\})*)\}", lambda span: span[2] + "&" * (int(span[1]) - 1)),
    (r"\\[dt]?frac\{(\d+)\}\{(\d+)\}", r"\1/\2"),
    (r"\\(?:num|text\w*|math\w*|emph)\{([^{}]*)\}", r"\1"),
    (r"\s*\\(times|cdot)\s*|(?<=\d) [x\N{MULTIPLICATION SIGN}] (?=\d)", "x"),
    (r"\\pm", "±"),
    (r"\\%", "%"),
    (r"\\\|", "‖"),
    (r"(?<!\|)\|([^|]+)\|(?=_)", r"‖\1‖"),  # the bars of a seminorm, as in |e|_1, separate nothing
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
        """Without asides and the mark of a comment, but with every character in its place."""
        return ASIDE.sub(_blank, COMMENT.sub(_blank, self.text, count=1))

    @cached_property
    def spans(self) -> list[tuple[int, int]]:
        """Where each word starts and ends."""
        return [span for _, span in _placed_words(self.bare)]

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
    lines = {}
    for number, line in enumerate(text.splitlines(), 1):
        if len(line) > LONGEST_LINE:
            raise InputError(f"Line {number} is longer than the limit of {LONGEST_LINE:,} characters.")
        plain = _without_markup(line)
        if not RULE.fullmatch(plain):
            lines[number] = plain
    separator = _separator_of(list(lines.values()))
    return [Line(number, line, separator) for number, line in lines.items()]


def split(text: str, separator: str) -> list[str]:
    if separator == " ":
        return [cell for cell, _ in _placed_words(text)]
    if separator == "|":
        text = re.sub(r"\|\|([^|]+)\|\|(?=[_ ])", r"‖\1‖", text).strip().removeprefix("|").removesuffix("|")
    cells = next(csv.reader([text], delimiter=separator, skipinitialspace=True), [])
    return [cell.strip(" \t*`") or cell.strip() for cell in cells]  # without Markdown's emphasis


def _placed_words(text: str) -> list[tuple[str, tuple[int, int]]]:
    """The cells between spaces, without the punctuation of a list, and where each starts and ends."""
    words = ((match[0].strip("\"',;:=[]"), match.span()) for match in WORD.finditer(text.expandtabs()))
    return [(_unbracketed(word), span) for word, span in words if word]


def _unbracketed(word: str) -> str:
    inner = word.strip("()[],")
    return inner if inner != word and not is_word(inner) else word


def _blank(match: re.Match[str]) -> str:
    return " " * len(match[0])


def _without_markup(line: str) -> str:
    if MAY_HAVE_MARKUP.search(line):
        for pattern, replacement in MARKUP:
            line = re.sub(pattern, replacement, line)
    return line


def _separator_of(lines: list[str]) -> str:
    stride = len(lines) // SAMPLED_LINES + 1
    sample = [ASIDE.sub("", line) for line in lines[::stride] if not COMMENT.match(line)]
    return max(SEPARATORS, key=lambda mark: sum(_fitness(split(line, mark)) for line in sample))


def _fitness(cells: list[str]) -> int:
    """The right separator leaves many numbers, and few scraps of numbers."""
    numbers = sum(map(is_number, cells))
    scraps = sum(cell == "&" or (cell[:1].isdigit() and not is_number(cell)) for cell in cells)
    return max(numbers - scraps, 0)
