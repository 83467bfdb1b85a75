"""The subcommands about the reference's claims and results."""

import json
import shlex
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ratecheck.commands import shared
from ratecheck.errors import InputError
from ratecheck.results import Entry, collect, exit_status, read_results

if TYPE_CHECKING:
    from ratecheck.claims import Claim
    from ratecheck.running.runner import Settings

patterns_argument = click.argument("patterns", metavar="[PATTERN]...", nargs=-1)
claims_option = click.option(
    "--claims", "files", type=shared.EXISTING_FILE, multiple=True, help="Take the CLAIMS of your own Python file."
)
jobs_option = click.option("--jobs", type=click.IntRange(min=1), help="Processes. [default: one per core]")


@click.command("list")
@patterns_argument
@claims_option
@click.option("--json", "as_json", is_flag=True, help="Print a list of {id, kind, covers}.")
def list_claims(patterns: tuple[str, ...], files: tuple[Path, ...], as_json: bool) -> None:
    """List the claims. A PATTERN is part of an id or of a result's name, or a glob."""
    from tabulate import tabulate

    from ratecheck.claims.catalogue import load_claims, select

    claims = select(list(load_claims(files).values()), patterns)
    if as_json:
        click.echo(json.dumps([{"id": c.id, "kind": c.kind, "covers": list(c.covers)} for c in claims], indent=1))
    else:
        rows = [(claim.id, claim.kind, claim.role, ", ".join(claim.covers)) for claim in claims]
        click.echo(tabulate(rows, ["claim", "kind", "role", "covers"]))


@click.command()
@patterns_argument
@click.option("--mutants", is_flag=True, help="Also require each claim to reject its seeded faults.")
@shared.seed_option
@jobs_option
@shared.out_option
@claims_option
@shared.baseline_option
def run(
    patterns: tuple[str, ...],
    mutants: bool,
    seed: int,
    jobs: int | None,
    out: Path,
    files: tuple[Path, ...],
    baseline: Path | None,
) -> None:
    """Check the claims on the reference, and write a report."""
    from ratecheck.claims.catalogue import load_claims, select
    from ratecheck.running.baseline import load_baseline, without_drift
    from ratecheck.running.runner import Settings

    claims = select(list(load_claims(files).values()), patterns)
    stored = {} if files and not baseline else load_baseline(baseline)
    shared.prepare_folder(out)
    found = _run(claims, Settings(seed, out, files), mutants, jobs, stored)
    entries = [without_drift(claim, entry, stored.get(claim.id)) for claim, entry in zip(claims, found, strict=True)]
    name = ", ".join(map(str, files)) or "reference"
    shared.publish(collect(entries, implementation=name, seed=seed, ladder="full"), out)
    sys.exit(exit_status(entries))


@click.command()
@jobs_option
@click.option("--out", type=shared.FOLDER, default="reports", help="The baseline's folder.")
def update_baseline(jobs: int | None, out: Path) -> None:
    """Run every claim and mutant and, only if all is well, store the results as the baseline."""
    from ratecheck.claims.catalogue import load_claims
    from ratecheck.running.baseline import load_baseline
    from ratecheck.running.runner import Settings

    stored: dict[str, Entry] = {}
    with suppress(InputError):
        stored = load_baseline(out)
    shared.prepare_folder(out / "latest")
    entries = _run(list(load_claims().values()), Settings(0, out / "latest"), True, jobs, stored)
    status = exit_status(entries)
    shared.publish(
        collect(entries, implementation="reference", seed=0, ladder="full"), out / "latest" if status else out
    )
    click.echo("The baseline is unchanged." if status else "The baseline is updated.")
    sys.exit(status)


@click.command()
@click.argument("first", metavar="A", type=shared.EXISTING)
@click.argument("second", metavar="B", type=shared.EXISTING)
def compare(first: Path, second: Path) -> None:
    """Set two folders of results side by side."""
    from ratecheck.report.terminal import print_comparison

    print_comparison(read_results(first), read_results(second))


def _run(
    claims: Sequence["Claim"], settings: "Settings", mutants: bool, jobs: int | None, stored: Mapping[str, Entry]
) -> list[Entry]:
    from ratecheck.report.terminal import progress
    from ratecheck.running import runner

    tasks = runner.plan(claims, mutants, {id_: entry["seconds"] for id_, entry in stored.items()})
    with progress(sum(len(task.claims) for task in tasks)) as done:
        found = runner.run(tasks, settings, jobs, done)
    options = ["--seed", str(settings.seed), *(word for file in settings.files for word in ("--claims", str(file)))]
    return [
        (runner.with_mutants(claim, found) if mutants else found[claim.id, None])
        | {"reproduce": shlex.join(["ratecheck", "run", claim.id, *options])}
        for claim in claims
    ]


COMMANDS = [list_claims, run, update_baseline, compare]
