"""The log-log plot of a rate, and the overview of all orders."""

from collections.abc import Mapping
from io import BytesIO
from itertools import cycle
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, NullLocator

from ratecheck.report.cells import printable
from ratecheck.report.comparisons import ComparisonTable
from ratecheck.report.formulas import fraction
from ratecheck.report.tables import plotted_levels
from ratecheck.results import RateEntry

# Text stays text, which keeps the files small and users' names from being read as mathematics.
STYLE: Any = {"svg.fonttype": "none", "svg.hashsalt": "ratecheck", "text.parse_math": False, "font.size": 9}
STYLE |= {"axes.unicode_minus": False}
ROW_INCHES, BORDER_INCHES = 0.18, 0.45
SMALLEST_ORDER = 1 / 32  # at which the overview, with its logarithmic axis, shows all that are smaller


def plot_rate(entry: RateEntry, file: Path | BytesIO, kind: str) -> None:
    """The errors, the levels that the order was read from, the claimed slope, and the baseline if given."""
    levels = plotted_levels(entry)
    used = np.isin(levels.x, entry.levels or [])
    anchor = np.flatnonzero(used)[-1] if used.any() else -1
    slope = levels.error[anchor] * np.exp(-entry.theory * (levels.refinement - levels.refinement[anchor]))

    with rc_context(STYLE):
        figure = Figure(figsize=(5.6, 3.6))
        axes = figure.add_axes((0.15, 0.13, 0.82, 0.79), xscale="log", yscale="log")
        if levels.count.max() > 1:
            axes.plot(entry.x, np.ma.masked_equal(entry.error, 0), ".", color="C0", alpha=0.3, label="draws")
        if entry.error_bar:
            bars = 2 * np.abs(entry.error_bar)
            axes.errorbar(entry.x, entry.error, bars, fmt="none", capsize=5, label="2 standard errors")
        axes.plot(
            levels.x, levels.error, "o-", color="C0", markerfacecolor="white", label="measured" if used.all() else "cut"
        )
        if used.any() and entry.order is not None:
            axes.plot(levels.x[used], levels.error[used], "o", color="C0", label=f"used: order {entry.order:.3g}")
        if entry.baseline and any(entry.baseline.error):
            stored = plotted_levels(entry, entry.baseline)
            axes.plot(stored.x, stored.error, "x:", color="C1", label="baseline")
        axes.plot(levels.x, slope, "--", color="0.3", label=f"claimed: order {entry.theory:.3g}")
        label_log_axes(axes, entry.x_name, entry.error_name, f"{entry.id}: {entry.verdict}")
        axes.legend(loc="upper left" if levels.x[0] > levels.x[-1] else "upper right")
        figure.savefig(file, format=kind, dpi=150, metadata={"Date": None} if kind == "svg" else None)


def plot_comparison(table: ComparisonTable, file: BytesIO) -> None:
    with rc_context(STYLE):
        figure = Figure(figsize=(5.6, 3.6))
        axes = figure.add_axes((0.15, 0.13, 0.82, 0.79), xscale="log", yscale="log")
        for (scheme, study), marker in zip(table.schemes.items(), cycle("os^Dv")):
            label = f" {scheme}"  # without the space, a name with a leading _ would be hidden
            delta, error = study.means_of("delta"), study.means_of("coefficient error")
            axes.plot(delta, error, marker=marker, label=printable(label))
        label_log_axes(axes, "delta", "coefficient error", table.name)
        axes.legend(loc="upper left")
        figure.savefig(file, format="svg", metadata={"Date": None})


def label_log_axes(axes: Axes, x_name: str, y_name: str, title: str) -> None:
    for axis in (axes.xaxis, axes.yaxis):
        decades = np.ptp(np.log10(np.maximum(axis.get_data_interval(), axis.get_minpos())))  # a bar may cross 0
        axis.set_major_locator(LogLocator(subs=(1,) if decades > 2 else (1, 2, 5), numticks=8))
        axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
        axis.set_minor_locator(NullLocator())
    axes.set(xlabel=printable(x_name), ylabel=printable(y_name))
    axes.set_title(printable(title), fontsize=9, y=1)
    axes.tick_params(length=0, pad=5)
    axes.grid(color="0.9", linewidth=1, solid_capstyle="butt", clip_on=False)


def plot_orders(rates: Mapping[str, RateEntry], file: BytesIO) -> None:
    """A row for each named rate, from its proven order to the observed one."""
    rows = np.arange(len(rates))
    proven = np.array([entry.theory for entry in rates.values()])
    observed = np.maximum([entry.order or 0 for entry in rates.values()], SMALLEST_ORDER)
    passed = np.array([entry.verdict == "pass" for entry in rates.values()])
    with rc_context(STYLE):
        height = ROW_INCHES * (len(rates) + 1) + 2 * BORDER_INCHES
        figure = Figure(figsize=(6, height))
        axes = figure.add_axes((0.38, BORDER_INCHES / height, 0.6, 1 - 2 * BORDER_INCHES / height), xscale="log")
        axes.hlines(rows, proven, observed, color="0.6")
        axes.plot(proven, rows, "|", color="black", markersize=11, markeredgewidth=2, label="proven")
        axes.plot(observed[passed], rows[passed], "o", color="C0", markersize=5, label="worst observed")
        if not passed.all():
            axes.plot(observed[~passed], rows[~passed], "X", color="C3", label="observed, and not passed")
        axes.set_yticks(rows, list(rates))
        axes.set(ylim=(len(rates), -1), xlabel="order")
        axes.xaxis.set_major_locator(LogLocator(base=2))
        axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: fraction(value)))
        axes.xaxis.set_minor_locator(NullLocator())
        axes.tick_params(length=0, pad=5)
        axes.grid(color="0.92")
        axes.set_axisbelow(True)
        axes.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=3, frameon=False)
        figure.savefig(file, format="svg", metadata={"Date": None})


def plot_beta(families: Mapping[str, Mapping[int, RateEntry]], file: BytesIO) -> None:
    """A panel for each named result, with its proven and its attained order against beta."""
    with rc_context(STYLE):
        figure = Figure(figsize=(3 * len(families), 2.8), layout="constrained")
        panels = figure.subplots(1, len(families), sharey=True, squeeze=False)[0]
        for axes, (name, rates) in zip(panels, families.items(), strict=True):
            betas = list(rates)
            axes.plot(betas, [entry.order or 0 for entry in rates.values()], "o-", label="attained")
            axes.plot(betas, [entry.theory for entry in rates.values()], "s--", color="0.3", label="proven")
            axes.set(title=name, xlabel="beta", xticks=betas)
            axes.grid(color="0.92")
        panels[0].set(ylabel="order", ylim=(0, None))
        panels[-1].legend()
        figure.savefig(file, format="svg", metadata={"Date": None})
