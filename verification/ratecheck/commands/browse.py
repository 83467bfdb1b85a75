"""The subcommands that show claims and stored results."""

import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ratecheck.commands import shared
from ratecheck.errors import InputError
from ratecheck.patterns import select

if TYPE_CHECKING:
    from ratecheck.claims import Claim
    from ratecheck.results import Entry


@click.command("list")
@shared.patterns_argument
@shared.claims_option
@click.option("--json", "as_json", is_flag=True, help="Print the id, kind and covered results of each as JSON.")
def list_claims(patterns: tuple[str, ...], files: tuple[Path, ...], as_json: bool) -> None:
    """List the claims.

    A PATTERN is a part of a claim's id, such as 2d, or of a result's name, such as "Theorem 3.4". It may hold the
    wildcards * and ?.
    """
    from tabulate import tabulate

    claims = select(_listed(files), patterns)
    if as_json:
        click.echo(json.dumps([{"id": c.id, "kind": c.kind, "covers": list(c.covers)} for c in claims], indent=1))
    else:
        rows = [(claim.id, claim.kind, claim.role, ", ".join(claim.covers)) for claim in claims]
        click.echo(tabulate(rows, ["claim", "kind", "role", "covers"], disable_numparse=True))


def _listed(files: tuple[Path, ...]) -> Sequence[Claim | Entry]:
    """The baseline names the claims without importing them, as long as their source is the same."""
    from ratecheck import environment
    from ratecheck.results import read_results

    with suppress(InputError):
        baseline = read_results(environment.shipped_baseline())
        if not files and baseline.environment.claims_digest == environment.claims_digest():
            return baseline.claims
    from ratecheck.catalogue import load_claims

    return list(load_claims(files).values())


@click.command()
@click.argument("place", metavar="DIR", type=shared.EXISTING)
def report(place: Path) -> None:
    """Render the reports in DIR again, from its results.json."""
    from ratecheck.report import folder
    from ratecheck.report.render import write_reports
    from ratecheck.results import read_results

    out = place if place.is_dir() else place.parent
    read_results(place)  # a wrong place is named before anything is written there
    with folder.opened(out) as opened:
        results = read_results(place)  # a run may have replaced them in the meantime
        if opened.results and opened.results != results:
            raise InputError(f"The reports in {out} belong to its results.json. Give {place.name} a folder of its own.")
        opened.refuse_foreign(*folder.REPORTS)
        try:
            write_reports(results, opened, {})
        except InputError:
            raise
        except (ValueError, RuntimeError) as cause:  # the types are right, but the numbers cannot be drawn
            raise InputError(f"The results in {place} are damaged: {cause}") from None
    click.echo(f"Reports: {out / 'report.html'} and {out / 'report.md'}")


@click.command()
@click.argument("first", metavar="A", type=shared.EXISTING)
@click.argument("second", metavar="B", type=shared.EXISTING)
def compare(first: Path, second: Path) -> None:
    """Set two folders of results side by side."""
    from ratecheck.report.terminal import print_comparison
    from ratecheck.results import read_results

    print_comparison(read_results(first), read_results(second))


COMMANDS = [list_claims, report, compare]
