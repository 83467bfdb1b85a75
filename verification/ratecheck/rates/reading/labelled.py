"""Tables spread over a log, in which each number has its label: `h = 0.25, error: 0.243`."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass

from ratecheck.rates.reading.lines import Line
from ratecheck.rates.reading.names import X_KINDS, kind_of
from ratecheck.rates.reading.numbers import is_number
from ratecheck.rates.reading.table import Row, Table

CLOCK = re.compile(r"\d{4}[-/]\d\d[-/]\d\dT?|\d+:\d\d:\d\d([.,]\d+)?|\[\d+\](?=\s*[:=])")  # or an index: e[3] =
NUMBER = re.compile(
    r"""(?<![\w^.{+-]) (?<!\b(?-i:[LH])\ )                       # no part of a name such as L2, L^2 or L 2
    (?P<cell> [-+]? (\.?\d ([\d.,/^x] | [ed][-+]?(?=\d) | (?<=\^)-)* (?<![.,/x]) | nan | inf) )
    (?: \ ?(?P<noun> cells | elements | dofs | unknowns | nodes | points | degrees\ of\ freedom | steps | samples
        | intervals | iterations | m?s | secs? | seconds) \b (?!\s*[:=]?\s*[-\d])  # a label after its number
      | (?![\w^] | [.,]\d | -[^\W\d]) )""",
    re.IGNORECASE | re.VERBOSE,
)
LONGEST_LABEL = 100
LEAD_IN = re.compile(r".*(\b(for|with|at|on|using|and|info)\s|[\]:,|])\s*(?=\S)", re.I)  # as in "Solving with N = 8"
PUNCTUATION = re.compile(r"""^([\s,;:=)\]}{(\[>-]|\|(?!\|))+|([\s:=.(\[]|\bis\b)+$|["']""")


@dataclass(frozen=True)
class _Item:
    line: int
    label: str
    cell: str


def read_labelled(lines: list[Line]) -> Table | None:
    """One row for each time that x is given. Labels that come more often belong to some inner loop."""
    items = [item for line in lines for item in _items(line)]
    counts = Counter(item.label for item in items)
    levels = _number_of_levels(counts, items)
    if levels < 2:
        return None
    names = [label for label, count in counts.items() if _is_column(label, count, levels)]

    records: list[dict[str, _Item]] = [{}]
    for item in items:
        if item.label in records[-1]:
            records.append({})
        if item.label in names:
            records[-1][item.label] = item
    headings = _headings(lines, {item.line for record in records for item in record.values()})
    return Table(names, [_row(record, names, headings) for record in records])


def _is_column(label: str, count: int, levels: int) -> bool:
    """Labels that come rarely are settings, but an error that is missing on some levels must not be lost."""
    return 1 < count <= levels and (2 * count >= levels or kind_of(label) == "error")


def _row(record: dict[str, _Item], names: list[str], headings: dict[int, str]) -> Row:
    first = min(item.line for item in record.values())
    items = [record.get(name, _Item(first, name, "")) for name in names]
    return Row(first, [item.cell for item in items], headings.get(first, ""), [item.line for item in items])


def _items(line: Line) -> list[_Item]:
    """Numbers after a colon or an equals sign, and all of them if the line names x or an error."""
    text, start = CLOCK.sub("", line.bare), 0
    found: dict[str, _Item] = {}
    stated = []
    for match in NUMBER.finditer(text):
        if not is_number(match["cell"]):
            continue
        lead, start = text[start : match.start()], match.end()
        label = _label(lead, match["noun"])
        if found and (not label or label in found):  # the next entry of a list, or the rate of each error
            previous = next(reversed(found))[:LONGEST_LABEL]
            label = f"{label or previous} {len(found) + 1}"
        if label:
            found[label] = _Item(line.number, label, match["cell"])
        if label and lead.rstrip(" [").endswith((":", "=")):
            stated.append(found[label])
    belongs_to_the_study = any(kind_of(label) in (*X_KINDS, "error") for label in found)
    return list(found.values()) if belongs_to_the_study else stated


def _label(lead: str, noun: str | None) -> str:
    label = " ".join(PUNCTUATION.sub("", lead.replace('"', "")[-LONGEST_LABEL:]).split())
    if kind_of(short := LEAD_IN.sub("", label)) in X_KINDS:
        return short
    return noun if noun and kind_of(label) != "error" else label


def _number_of_levels(counts: Counter[str], items: list[_Item]) -> int:
    """How often a changing x is given, or else an error, or else anything."""
    values = defaultdict(set)
    for item in items:
        values[item.label].add(item.cell)
    for kinds in (X_KINDS, ("error",), ("unknown", "value")):
        if found := [count for label, count in counts.items() if kind_of(label) in kinds and len(values[label]) > 1]:
            return Counter(found).most_common(1)[0][0]
    return 0


def _headings(lines: list[Line], used: set[int]) -> dict[int, str]:
    """For each used line, the rarest of the unused lines just above it: a heading, rather than a progress message."""
    shapes = {line.number: re.sub(r"\d+", "", line.text) for line in lines}
    counts = Counter(shapes.values())
    headings, above = {}, list[Line]()
    for line in lines:
        if line.number not in used:
            above.append(line)
        elif above:
            rarest = min(reversed(above), key=lambda other: counts[shapes[other.number]])
            headings[line.number], above = rarest.bare.strip(" \t:*=-"), []
    return headings
