"""The claims that did not pass, grouped by what they say about the cause."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from ratecheck.results import Entry

NUMBER = re.compile(r"(?<![\w.])[-+]?\d+(\.\d+)?(e[-+]?\d+)?")
QUOTED = re.compile(r'"[^"]*"')  # the name of a seeded fault, in which numbers count
SEVERITY = ("error", "fail", "inconclusive", "skipped")


@dataclass(frozen=True)
class Failures:
    """Claims with one cause, or with the same reason."""

    entries: list[Entry]

    @property
    def example(self) -> Entry:
        return min(self.entries, key=lambda entry: (SEVERITY.index(entry.verdict), not entry.implied))

    @property
    def others(self) -> list[Entry]:
        return [entry for entry in self.entries if entry is not self.example]

    @property
    def cause(self) -> str | None:
        return self.example.cause


def grouped_failures(entries: Sequence[Entry]) -> list[Failures]:
    """Named causes come first, and among them the one that explains most."""
    groups = defaultdict(list)
    for entry in entries:
        if entry.verdict != "pass":
            groups[_key(entry)].append(entry)

    def rank(failures: Failures) -> tuple[bool, int, int]:
        return not failures.cause, SEVERITY.index(failures.example.verdict), -len(failures.entries)

    return sorted(map(Failures, groups.values()), key=rank)


def _key(entry: Entry) -> tuple[str, ...]:
    """Two problems give one cause with slightly different figures."""
    if entry.cause is None:
        return entry.verdict, entry.reason
    return NUMBER.sub("", entry.cause), *QUOTED.findall(entry.cause)
