"""The subcommands that show claims and stored results."""

import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import click

from ratecheck.commands import shared
from ratecheck.environment import claims_digest, shipped_baseline
from ratecheck.errors import InputError
from ratecheck.patterns import select
from ratecheck.results import read_results


@click.command("list")
@shared.patterns_argument
@shared.claims_option
@click.option("--json", "as_json", is_flag=True, help="Print a list of {id, kind, covers}.")
def list_claims(patterns: tuple[str, ...], files: tuple[Path, ...], as_json: bool) -> None:
    """List the claims. A PATTERN is part of an id or of a result's name, or a glob."""
    from tabulate import tabulate

    claims = select(_listed(files), patterns)
    if as_json:
        click.echo(json.dumps([{"id": c.id, "kind": c.kind, "covers": list(c.covers)} for c in claims], indent=1))
    else:
        rows = [(claim.id, claim.kind, claim.role, ", ".join(claim.covers)) for claim in claims]
        click.echo(tabulate(rows, ["claim", "kind", "role", "covers"], disable_numparse=True))


def _listed(files: tuple[Path, ...]) -> Sequence[Any]:
    """The baseline names the claims without importing them, as long as their source is the same."""
    with suppress(InputError):
        baseline = read_results(shipped_baseline())
        if not files and baseline["environment"].get("claims_digest") == claims_digest():
            return [SimpleNamespace(**entry) for entry in baseline["claims"]]
    from ratecheck.catalogue import load_claims

    return list(load_claims(files).values())


@click.command()
@click.argument("place", metavar="DIR", type=shared.EXISTING)
def report(place: Path) -> None:
    """Render the reports in DIR again, from its results.json."""
    from ratecheck.report.folder import Folder
    from ratecheck.report.render import write_reports

    results, out = read_results(place), place if place.is_dir() else place.parent
    try:
        write_reports(results, Folder(out))
    except InputError:
        raise
    except (LookupError, TypeError, ValueError, AttributeError) as cause:
        raise InputError(f"The results in {place} are damaged: {type(cause).__name__}: {cause}") from None
    click.echo(f"Reports: {out / 'report.html'} and {out / 'report.md'}")


@click.command()
@click.argument("first", metavar="A", type=shared.EXISTING)
@click.argument("second", metavar="B", type=shared.EXISTING)
def compare(first: Path, second: Path) -> None:
    """Set two folders of results side by side."""
    from ratecheck.report.terminal import print_comparison

    print_comparison(read_results(first), read_results(second))


COMMANDS = [list_claims, report, compare]
