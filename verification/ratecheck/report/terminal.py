"""Progress and results in the terminal."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import compress
from pathlib import Path
from textwrap import indent

import click
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn
from tabulate import tabulate

from ratecheck.report import cells
from ratecheck.report.causes import Failures, grouped_failures
from ratecheck.report.comparisons import comparison_tables
from ratecheck.results import Entry, Figures, Results

MOST_NAMED = 6  # of the other claims that share a cause


@contextmanager
def progress(total: int) -> Iterator[Callable[[Entry, str | None], None]]:
    """Yields what to call as each claim or mutant ends. A terminal gets a bar, and a log a line each.

    The first failure and the first named cause are told at once.
    """
    console = Console(stderr=True)
    columns = BarColumn(), MofNCompleteColumn(), TimeElapsedColumn(), TextColumn("{task.description}", markup=False)
    bar = Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
    task = bar.add_task("", total=total)
    told: list[Entry] = []

    def done(entry: Entry, mutant: str | None) -> None:
        bar.update(task, advance=1, description=entry.id)
        outcome = f"mutant '{mutant}': {entry.verdict}" if mutant else entry.verdict
        lines = [] if console.is_terminal else [f"[{bar.tasks[0].completed}/{total}] {entry.id}: {outcome}"]
        is_news = not told or (entry.cause and not told[-1].cause)
        if not mutant and entry.verdict in ("fail", "error") and is_news:
            told.append(entry)
            lines.append(f"{entry.verdict.upper()} {entry.id}: {_in_one_line(entry)}")
        with suppress(OSError):  # the work goes on when nobody is watching any more
            for line in map(cells.printable, lines):
                if console.is_terminal:
                    console.out(line, highlight=False)  # above the bar
                else:
                    click.echo(line, err=True)

    bar.start()
    try:
        yield done
    finally:
        with suppress(OSError):
            bar.stop()


def _in_one_line(entry: Entry) -> str:
    return entry.cause or entry.reason.partition("\n")[0]


def print_results(results: Results, out: Path) -> None:
    _print_table(cells.summary_rows(results.claims))
    for table in comparison_tables(results.claims):
        click.echo(cells.printable(f"\n{table.name}: {table.summary}"))
        _print_table([dict(zip(table.headings, row, strict=True)) for row in table.rows])
        click.echo(f"The tables, the plot and the fields are in {(out / table.plot_file).parent}.")
    groups = grouped_failures(results.claims)
    for failures in groups:
        _print_failures(failures, out)
    for entry in results.claims:
        for mutant in entry.survivors:
            click.secho(f"\nSURVIVING MUTANT of {entry.id}", fg="red", bold=True)
            _print_lines(f"{mutant.name}: {mutant.verdict}. {mutant.reason}")
    click.secho(f"\n{cells.totals(results)}", fg="green" if results.is_clean else "red", bold=True)
    if groups and groups[0].cause:
        click.secho(cells.printable(f"Diagnosis: {groups[0].cause}"), bold=True)
    for sentence in cells.unchecked(results):
        click.secho(cells.printable(f"Not checked: {sentence}"), fg="yellow")


def _print_failures(failures: Failures, out: Path) -> None:
    example, others = failures.example, [entry.id for entry in failures.others]
    if failures.cause:
        click.secho(cells.printable(f"\nCAUSE {failures.cause}"), fg="red", bold=True, nl=False)
    click.secho(f"\n{example.verdict.upper()} {example.id}", fg="red", bold=True)
    _print_lines(*cells.explanation(example, out))
    if others:
        more = [f"and {len(others) - MOST_NAMED} more"] if len(others) > MOST_NAMED else []
        _print_lines("The same for:", *(f"  {name}" for name in [*others[:MOST_NAMED], *more]))


def print_comparison(first: Results, second: Results) -> None:
    a, b = ({entry.id: entry.figures for entry in results.claims} for results in (first, second))
    rows = [{"claim": id_} | _side_by_side(a.get(id_), b.get(id_)) for id_ in a | b]
    _print_table(rows)
    differing = sum(row["verdict A"] != row["verdict B"] for row in rows)
    click.echo(f"\n{differing} of {len(rows)} verdicts differ. Errors and times are on the levels that both have.")


def _side_by_side(a: Figures | None, b: Figures | None) -> cells.Row:
    shared = set(a.x) & set(b.x) if a and b else set()
    columns: dict[str, Callable[[Figures], str]] = {
        "observed": cells.observed,
        "error": lambda figures: cells.finest_error(_on_levels(figures, shared)),
        "seconds": lambda figures: cells.solve_time(_on_levels(figures, shared)),
    }
    row: cells.Row = {"verdict A": a.verdict if a else "absent", "verdict B": b.verdict if b else "absent"}
    for name, cell in columns.items():
        row |= {f"{name} A": cell(a) if a else "", f"{name} B": cell(b) if b else ""}
    return row


def _on_levels(figures: Figures, levels: set[float]) -> Figures:
    if not levels:
        return figures
    keep = [x in levels for x in figures.x]
    x, error, seconds = (list(compress(column, keep)) for column in (figures.x, figures.error, figures.solve_seconds))
    return Figures(figures.verdict, seconds, x=x, error=error)


def _print_table(rows: list[cells.Row]) -> None:
    click.echo(cells.printable(tabulate(rows, headers="keys", disable_numparse=True)))


def _print_lines(*lines: str) -> None:
    click.echo(indent(cells.printable("\n".join(lines)), "  "))
