"""The subcommand that judges a user's own table."""

import json
import sys
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

import click

from ratecheck.errors import InputError, exit_status

if TYPE_CHECKING:
    from ratecheck.rates.outcomes import Outcome

PLOT_TYPES = (".png", ".svg", ".pdf")
MOST_LEVELS_SHOWN = 20


def number(text: str) -> float:
    try:
        return float(Fraction(text))
    except ValueError, ArithmeticError:
        raise ValueError(f"{text!r} is not a number or a fraction") from None


def named_order(text: str) -> tuple[str, float]:
    name, _, order = text.rpartition("=")
    return name.strip(), number(order)


@click.command()
@click.argument("file", type=click.File("rb"), default="-")
@click.option(
    "--order",
    "orders",
    metavar="[NAME=]P",
    type=named_order,
    multiple=True,
    help="The claimed order, such as 2 or 1/3, of every series or of a named one. Without it, orders are measured.",
)
@click.option("--values", is_flag=True, help="The columns hold values, not errors: find their limits.")
@click.option("--x", metavar="COLUMN", help="The column of step sizes or counts: a name, or a number from 1.")
@click.option("--error", "columns", metavar="COLUMN", multiple=True, help="Judge only this column. [default: all]")
@click.option(
    "--variable",
    type=click.Choice(["h", "n"], case_sensitive=False),
    help="Whether the errors should fall as x falls (h) or as x grows (n).",
)
@click.option("--dim", metavar="D", type=float, help="x counts cells or unknowns in D dimensions.")
@click.option("--ratio", metavar="R", type=number, help="There is no x column: each row divides h by R.")
@click.option("--transpose", is_flag=True, help="Each row is a series, and each column a refinement.")
@click.option("--sharp", is_flag=True, help="Fail an order that is higher than claimed, too.")
@click.option(
    "--margin",
    metavar="M",
    type=number,
    help="An order that misses the claim by M never passes. [default: P/4, at most 1/2]",
)
@click.option(
    "--floor",
    metavar="E",
    type=float,
    help="The error cannot fall below E, as with a solver's tolerance; 0 allows no floor.",
)
@click.option("--random", is_flag=True, help="Each error is a single random draw, so expect scatter.")
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
@click.option(
    "--plot", type=click.Path(dir_okay=False, path_type=Path), help="Save a plot to this .png, .svg or .pdf file."
)
def fit(
    file: BinaryIO, orders: tuple[tuple[str, float], ...], as_json: bool, plot: Path | None, **options: Any
) -> None:
    """Find or judge the orders in a table of errors or values.

    FILE is a table or a solver's log, and by default standard input. x is its column of step sizes or counts, and each
    other column is a series of errors.
    """
    from ratecheck.rates.outcomes import claimed_orders, judge_errors, judge_values
    from ratecheck.rates.reading.roles import Choices
    from ratecheck.rates.reading.series import read_series

    _refuse_contradictions(orders, plot, options)
    reading = read_series(file, Choices(**{name: options[name] for name in Choices.__dataclass_fields__}))
    judge, names = judge_errors, ["dim", "sharp", "margin", "floor", "random"]
    if options["values"]:
        judge, names = judge_values, ["dim", "sharp", "margin"]
    claims = zip(reading.series, claimed_orders(reading.series, dict(orders)), strict=True)
    try:
        outcomes = [judge(series, order, **{name: options[name] for name in names}) for series, order in claims]
    except InputError:
        raise
    except ValueError as cause:
        raise InputError(f"{cause}.") from None

    if as_json:
        objects = [outcome.to_json() for outcome in outcomes]
        click.echo(json.dumps(objects if len(objects) > 1 else objects[0]))
    else:
        click.echo(_one_in_words(outcomes[0]) if len(outcomes) == 1 else _several_in_words(outcomes))
    if reading.left_out:
        click.echo(f"Left out: {'; '.join(reading.left_out)}.", err=as_json)
    if plot:
        from ratecheck.report.fit_plot import plot_outcomes

        plot_outcomes(outcomes, options["dim"], Path(str(file.name)).name, plot)
    sys.exit(exit_status(outcome.result.verdict for outcome in outcomes if outcome.result.verdict))


def _refuse_contradictions(orders: tuple[tuple[str, float], ...], plot: Path | None, options: dict[str, Any]) -> None:
    if plot and plot.suffix.lower() not in PLOT_TYPES:
        raise InputError(f"--plot takes a file ending in {', '.join(PLOT_TYPES)}, not {plot}.")
    if len(set(orders)) > len(dict(orders)):
        raise InputError("--order is given twice for the same series; name each, as in --order L2=2 --order H1=1.")
    if not orders and (options["sharp"] or options["margin"] is not None):
        raise InputError("--sharp and --margin qualify a claim, so they need --order.")
    if options["values"] and (options["random"] or options["floor"] is not None):
        raise InputError("--floor and --random are for errors, so they do not go with --values.")
    if options["ratio"] is not None and not options["ratio"] > 1:
        raise InputError("--ratio must be above 1: it is the factor by which h falls from one row to the next.")
    if options["ratio"] and (options["x"] or options["dim"] or options["variable"] == "n"):
        raise InputError("--ratio takes the place of an x column, so it does not go with --x, --dim or --variable n.")


def _one_in_words(outcome: Outcome) -> str:
    series, result = outcome.series, outcome.result
    levels = ", ".join(f"{level:g}" for level in result.levels[:MOST_LEVELS_SHOWN]) or "none"
    more = " ..." if len(result.levels) > MOST_LEVELS_SHOWN else ""
    lines = [_verdict(outcome), f"Read {len(series.x)} rows: {series.column!r} {_direction(outcome)}."]
    return "\n".join([*lines, f"Levels used: {levels}{more}"])


def _several_in_words(outcomes: list[Outcome]) -> str:
    width = max(len(outcome.series.name) for outcome in outcomes)
    lines = [f"{outcome.series.name:{width}}  {_verdict(outcome)}" for outcome in outcomes]
    rows = ", ".join(dict.fromkeys(str(len(outcome.series.x)) for outcome in outcomes))
    directions = " or ".join(dict.fromkeys(map(_direction, outcomes)))
    return "\n".join([*lines, f"Read {len(outcomes)} series of {rows} rows: each {directions}."])


def _verdict(outcome: Outcome) -> str:
    result = outcome.result
    text = f"{result.verdict}: {result.reason}" if result.verdict else result.reason
    if gci := getattr(result, "gci", None):
        text += f" The grid convergence index (GCI) of the finest level is {100 * gci:.3g}%."
    return text


def _direction(outcome: Outcome) -> str:
    aim = "settle" if hasattr(outcome.result, "limit") else "fall"
    return f"should {aim} as {outcome.series.x_name!r} {'falls' if outcome.series.variable == 'h' else 'grows'}"
