"""The steps that `run` and `check` share: gathering the outcomes, and storing and showing them."""

from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import NoReturn

import click

from ratecheck.commands.shared import prepare_folder
from ratecheck.errors import InputError
from ratecheck.report import folder
from ratecheck.report.terminal import print_results, progress
from ratecheck.results import Results
from ratecheck.running.evidence import Judged
from ratecheck.running.tasks import Job, Outcome


@dataclass
class Gathered:
    found: dict[Job, Judged] = field(default_factory=dict)
    cut_short: BaseException | None = None  # such as Ctrl-C
    stopped_at: str | None = None  # the claim that failed first, if that ended the run

    @property
    def evidence(self) -> dict[str, bytes]:
        return {name: content for judged in self.found.values() for name, content in judged.files.items()}

    @property
    def is_partial(self) -> bool:
        return bool(self.cut_short or self.stopped_at)


def prepare_out(out: Path) -> None:
    prepare_folder(out)
    with folder.opened(out) as opened:
        opened.require_room()


def gather(outcomes: Generator[Outcome], total: int, exitfirst: bool = False) -> Gathered:
    """What cuts a run short is raised at once only if no claim has ended."""
    gathered = Gathered()
    try:
        with closing(outcomes), progress(total) as done:
            for job, judged in outcomes:
                gathered.found[job] = judged
                done(judged.entry, job.mutant)
                if exitfirst and judged.entry.verdict in ("fail", "error") and len(gathered.found) < total:
                    gathered.stopped_at = job.claim
                    break
    except (KeyboardInterrupt, InputError, OSError) as cause:
        if all(job.mutant for job in gathered.found):
            raise
        gathered.cut_short = cause
    return gathered


def publish(results: Results, gathered: Gathered, out: Path) -> NoReturn:
    with _printed_afterwards(results, out), folder.opened(out) as opened:
        earlier = opened.begin(results)
        from ratecheck.report.render import write_reports  # slow to load, so the results are stored first

        write_reports(results, opened, gathered.evidence)
    click.echo(f"Reports: {out / 'report.html'} and {out / 'report.md'}")
    if earlier:
        click.echo(f"The run before this one is now in {earlier}.")
    raise gathered.cut_short or SystemExit(results.exit_status)


@contextmanager
def _printed_afterwards(results: Results, out: Path) -> Iterator[None]:
    """The verdicts are shown even if they cannot be stored, and stored even if they cannot be shown."""
    try:
        yield
    finally:
        print_results(results, out)
