"""Several schemes on one instance: one table and one plot."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from ratecheck.report.tables import StudyTable, local_orders
from ratecheck.results import Entry

FOLDER = "comparisons"
SETTINGS, ERRORS = ("delta", "h", "gamma"), ("coefficient error", "state error")
HEADINGS = ("scheme", *SETTINGS, "coefficient error", "coefficient order", "state error", "state order", "seconds")
STYLES = ("s", ".3g", ".3g", ".3g", ".3e", ".2f", ".3e", ".2f", ".3g")


@dataclass(frozen=True)
class ComparisonTable:
    name: str
    summary: str
    schemes: dict[str, StudyTable]
    headings = HEADINGS

    @property
    def plot_file(self) -> str:
        return f"{FOLDER}/{self.name}.svg"

    @property
    def numbers(self) -> list[list[str | float | None]]:
        """A row per scheme and delta, with the means over the draws. The orders are in delta."""
        rows: list[list[str | float | None]] = []
        for scheme, study in self.schemes.items():
            columns = [study.means_of(name) for name in SETTINGS]
            for name in ERRORS:
                columns += [study.means_of(name), local_orders(study.means_of("delta"), study.means_of(name))]
            columns.append(study.seconds)
            rows += [[scheme, *(v if math.isfinite(v) else None for v in row)] for row in zip(*columns, strict=True)]
        return rows

    @property
    def rows(self) -> list[list[str]]:
        return [
            ["" if value is None else format(value, style) for value, style in zip(row, STYLES, strict=True)]
            for row in self.numbers
        ]


def comparison_tables(entries: Sequence[Entry]) -> list[ComparisonTable]:
    found: dict[tuple[str, str], dict[str, StudyTable]] = defaultdict(dict)
    for entry in entries:
        if (place := entry.comparison) and entry.measurements:
            found[place.name, place.summary][place.scheme] = StudyTable(entry.measurements, [entry])
    return [ComparisonTable(name, summary, schemes) for (name, summary), schemes in found.items()]
