"""Progress and results in the terminal."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import compress
from pathlib import Path
from textwrap import indent

import click
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn
from tabulate import tabulate

from ratecheck.report import cells
from ratecheck.results import Entry, Results, survivors


@contextmanager
def progress(total: int) -> Iterator[Callable[[Entry, str | None], None]]:
    """Yields what to call as each claim or mutant ends. A terminal gets a bar, and a log a line each."""
    console = Console(stderr=True)
    columns = BarColumn(), MofNCompleteColumn(), TimeElapsedColumn(), TextColumn("{task.description}", markup=False)
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("", total=total)

        def done(entry: Entry, mutant: str | None) -> None:
            outcome = f"mutant '{mutant}': {entry['verdict']}" if mutant else entry["verdict"]
            bar.update(task, advance=1, description=entry["id"])
            if not console.is_terminal:
                click.echo(f"[{bar.tasks[0].completed}/{total}] {entry['id']}: {outcome}", err=True)

        yield done


def print_results(results: Results, out: Path) -> None:
    entries = results["claims"]
    _print_table([cells.summary_row(entry) for entry in entries])
    explained: dict[str, str] = {}
    for entry in entries:
        if entry["verdict"] != "pass":
            click.secho(f"\n{entry['verdict'].upper()} {entry['id']}", fg="red", bold=True)
            first = explained.setdefault(entry["reason"], entry["id"])
            _print_lines(*(cells.explanation(entry, out) if first == entry["id"] else [f"The same as {first}."]))
        for mutant in survivors(entry):
            click.secho(f"\nSURVIVING MUTANT of {entry['id']}", fg="red", bold=True)
            _print_lines(f"{mutant['name']}: {mutant['verdict']}. {mutant['reason']}")
    passed = not results["environment"].get("partial") and all(
        entry["verdict"] == "pass" and not survivors(entry) for entry in entries
    )
    click.secho(f"\n{cells.totals(results)}", fg="green" if passed else "red", bold=True)
    click.echo(f"Reports: {out / 'report.html'} and {out / 'report.md'}")


def print_comparison(first: Results, second: Results) -> None:
    sides = {
        name: {entry["id"]: entry for entry in results["claims"]} for name, results in [("A", first), ("B", second)]
    }
    rows = []
    for id_ in sides["A"] | sides["B"]:
        pair = {name: side.get(id_, {"verdict": "absent"}) for name, side in sides.items()}
        shared = set(pair["A"].get("x", [])) & set(pair["B"].get("x", []))
        row = {"claim": id_}
        row |= {f"verdict {name}": entry["verdict"] for name, entry in pair.items()}
        row |= {f"observed {name}": cells.observed(entry) for name, entry in pair.items()}
        on_shared = {name: _on_levels(entry, shared) if shared else entry for name, entry in pair.items()}
        row |= {f"error {name}": cells.finest_error(entry) for name, entry in on_shared.items()}
        row |= {f"seconds {name}": cells.solve_time(entry) for name, entry in on_shared.items()}
        rows.append(row)
    _print_table(rows)
    differing = sum(row["verdict A"] != row["verdict B"] for row in rows)
    click.echo(f"\n{differing} of {len(rows)} verdicts differ. Errors and times are on the levels that both have.")


def _on_levels(entry: Entry, levels: set[float]) -> Entry:
    keep = [x in levels for x in entry["x"]]
    return {key: list(compress(entry.get(key, []), keep)) for key in ("x", "error", "solve_seconds")}


def _print_table(rows: list[dict[str, str]]) -> None:
    click.echo(cells.printable(tabulate(rows, headers="keys", disable_numparse=True)))


def _print_lines(*lines: str) -> None:
    click.echo(indent(cells.printable("\n".join(lines)), "  "))
