"""Tables with a row per level: that of one rate, and that of everything a study measured."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeGuard

import numpy as np

from ratecheck.rates.levels import Levels, merge_levels
from ratecheck.report.cells import Row
from ratecheck.results import Entry, Figures, Measurements, RateEntry

Column = tuple[str, list[str]]  # a heading and cells
ORDER = "order in"


def plottable(entry: Entry) -> TypeGuard[RateEntry]:
    return isinstance(entry, RateEntry) and any(entry.error)


def plotted_levels(entry: RateEntry, figures: Figures | None = None) -> Levels:
    """The levels with a logarithm: the entry's, or those of other figures for the same claim."""
    table = figures or entry.figures
    levels = merge_levels(table.x, table.error, entry.variable, entry.dim)
    return levels[levels.error > 0]


def level_rows(entry: RateEntry) -> list[Row]:
    levels = plotted_levels(entry)
    columns = zip(levels.x, levels.error, ["", *(f"{slope:.3f}" for slope in levels.slopes)], strict=True)
    return [
        {
            entry.x_name: f"{x:.4g}",
            f"{entry.error_name} ": f"{error:.3e}",  # the space keeps two equal names apart
            "local order": slope,
            "in the fit": "used" if x in (entry.levels or []) else "cut",
        }
        for x, error, slope in columns
    ]


@dataclass(frozen=True)
class StudyTable:
    measurements: Measurements
    claims: list[Entry]  # that share the study

    @property
    def name(self) -> str:
        return self.measurements.study

    @property
    def has_replicates(self) -> bool:
        return len(set(self.measurements.level)) < len(self.measurements.level)

    @property
    def columns(self) -> list[Column]:
        """Headings and cells: the mean of each quantity on each level, and the local order of each rate."""
        columns = [("level", list(dict.fromkeys(self.measurements.level)))]
        rates = {(entry.error_name, entry.x_name): entry for entry in self.claims if isinstance(entry, RateEntry)}
        means = {name: self.means_of(name) for name in self.measurements.quantities}
        for name, values in means.items():
            columns.append((name, _cells(values, ".4g")))
            for (error, x), entry in rates.items():
                if error == name and x in means:
                    orders = entry.direction * (entry.dim or 1) * np.array(local_orders(means[x], values))
                    columns.append((f"{ORDER} {x}", _cells(orders.tolist(), ".2f")))
        if np.isfinite(self.seconds).any():
            columns.append(("seconds", _cells(self.seconds, ".3g")))
        return columns

    @property
    def seconds(self) -> list[float]:
        seconds, trials = self.claims[0].solve_seconds or [], len(self.measurements.level)
        return self._means(seconds if len(seconds) == trials else [None] * trials)

    def means_of(self, name: str) -> list[float]:
        return self._means(self.measurements.quantities.get(name, [None] * len(self.measurements.level)))

    @property
    def headings(self) -> list[str]:
        return [heading for heading, _ in self.columns]

    @property
    def rows(self) -> list[tuple[str, ...]]:
        return list(zip(*(cells for _, cells in self.columns), strict=True))

    def _means(self, values: Sequence[float | None]) -> list[float]:
        by_level = defaultdict(list)
        for level, value in zip(self.measurements.level, values, strict=True):
            by_level[level].append(np.nan if value is None else value)
        return [sum(value / len(draws) for value in draws) for draws in by_level.values()]


def study_tables(entries: Sequence[Entry]) -> list[StudyTable]:
    tables: list[StudyTable] = []
    for entry in entries:
        if entry.measurements and entry.measurements.quantities:
            shared = next((table for table in tables if table.measurements == entry.measurements), None)
            if shared:
                shared.claims.append(entry)
            else:
                tables.append(StudyTable(entry.measurements, [entry]))
    return tables


def local_orders(x: list[float], error: list[float]) -> list[float]:
    with np.errstate(all="ignore"):
        return [np.nan, *(np.diff(np.log(error)) / np.diff(np.log(x)))]


def _cells(values: Sequence[float], style: str) -> list[str]:
    return [format(value, style) if np.isfinite(value) else "" for value in values]
