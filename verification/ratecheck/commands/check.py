"""The subcommands that check somebody else's implementation."""

import shlex
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from ratecheck.commands import shared
from ratecheck.errors import InputError
from ratecheck.results import collect

A_WEEK = 604_800


@click.command()
@click.argument("name", metavar="SCHEME")
@click.option("--python", metavar="MODULE:FUNCTION", help="A function from a problem to a solution.")
@click.option("--command", metavar='"PROGRAM {problem} {solution}"', help="A program that reads and writes JSON.")
@click.option(
    "--solutions", type=click.Path(exists=True, file_okay=False, path_type=Path), help="Solutions to an export."
)
@shared.levels_option
@click.option("--only", metavar="PATTERN", multiple=True, help="Only these claims, such as 2d or bdf.")
@click.option("--timeout", type=click.FloatRange(0, A_WEEK, min_open=True), default=300, help="Seconds per solve.")
@click.option("--seed", type=click.IntRange(min=0), help="Seeds all random numbers. [default: 0, or the export's]")
@shared.out_option
@shared.baseline_option
def check(
    name: str,
    python: str | None,
    command: str | None,
    solutions: Path | None,
    levels: int | None,
    only: tuple[str, ...],
    timeout: float,
    seed: int | None,
    out: Path,
    baseline: Path | None,
) -> None:
    """Check your implementation of SCHEME, reached by --python, --command or --solutions."""
    from ratecheck.catalogue import claims_of
    from ratecheck.claims.lab import Solver
    from ratecheck.patterns import select
    from ratecheck.problem_id import Ladder
    from ratecheck.running import outside
    from ratecheck.running.baseline import beside_baseline, load_baseline
    from ratecheck.running.command_route import Command
    from ratecheck.running.files_route import SolutionFiles
    from ratecheck.running.python_route import PythonFunction
    from ratecheck.schemes import find_scheme

    scheme = find_scheme(name)
    given = {"--python": python, "--command": command, "--solutions": solutions}
    route = [word for flag, value in given.items() if value is not None for word in (flag, str(value))]
    if len(route) != 2:
        raise click.UsageError("Give exactly one of --python, --command and --solutions.")
    stored = load_baseline(baseline)
    ladder: Ladder = levels or "short"
    solver: Solver
    with ExitStack() as stack:
        if solutions:
            solver = files = SolutionFiles(scheme, solutions)
            if seed not in (None, files.seed):
                raise InputError(f"These solutions were made for the problems of seed {files.seed}, not {seed}.")
            seed, ladder = files.seed, levels or files.ladder
        elif command is not None:
            solver = Command(scheme, command, timeout)
        else:
            scratch = Path(stack.enter_context(TemporaryDirectory()))
            solver = function = PythonFunction(scheme, str(python), timeout, scratch)
            stack.callback(function.worker.close)
            function.load()
        if left_out := len(claims_of(scheme.name, "full")) - len(claims_of(scheme.name, ladder)):
            click.echo(f"{left_out} claim(s) need very accurate training, and run only with --levels.", err=True)
        claims = select(claims_of(scheme.name, ladder), only)
        shared.prepare_out(out)
        found, cut_short = shared.gather(outside.check(claims, solver, seed or 0, ladder), len(claims))

    options = ["--seed", str(seed or 0), "--timeout", f"{timeout:g}", *(["--levels", str(levels)] if levels else [])]
    entries = []
    for claim, entry in zip(claims, found.values(), strict=False):
        entry = beside_baseline(claim, entry, stored.get(claim.id))
        if solutions:
            entry.pop("solve_seconds", None)  # they were spent elsewhere
        again = shlex.join(["ratecheck", "check", scheme.name, *route, "--only", claim.id, *options])
        entries.append(entry | {"reproduce": again})
    settings = {"implementation": route[1], "seed": seed or 0, "ladder": ladder, "partial": bool(cut_short)}
    shared.publish(collect(entries, **settings, selected=len(claims)), out, cut_short)


@click.command()
@click.argument("name", metavar="SCHEME")
@click.argument("folder", metavar="DIR", type=shared.FOLDER)
@shared.levels_option
@shared.seed_option
def export(name: str, folder: Path, levels: int | None, seed: int) -> None:
    """Write the problems of SCHEME as JSON files, to be solved elsewhere."""
    from ratecheck.running import files_route
    from ratecheck.schemes import find_scheme

    scheme = find_scheme(name)
    shared.prepare_folder(folder)
    count = files_route.export(scheme, folder, seed, levels or "short")
    click.echo(f"Wrote {count} problems to {folder}. For each NAME.problem.json, write NAME.solution.json")
    click.echo(f"with its problem_id and the solution's fields (ratecheck describe {scheme.name}). Then run")
    click.echo("  " + shlex.join(["ratecheck", "check", scheme.name, "--solutions", str(folder)]))


COMMANDS = [check, export]
