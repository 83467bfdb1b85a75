"""The subcommands that run the reference's claims."""

import shlex
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ratecheck.commands import shared
from ratecheck.errors import InputError
from ratecheck.patterns import select
from ratecheck.results import Entry, Results, collect, exit_status

if TYPE_CHECKING:
    from ratecheck.claims import Claim
    from ratecheck.running.tasks import Settings

MOST_SCALE = 16
jobs_option = click.option("--jobs", type=click.IntRange(min=1), help="Processes. [default: one per core]")


@click.command()
@shared.patterns_argument
@click.option("--mutants", is_flag=True, help="Also require each claim to reject its seeded faults.")
@shared.seed_option
@jobs_option
@click.option(
    "--scale", type=click.IntRange(1, MOST_SCALE), default=1, metavar="N", help="N-1 finer levels, N times the draws."
)
@click.option("--scheduler", metavar="ADDRESS", help="Send the work to this Dask scheduler.")
@shared.out_option
@shared.claims_option
@shared.baseline_option
def run(
    patterns: tuple[str, ...],
    mutants: bool,
    seed: int,
    jobs: int | None,
    scale: int,
    scheduler: str | None,
    out: Path,
    files: tuple[Path, ...],
    baseline: Path | None,
) -> None:
    """Check the claims on the reference, and write the reports."""
    from ratecheck.catalogue import load_claims
    from ratecheck.running.baseline import load_baseline, without_drift
    from ratecheck.running.tasks import Settings

    if jobs and scheduler is not None:
        raise click.UsageError("--jobs counts local processes, so it does not go with --scheduler.")
    known = load_claims(files)
    claims, stored = select(list(known.values()), patterns), {} if files and not baseline else load_baseline(baseline)
    shared.prepare_out(out)
    results, cut_short = _run(claims, Settings(seed, files, scale), mutants, stored, jobs, scheduler)
    if scale == 1:  # the baseline has no other levels
        results["claims"] = [without_drift(known[e["id"]], e, stored.get(e["id"])) for e in results["claims"]]
    shared.publish(results, out, cut_short)


@click.command()
@jobs_option
@click.option("--out", type=shared.FOLDER, default="reports", help="The baseline's folder.")
def update_baseline(jobs: int | None, out: Path) -> None:
    """Run every claim and mutant and, only if all is well, store the results as the baseline."""
    from ratecheck.catalogue import load_claims
    from ratecheck.running.baseline import load_baseline
    from ratecheck.running.tasks import Settings

    stored: dict[str, Entry] = {}
    with suppress(InputError):
        stored = load_baseline(out)
    shared.prepare_out(out)
    shared.prepare_out(out / "latest")
    results, cut_short = _run(list(load_claims().values()), Settings(0), True, stored, jobs)
    unfit = cut_short or exit_status(results["claims"])
    click.echo("The baseline is unchanged." if unfit else "The baseline is updated.")
    shared.publish(results, out / "latest" if unfit else out, cut_short)


def _run(
    claims: Sequence["Claim"],
    settings: "Settings",
    mutants: bool,
    stored: Mapping[str, Entry],
    jobs: int | None,
    scheduler: str | None = None,
) -> tuple[Results, BaseException | None]:
    from ratecheck.running.cluster import run_on_cluster
    from ratecheck.running.runner import run_locally
    from ratecheck.running.tasks import Job, plan, with_mutants

    tasks = plan(claims, mutants, {id_: entry["seconds"] for id_, entry in stored.items()})
    outcomes = run_locally(tasks, settings, jobs) if scheduler is None else run_on_cluster(tasks, settings, scheduler)
    found, cut_short = shared.gather(outcomes, sum(map(len, tasks)))
    options = ["--seed", str(settings.seed), *["--scale", str(settings.scale)] * (settings.scale > 1)]
    options += [word for file in settings.files for word in ("--claims", str(file))]
    entries = [
        (with_mutants(claim, found) if mutants else found[Job(claim.id, None)])
        | {"reproduce": shlex.join(["ratecheck", "run", claim.id, *options])}
        for claim in claims
        if Job(claim.id, None) in found
    ]
    name = ", ".join(map(str, settings.files)) or "reference"
    described = {"implementation": name, "seed": settings.seed, "ladder": "full", "scale": settings.scale}
    return collect(entries, **described, partial=bool(cut_short), selected=len(claims)), cut_short


COMMANDS = [run, update_baseline]
