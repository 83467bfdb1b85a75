"""The log-log plot of `ratecheck fit`: one line for each series."""

from pathlib import Path

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ratecheck.errors import InputError
from ratecheck.rates.extrapolation import Extrapolation
from ratecheck.rates.levels import merge_levels
from ratecheck.rates.outcomes import Outcome
from ratecheck.report.cells import printable
from ratecheck.report.plots import STYLE, label_log_axes

MARKERS = "os^Dv"  # each serves one round of the ten colours


def plot_outcomes(outcomes: list[Outcome], dim: float | None, title: str, file: Path) -> None:
    """Levels that the order was read from are filled, and the claimed slopes are dashed."""
    drawn = [outcome for outcome in outcomes if any(_errors(outcome))]
    if not drawn:
        raise InputError("All errors are zero, so there is nothing to plot on logarithmic axes.")
    y_name = drawn[0].series.column if len(drawn) == 1 else "error"
    if isinstance(drawn[0].result, Extrapolation):
        y_name = "distance from the limit"
    with rc_context(STYLE):
        figure = Figure(figsize=(5.6, 3.6))
        axes = figure.add_subplot(xscale="log", yscale="log")
        for index, outcome in enumerate(drawn):
            _draw(axes, outcome, dim, colour=f"C{index % 10}", marker=MARKERS[index // 10 % len(MARKERS)])
        label_log_axes(axes, drawn[0].series.x_name, y_name, title)
        axes.legend(loc="upper left", bbox_to_anchor=(1.02, 1), frameon=False)
        kind = file.suffix.lower()[1:]
        metadata = {"Date": None} if kind == "svg" else None
        figure.savefig(file, format=kind, dpi=150, metadata=metadata, bbox_inches="tight")


def _errors(outcome: Outcome) -> list[float]:
    limit = outcome.result.limit if isinstance(outcome.result, Extrapolation) else 0
    return [abs(value - limit) for value in outcome.series.values]


def _draw(axes: Axes, outcome: Outcome, dim: float | None, colour: str, marker: str) -> None:
    series, result, errors = outcome.series, outcome.result, _errors(outcome)
    levels = merge_levels(series.x, errors, series.variable, dim)
    levels = levels[levels.error > 0]
    used = np.isin(levels.x, result.levels)
    if levels.count.max() > 1:
        axes.plot(series.x, np.ma.masked_equal(errors, 0), ".", color=colour, alpha=0.3)
    axes.plot(levels.x, levels.error, marker + "-", color=colour, markerfacecolor="white")
    label = f" {series.name}: {_summary(outcome)}"  # without the space, a name with a leading _ would be hidden
    axes.plot(levels.x[used], levels.error[used], marker, color=colour, label=printable(label))
    if outcome.claimed:
        anchor = np.flatnonzero(used)[-1] if used.any() else -1
        slope = levels.error[anchor] * np.exp(-outcome.claimed * (levels.refinement - levels.refinement[anchor]))
        axes.plot(levels.x, slope, "--", color=colour, linewidth=0.8)


def _summary(outcome: Outcome) -> str:
    result = outcome.result
    found = "no order" if result.order is None else f"order {result.order:.3g}"
    if getattr(result, "exponential", False):
        found = "exponential"
    return f"{found}, claimed {outcome.claimed:.3g}, {result.verdict}" if outcome.claimed else found
