"""Options that several subcommands have in common."""

from pathlib import Path
from tempfile import TemporaryFile
from typing import TYPE_CHECKING

import click

from ratecheck.errors import InputError

if TYPE_CHECKING:
    from ratecheck.schemes import Scheme

FOLDER = click.Path(file_okay=False, path_type=Path)
EXISTING = click.Path(exists=True, path_type=Path)
EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)

patterns_argument = click.argument("patterns", metavar="[PATTERN]...", nargs=-1)
scheme_argument = click.argument("name", metavar="SCHEME")
claims_option = click.option(
    "--claims", "files", type=EXISTING_FILE, multiple=True, help="Use the CLAIMS and SCHEMES of this Python file."
)
seed_option = click.option("--seed", type=click.IntRange(min=0), default=0, help="The seed of all random numbers.")
out_option = click.option("--out", type=FOLDER, default="reports/latest", help="Write the results and reports here.")
baseline_option = click.option(
    "--baseline", type=EXISTING, help="Compare with these results, not with the stored reference's."
)
levels_option = click.option(
    "--levels",
    metavar="N",
    type=click.IntRange(min=1),
    help="Use the N coarsest levels of each experiment. [default: as many as a quick check needs]",
)


def scheme_named(name: str, files: tuple[Path, ...]) -> Scheme:
    from ratecheck.schemes import find_scheme
    from ratecheck.user_files import load_schemes

    load_schemes(files)
    return find_scheme(name)


def repeated(option: str, *values: object) -> list[str]:
    """The words that give the option once for each value that is not None."""
    return [word for value in values if value is not None for word in (option, str(value))]


def prepare_folder(folder: Path) -> None:
    """Fails now, not after the work is done."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=folder).close()
    except OSError as cause:
        raise InputError(f"Cannot write to {folder}: {cause.strerror}.") from None
