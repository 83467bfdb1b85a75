"""`ratecheck run --scheduler`: the same tasks on a Dask cluster."""

from collections.abc import Generator, Sequence
from dataclasses import replace
from threading import Lock
from typing import Any

import click

from ratecheck.environment import source_digest
from ratecheck.errors import InputError
from ratecheck.running.tasks import Outcome, Settings, Task, forget, lost, work

CONNECT_SECONDS, WORKER_SECONDS = 10, 600
_ONE_AT_A_TIME = Lock()  # a mutant swaps functions for its whole process


def run_on_cluster(tasks: Sequence[Task], settings: Settings, address: str) -> Generator[Outcome, None, None]:
    """Dask repeats the tasks of a worker that dies. One that keeps killing workers is split into its claims."""
    try:
        from distributed import Client, KilledWorker, as_completed
    except ImportError:
        raise InputError('--scheduler needs Dask; run pip install "ratecheck[cluster]".') from None
    try:
        client: Any = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as cause:
        raise InputError(f"Cannot reach a Dask scheduler at {address}: {cause}") from None
    remote = replace(settings, files=tuple(file.resolve() for file in settings.files))
    digest, submitted, waiting = source_digest(), {}, as_completed(loop=client.loop)

    def submit(task: Task, priority: int) -> None:
        future = client.submit(_work_on, task, remote, digest, pure=False, priority=priority)
        submitted[future] = task
        waiting.add(future)

    with client:
        _await_a_worker(client, address)
        for rank, task in enumerate(tasks):
            submit(task, -rank)
        for future in waiting:
            task = submitted.pop(future)
            try:
                yield from future.result()
            except KilledWorker:
                if len(task) == 1:
                    yield task[0], lost(task[0], settings, "Every worker that took this claim died.")
                else:
                    for job in task:
                        submit((job,), 0)
            except Exception as cause:
                raise InputError(f"The cluster cannot run the claims: {type(cause).__name__}: {cause}") from None


def _await_a_worker(client: Any, address: str) -> None:
    if not client.nthreads():
        click.echo(f"Waiting for a worker; start one with: dask worker {address} --nthreads 1", err=True)
    try:
        client.wait_for_workers(1, timeout=WORKER_SECONDS)
    except TimeoutError:
        raise InputError(f"No worker joined {address} in {WORKER_SECONDS} s.") from None


def _work_on(task: Task, settings: Settings, digest: str) -> list[Outcome]:
    if source_digest() != digest:
        raise InputError("a worker has another version of ratecheck; install the same on all.")
    with _ONE_AT_A_TIME:
        try:
            return [(job, work(job, task, settings)) for job in task]
        finally:  # a worker outlives the run, and a user's file may change before the next
            forget(settings)
