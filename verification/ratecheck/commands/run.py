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

if TYPE_CHECKING:
    from ratecheck.claims import Claim
    from ratecheck.commands.publishing import Gathered
    from ratecheck.results import Entry, Results
    from ratecheck.running.tasks import ReferenceWork

MOST_SCALE = 16
jobs_option = click.option(
    "--jobs", type=click.IntRange(min=1), help="Use this many processes. [default: one per core]"
)


@click.command()
@shared.patterns_argument
@click.option("--mutants", is_flag=True, help="Also require each claim to reject its seeded faults.")
@shared.seed_option
@jobs_option
@click.option(
    "--scale",
    type=click.IntRange(1, MOST_SCALE),
    default=1,
    metavar="N",
    help="Add N-1 finer levels, and take N times as many random draws.",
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
    """Check the claims on the references, and write reports.

    A PATTERN chooses claims as in `ratecheck list`. Without one, all claims are checked.
    """
    from ratecheck.catalogue import load_claims
    from ratecheck.commands.publishing import prepare_out, publish
    from ratecheck.running.baseline import load_baseline, without_drift
    from ratecheck.running.tasks import ReferenceWork

    if jobs and scheduler is not None:
        raise click.UsageError("--jobs counts local processes, so it does not go with --scheduler.")
    known = load_claims(files)
    claims = select(list(known.values()), patterns)
    stored = {} if files and not baseline else load_baseline(baseline)
    prepare_out(out)
    results, gathered = _run(claims, ReferenceWork(seed, files, scale), mutants, stored, jobs, scheduler, baseline)
    if len(claims) < len(known):
        results.environment.unchecked = [f"The patterns chose {len(claims)} of the {len(known)} claims."]
    if scale == 1:  # the baseline has no other levels
        results.claims = [without_drift(known[each.id], each, stored.get(each.id), seed) for each in results.claims]
    publish(results, gathered, out)


@click.command()
@jobs_option
@click.option("--out", type=shared.FOLDER, default="reports", help="Store the baseline in this folder.")
@shared.claims_option
def update_baseline(jobs: int | None, out: Path, files: tuple[Path, ...]) -> None:
    """Store the reference's results as the baseline.

    Nothing is stored unless every claim passes and rejects all its seeded faults.
    """
    from ratecheck.catalogue import load_claims
    from ratecheck.commands.publishing import prepare_out, publish
    from ratecheck.environment import shipped_baseline
    from ratecheck.running.baseline import load_baseline
    from ratecheck.running.tasks import ReferenceWork

    claims = list(load_claims(files).values())
    if files and out.resolve() == shipped_baseline():
        raise InputError(f"{out} is the baseline of ratecheck's own claims; give yours another --out.")
    stored: dict[str, Entry] = {}
    with suppress(InputError):
        stored = load_baseline(out)
    prepare_out(out)
    results, gathered = _run(claims, ReferenceWork(0, files), True, stored, jobs)
    if results.is_clean:
        click.echo("The baseline is updated.")
        publish(results, gathered, out)
    click.echo("The baseline is unchanged.")
    shared.prepare_folder(out / "latest")
    publish(results, gathered, out / "latest")


def _run(
    claims: Sequence[Claim],
    work: ReferenceWork,
    mutants: bool,
    stored: Mapping[str, Entry],
    jobs: int | None,
    scheduler: str | None = None,
    baseline: Path | None = None,
) -> tuple[Results, Gathered]:
    from ratecheck.commands.publishing import gather
    from ratecheck.report.collect import collect
    from ratecheck.results import Environment, updated
    from ratecheck.running.cluster import run_on_cluster
    from ratecheck.running.runner import run_locally
    from ratecheck.running.tasks import Job, plan, with_mutants

    tasks = plan(claims, mutants, {id_: entry.seconds for id_, entry in stored.items()})
    outcomes = run_locally(tasks, work, jobs) if scheduler is None else run_on_cluster(tasks, work, scheduler)
    gathered = gather(outcomes, sum(map(len, tasks)))

    options = ["--seed", str(work.seed), *shared.repeated("--scale", work.scale if work.scale > 1 else None)]
    options += [*shared.repeated("--claims", *work.files), *shared.repeated("--baseline", baseline)]
    entries = []
    for claim in claims:
        if judged := gathered.found.get(Job(claim.id)):
            entry = with_mutants(claim, gathered.found) if mutants else judged.entry
            words = ["ratecheck", "run", claim.id, *options, *(["--mutants"] if entry.survivors else [])]
            entries.append(updated(entry, reproduce=shlex.join(words)))
    settings = Environment(
        implementation=", ".join(map(str, work.files)) or "reference",
        seed=work.seed,
        scale=work.scale,
        selected=len(claims),
        partial=gathered.is_partial,
    )
    return collect(entries, settings), gathered


COMMANDS = [run, update_baseline]
