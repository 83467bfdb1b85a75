"""Options and steps that several subcommands have in common."""

from collections.abc import Generator
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryFile
from typing import TYPE_CHECKING, NoReturn

import click

from ratecheck.errors import InputError
from ratecheck.results import PROBLEM_TEXT, Entry, Results, exit_status

if TYPE_CHECKING:
    from ratecheck.running.tasks import Job, Outcome

FOLDER = click.Path(file_okay=False, path_type=Path)
EXISTING = click.Path(exists=True, path_type=Path)
EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)

patterns_argument = click.argument("patterns", metavar="[PATTERN]...", nargs=-1)
claims_option = click.option(
    "--claims", "files", type=EXISTING_FILE, multiple=True, help="Take the CLAIMS of your own Python file."
)
seed_option = click.option("--seed", type=click.IntRange(min=0), default=0, help="Seeds all random numbers.")
out_option = click.option("--out", type=FOLDER, default="reports/latest", help="For results.json and the reports.")
baseline_option = click.option("--baseline", type=EXISTING, help="Results to use instead of the shipped baseline.")
levels_option = click.option(
    "--levels", type=click.IntRange(min=1), help="Use the first N levels of each ladder. [default: a short ladder]"
)


def prepare_folder(folder: Path) -> None:
    """Fails now, not after the work is done."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=folder).close()
    except OSError as cause:
        raise InputError(f"Cannot write to {folder}: {cause.strerror}.") from None


def prepare_out(folder: Path) -> None:
    from ratecheck.report.folder import Folder

    prepare_folder(folder)
    Folder(folder)


def gather(outcomes: "Generator[Outcome, None, None]", total: int) -> "tuple[dict[Job, Entry], BaseException | None]":
    """What has ended, and what cut the run short, such as Ctrl-C. That is raised at once if no claim has ended."""
    from ratecheck.report.terminal import progress

    found = {}
    try:
        with closing(outcomes), progress(total) as done:
            for job, entry in outcomes:
                found[job] = entry
                done(entry, job.mutant)
    except (KeyboardInterrupt, InputError) as cause:
        if all(job.mutant for job in found):
            raise
        return found, cause
    return found, None


def publish(results: Results, out: Path, cut_short: BaseException | None = None) -> NoReturn:
    from ratecheck.report.folder import Folder
    from ratecheck.report.render import write_reports
    from ratecheck.report.terminal import print_results

    problems = {e["problem"]: e.pop(PROBLEM_TEXT) for e in results["claims"] if PROBLEM_TEXT in e}
    folder = Folder(out)
    folder.store(results)
    folder.write(problems)
    write_reports(results, folder)
    print_results(results, out)
    raise cut_short or SystemExit(exit_status(results["claims"]))
