"""`ratecheck run --scheduler`: the same tasks on a Dask cluster.

Each thread of a Dask worker judges claims in a child process, as a local run does. So a claim that crashes
takes no worker with it, and Dask has no death to count against the tasks that were queued there.
"""

from collections.abc import Generator, Sequence
from contextlib import suppress
from dataclasses import replace
from threading import get_ident
from typing import Any
from uuid import uuid4

import click

from ratecheck.environment import source_digest
from ratecheck.errors import ImplementationError, InputError
from ratecheck.running.evidence import Judged
from ratecheck.running.processes import DiedError, Worker
from ratecheck.running.tasks import Job, Outcome, ReferenceWork, Task, lost

CONNECT_SECONDS, WORKER_SECONDS = 10, 600
_CHILDREN: dict[tuple[str, int], Worker] = {}  # on a Dask worker, by the run and the thread


def run_on_cluster(tasks: Sequence[Task], work: ReferenceWork, address: str) -> Generator[Outcome]:
    client = _connect(address)
    from distributed import KilledWorker, as_completed

    remote = replace(work, files=tuple(file.resolve() for file in work.files))
    digest, run = source_digest(), uuid4().hex

    def submit(task: Task, priority: int = 0) -> Any:
        return client.submit(_work_on, task, remote, digest, run, pure=False, priority=priority)

    with client:
        _await_a_worker(client, address)
        try:
            submitted = {submit(task, -rank): task for rank, task in enumerate(tasks)}
            suspects: list[Job] = []
            for future in as_completed(submitted, loop=client.loop):
                try:
                    yield from future.result()
                except KilledWorker:
                    suspects += submitted[future]
            # Dask suspects every task that was queued on a worker that died. Only one that is alone can be blamed.
            for job in suspects:
                try:
                    yield from submit((job,)).result()
                except KilledWorker:
                    yield job, lost(job, work, "Every worker that took this claim died, even when it ran alone.")
        except Exception as cause:
            raise InputError(f"The cluster cannot run the claims: {type(cause).__name__}: {cause}") from None
        finally:
            with suppress(Exception):  # the connection may be what was lost
                client.run(_end_children, run, on_error="ignore")


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise InputError('--scheduler needs Dask; run pip install "ratecheck[cluster]".') from None
    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as cause:
        raise InputError(f"Cannot reach a Dask scheduler at {address}: {cause}") from None


def _await_a_worker(client: Any, address: str) -> None:
    if not client.nthreads():
        click.echo(f"Waiting for a worker; start one with: dask worker {address}", err=True)
    try:
        client.wait_for_workers(1, timeout=WORKER_SECONDS)
    except TimeoutError:
        raise InputError(f"No worker joined {address} in {WORKER_SECONDS} s.") from None


def _work_on(task: Task, work: ReferenceWork, digest: str, run: str) -> list[Outcome]:
    if source_digest() != digest:
        raise InputError("a worker has another version of ratecheck; install the same on all.")
    child = _CHILDREN.setdefault((run, get_ident()), Worker())
    return [(job, _do_in(child, work, job, task)) for job in task]


def _do_in(child: Worker, work: ReferenceWork, job: Job, task: Task) -> Judged:
    """A job gets a second try, since a shared machine kills processes for reasons of its own."""
    try:
        with suppress(DiedError):
            return child.call(work.do, job, task)
        return child.call(work.do, job, task)
    except ImplementationError as cause:
        return lost(job, work, str(cause))


def _end_children(run: str) -> None:
    for key in list(_CHILDREN):
        if key[0] == run:
            _CHILDREN.pop(key).close()
