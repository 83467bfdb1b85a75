"""Options and steps that several subcommands have in common."""

from pathlib import Path
from tempfile import TemporaryFile

import click

from ratecheck.errors import InputError
from ratecheck.results import Results, write_json

FOLDER = click.Path(file_okay=False, path_type=Path)
EXISTING = click.Path(exists=True, path_type=Path)
EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)

seed_option = click.option("--seed", type=click.IntRange(min=0), default=0, help="Seeds all random numbers.")
out_option = click.option("--out", type=FOLDER, default="reports/latest", help="For results.json and report.md.")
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


def publish(results: Results, out: Path) -> None:
    from ratecheck.report.markdown import write_markdown
    from ratecheck.report.terminal import print_results

    write_json(out / "results.json", results, indent=1)
    write_markdown(results, out)
    print_results(results, out)
