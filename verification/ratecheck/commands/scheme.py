"""The subcommands about one scheme: its reference, its fields, and a starting file."""

from pathlib import Path

import click

from ratecheck.commands import shared
from ratecheck.errors import InputError

scheme_argument = click.argument("name", metavar="SCHEME")
NEW_FILE = click.Path(dir_okay=False, path_type=Path)


@click.command()
@scheme_argument
@click.argument("problem_file", metavar="PROBLEM.json", type=shared.EXISTING_FILE)
@click.argument("solution_file", metavar="SOLUTION.json", type=NEW_FILE)
def solve(name: str, problem_file: Path, solution_file: Path) -> None:
    """Solve one problem with the reference."""
    from ratecheck.results import write_file
    from ratecheck.running.protocol import read_problem, record_text
    from ratecheck.schemes import even_if_diverged, find_scheme
    from refschemes.errors import InvalidProblemError, MissingExtraError, NotConvergedError

    scheme = find_scheme(name)
    if solution_file.exists() and solution_file.samefile(problem_file):
        raise InputError(f"The solution would overwrite the problem {problem_file}.")
    problem, echo = read_problem(problem_file, scheme)
    shared.prepare_folder(solution_file.resolve().parent)
    try:
        is_from_the_checker = "problem_id" in echo
        solution = even_if_diverged(scheme.reference, problem) if is_from_the_checker else scheme.reference(problem)
        write_file(solution_file, record_text(solution, **echo))
    except InvalidProblemError as cause:
        raise InputError(f"{problem_file}: {cause}.") from None
    except MissingExtraError as cause:
        raise InputError(f"{cause}.") from None
    except NotConvergedError as cause:
        raise click.ClickException(f"{cause}. Nothing was written.") from None


@click.command()
@scheme_argument
def describe(name: str) -> None:
    """Print the job of SCHEME, and the fields of its problem and solution."""
    from ratecheck.describe import render
    from ratecheck.schemes import find_scheme

    click.echo(render(find_scheme(name), "markdown"), nl=False)


@click.command()
@scheme_argument
@click.argument("file", type=NEW_FILE, required=False)
@click.option(
    "--language",
    type=click.Choice(["python", "octave", "matlab"], case_sensitive=False),
    help="[default: octave for a FILE ending in .m, else python]",
)
def template(name: str, file: Path | None, language: str | None) -> None:
    """Write a starting file for your implementation of SCHEME, to FILE or to standard output."""
    from ratecheck.describe import render
    from ratecheck.schemes import find_scheme

    scheme = find_scheme(name)
    language = language or ("octave" if file and file.suffix == ".m" else "python")
    function = file.stem if file else f"my_{scheme.name}"
    if not function.isidentifier():
        raise InputError(f"{function!r} cannot name a module or function; use letters, digits and underscores.")
    text = render(scheme, language, function)
    if file is None:
        click.echo(text, nl=False)
    elif file.exists():
        raise InputError(f"{file} exists, and is left as it is.")
    else:
        file.write_text(text, encoding="utf-8")
        click.echo(f"Wrote {file}. Its first lines give the command that checks it.")


COMMANDS = [solve, describe, template]
