"""The subcommand that judges a user's own table."""

import json
import sys
from dataclasses import asdict
from fractions import Fraction
from pathlib import Path
from typing import Any, BinaryIO

import click

from ratecheck.errors import InputError, exit_status
from ratecheck.rates.columns import choose_columns
from ratecheck.rates.levels import BadRowError
from ratecheck.rates.table_file import read_table
from ratecheck.rates.verdict import fit_rate

PLOT_TYPES = (".png", ".svg", ".pdf")


def number(text: str) -> float:
    try:
        return float(Fraction(text))
    except (ValueError, ArithmeticError):
        raise ValueError(f"{text!r} is not a number or a fraction") from None


@click.command()
@click.argument("file", type=click.File("rb"), default="-")
@click.option("--order", metavar="P", required=True, type=number, help="The claimed order, such as 2 or 1/3.")
@click.option(
    "--x", "x_column", metavar="COLUMN", help="The column of step sizes or counts: a name, or a number from 1."
)
@click.option("--error", "error_column", metavar="COLUMN", help="The column of errors.")
@click.option(
    "--variable", type=click.Choice(["h", "n"], case_sensitive=False), help="Errors fall as x falls (h) or grows (n)."
)
@click.option("--dim", metavar="D", type=float, help="x counts cells or unknowns in D dimensions.")
@click.option("--sharp", is_flag=True, help="A higher order fails too.")
@click.option("--margin", metavar="M", type=number, help="The smallest departure that must never pass.")
@click.option("--floor", metavar="E", type=float, help="A known floor of the error; 0 allows none.")
@click.option("--random", is_flag=True, help="Each error is a single random draw.")
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
@click.option("--plot", type=click.Path(dir_okay=False, path_type=Path), help="Save a plot: .png, .svg or .pdf.")
def fit(
    file: BinaryIO,
    order: float,
    x_column: str | None,
    error_column: str | None,
    variable: str | None,
    as_json: bool,
    plot: Path | None,
    **options: Any,
) -> None:
    """Judge a table of errors, from FILE or from standard input."""
    if plot and plot.suffix.lower() not in PLOT_TYPES:
        raise InputError(f"--plot takes a file ending in {', '.join(PLOT_TYPES)}, not {plot}.")
    table = read_table(file)
    chosen = choose_columns(table, x_column, error_column, variable, options["dim"])
    x, error = table.numbers(chosen.x), table.numbers(chosen.error)
    try:
        result = fit_rate(x, error, order, variable=chosen.variable, **options)
    except BadRowError as cause:
        raise InputError(f"Line {table.lines[cause.row]}: {cause.problem}.") from None
    except ValueError as cause:
        raise InputError(f"{cause}.") from None

    names = {"x_name": table.names[chosen.x], "error_name": table.names[chosen.error], "variable": chosen.variable}
    if as_json:
        click.echo(json.dumps(asdict(result) | names))
    else:
        direction = "falls" if chosen.variable == "h" else "grows"
        click.echo(f"{result.verdict}: {result.reason}")
        click.echo(f"Read {len(x)} rows: {names['error_name']!r} should fall as {names['x_name']!r} {direction}.")
        click.echo(
            f"Levels used: {', '.join(f'{level:g}' for level in result.levels[:20]) or 'none'}"
            + " ..." * (len(result.levels) > 20)
        )
    if plot:
        from ratecheck.report.plots import plot_fit

        if not any(error):
            raise InputError("All errors are zero, so there is nothing to plot on logarithmic axes.")
        drawn = {"x": x, "error": error, "theory": order, "dim": options["dim"]}
        plot_fit(Path(str(file.name)).name, result, plot, **names, **drawn)
    sys.exit(exit_status([result.verdict or "pass"]))
