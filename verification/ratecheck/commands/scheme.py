"""The subcommands about one scheme: its reference, its fields, a starting file, and the schemas of files."""

import json
from pathlib import Path

import click

from ratecheck.commands import shared
from ratecheck.errors import ClaimEndedError, InputError

NEW_FILE = click.Path(dir_okay=False, path_type=Path)


@click.command()
@shared.scheme_argument
@click.argument("problem_file", metavar="PROBLEM.json", type=shared.EXISTING_FILE)
@click.argument("solution_file", metavar="SOLUTION.json", type=NEW_FILE)
@shared.claims_option
def solve(name: str, problem_file: Path, solution_file: Path, files: tuple[Path, ...]) -> None:
    """Solve one problem with the reference. Either file may also be an .npz, which is far quicker for large arrays."""
    from ratecheck.running.protocol import read_problem, write_solution
    from ratecheck.schemes import even_if_diverged
    from refschemes.errors import InvalidProblemError, MissingExtraError, NotConvergedError

    scheme = shared.scheme_named(name, files)
    if solution_file.exists() and solution_file.samefile(problem_file):
        raise InputError(f"The solution would overwrite the problem {problem_file}.")
    problem, echo = read_problem(problem_file, scheme)
    shared.prepare_folder(solution_file.resolve().parent)
    try:
        is_from_the_checker = "problem_id" in echo
        answer = even_if_diverged(scheme.reference, problem) if is_from_the_checker else scheme.reference(problem)
        solution = scheme.accept(problem, answer)
    except InvalidProblemError as cause:
        raise InputError(f"{problem_file}: {cause}.") from None
    except MissingExtraError as cause:
        raise InputError(f"{cause}.") from None
    except NotConvergedError as cause:
        raise click.ClickException(f"{cause}. Nothing was written.") from None
    except (ClaimEndedError, MemoryError) as cause:
        raise click.ClickException(f"{str(cause) or 'There is not enough memory.'} Nothing was written.") from None
    write_solution(solution_file, solution, **echo)


@click.command()
@shared.scheme_argument
@shared.claims_option
def describe(name: str, files: tuple[Path, ...]) -> None:
    """Print what an implementation of SCHEME must compute.

    Two tables list the arrays that go in and come out. In a shape such as N x d, a letter stands for the same length
    in every field. Numbers in brackets, such as (3.16), are those of the equations in the survey arXiv 2508.15381.
    """
    from ratecheck.describe import render

    click.echo(render(shared.scheme_named(name, files), "markdown"), nl=False)


@click.command()
@shared.scheme_argument
@click.argument("file", type=NEW_FILE, required=False)
@click.option(
    "--language",
    type=click.Choice(["python", "octave", "matlab"], case_sensitive=False),
    help="The language of the file. [default: octave for a FILE ending in .m, else python]",
)
@shared.claims_option
def template(name: str, file: Path | None, language: str | None, files: tuple[Path, ...]) -> None:
    """Write a starting file for your implementation.

    It lists the fields of SCHEME. Without FILE, it goes to standard output.
    """
    from ratecheck.describe import render

    scheme = shared.scheme_named(name, files)
    language = language or ("octave" if file and file.suffix == ".m" else "python")
    function = file.stem if file else f"my_{scheme.name}"
    if not function.isidentifier():
        raise InputError(f"{function!r} cannot name a module or function; use letters, digits and underscores.")
    text = render(scheme, language, function, shared.repeated("--claims", *files))
    if file is None:
        click.echo(text, nl=False)
    elif file.exists():
        raise InputError(f"{file} already exists, and is left as it is. Choose another name.")
    else:
        file.write_text(text, encoding="utf-8")
        click.echo(f"Wrote {file}. Its first lines give the command that checks it.")


@click.command()
@click.argument("kind", type=click.Choice(["results", "problem", "solution"]))
@click.argument("name", metavar="[SCHEME]", required=False)
@shared.claims_option
def schema(kind: str, name: str | None, files: tuple[Path, ...]) -> None:
    """Print the JSON Schema of results, problems or solutions.

    A problem or a solution needs the name of its SCHEME.
    """
    from ratecheck import json_schema

    if kind == "results":
        found = json_schema.of_results()
    elif name is None:
        raise click.UsageError(f"Name the scheme, as in `ratecheck schema {kind} tikhonov`.")
    elif kind == "problem":
        found = json_schema.of_problem(shared.scheme_named(name, files))
    else:
        found = json_schema.of_solution(shared.scheme_named(name, files))
    click.echo(json.dumps(found, indent=1))


COMMANDS = [solve, describe, template, schema]
