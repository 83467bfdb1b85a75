"""Tasks on this machine, over several processes."""

import os
from collections.abc import Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from queue import SimpleQueue

from ratecheck.errors import InputError
from ratecheck.running.processes import Worker
from ratecheck.running.tasks import Outcome, Task, Work, lost


def run_locally(tasks: Sequence[Task], work: Work, jobs: int | None) -> Generator[Outcome]:
    """Outcomes as they end. A process that dies costs only the claim that it was judging."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    workers = [Worker() for _ in range(min(jobs or cores, len(tasks)))]
    idle: SimpleQueue[Worker] = SimpleQueue()
    ended: SimpleQueue[Outcome | InputError] = SimpleQueue()
    for worker in workers:
        idle.put(worker)

    def dispatch(task: Task) -> None:
        worker = idle.get()
        for job in task:
            try:
                ended.put((job, worker.call(work.do, job, task)))
            except InputError as cause:
                ended.put(cause)
            except Exception as cause:  # every job must end, or the run would wait for ever
                ended.put((job, lost(job, work, str(cause))))
        idle.put(worker)

    with ThreadPoolExecutor(len(workers)) as pool:
        try:
            for task in tasks:
                pool.submit(dispatch, task)
            for _ in range(sum(map(len, tasks))):
                if isinstance(outcome := ended.get(), InputError):
                    raise outcome
                yield outcome
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
            for worker in workers:
                worker.close()
