"""The subcommands that check somebody else's implementation."""

import shlex
from pathlib import Path
from typing import Any

import click

from ratecheck.commands import shared

A_WEEK = 604_800


@click.command()
@shared.scheme_argument
@click.option("--python", metavar="MODULE:FUNCTION", help="Call this function on each problem.")
@click.option(
    "--command",
    metavar='"PROGRAM {problem} {solution}"',
    help="Run this program on JSON files. Write {problem.npz} and {solution.npz} for NumPy files.",
)
@click.option(
    "--solutions",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Read your solutions to the problems of `ratecheck export` from this folder.",
)
@shared.levels_option
@click.option("--only", metavar="PATTERN", multiple=True, help="Check only the claims that match, such as 2d or bdf.")
@click.option("--skip", metavar="PATTERN", multiple=True, help="Leave out the claims that match.")
@click.option("--exitfirst", "-x", is_flag=True, help="Stop at the first claim that fails or crashes.")
@click.option("--jobs", type=click.IntRange(min=1), default=1, help="Run this many copies of your code at once.")
@click.option(
    "--timeout",
    type=click.FloatRange(0, A_WEEK, min_open=True),
    default=300,
    help="Allow this many seconds for each solve.",
)
@click.option(
    "--seed", type=click.IntRange(min=0), help="The seed of all random numbers. [default: 0, or the export's]"
)
@shared.out_option
@shared.claims_option
@shared.baseline_option
def check(name: str, **options: Any) -> None:
    """Check your implementation of SCHEME.

    Give exactly one of --python, --command and --solutions. `ratecheck describe SCHEME` says what your code must do.
    """
    from ratecheck.commands.checking import Check

    Check(scheme=shared.scheme_named(name, options["files"]), **options).run()


@click.command()
@shared.scheme_argument
@click.argument("folder", metavar="DIR", type=shared.FOLDER)
@shared.levels_option
@shared.seed_option
@click.option(
    "--format",
    "suffix",
    type=click.Choice(["json", "npz"]),
    default="json",
    help="Write JSON, or NumPy's npz, which is quicker for large problems.",
)
@shared.claims_option
def export(name: str, folder: Path, levels: int | None, seed: int, suffix: str, files: tuple[Path, ...]) -> None:
    """Write the problems of SCHEME as files.

    Solve them anywhere, and then judge the solutions with `ratecheck check SCHEME --solutions DIR`.
    """
    from ratecheck.catalogue import claims_of
    from ratecheck.running.export import export

    scheme = shared.scheme_named(name, files)
    claims = claims_of(scheme.name, levels or "short", files)
    shared.prepare_folder(folder)
    written = export(scheme, claims, folder, seed, levels or "short", suffix)
    own_claims = shared.repeated("--claims", *files)
    describe = shlex.join(["ratecheck", "describe", scheme.name, *own_claims])
    task = f"For each NAME.problem.{suffix}, write NAME.solution.{suffix}"
    click.echo(f"Wrote {len(written)} problems to {folder}. {task}")
    click.echo(f"with its problem_id and the solution's fields ({describe}). Then run")
    click.echo("  " + shlex.join(["ratecheck", "check", scheme.name, "--solutions", str(folder), *own_claims]))
    if others := set(folder.glob(f"{scheme.name}-seed*.problem.{suffix}")) - set(written):
        click.echo(
            f"{folder} also holds {len(others)} problems of another export, such as {min(others).name}. "
            "Move them and their solutions elsewhere first: `check` takes one export at a time.",
            err=True,
        )


COMMANDS = [check, export]
