"""The `ratecheck` command. Each subcommand imports what it needs when it runs, so that the others start fast."""

import sys
from typing import Any

import click

from ratecheck.commands import browse, check, fit, run, scheme
from ratecheck.commands.signals import ending_gracefully
from ratecheck.errors import InputError


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            with ending_gracefully():
                return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (InputError, OSError) as cause:
            click.echo(f"Error: {cause}", err=True)
            sys.exit(2)
        except KeyboardInterrupt:
            click.echo("Interrupted.", err=True)
            sys.exit(130)


@click.group(
    cls=Commands,
    commands=[*run.COMMANDS, *browse.COMMANDS, *check.COMMANDS, *scheme.COMMANDS, fit.fit],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110, "show_default": True},
)
@click.version_option(package_name="ratecheck")
def main() -> None:
    """Check convergence theorems, and your own code against them.

    A scheme is a numerical method, stated as arrays in and arrays out. A claim is one statement, with an experiment
    that could refute it. To check a solver, start with `describe` and `check`. To judge a table of errors, use `fit`.

    \b
    The exit status is
      0 if every claim passed,
      1 if a claim failed or crashed, or did not reject a seeded fault,
      2 if the usage or the input is bad, and
      3 if nothing failed, but a claim is inconclusive or was skipped.
    """
