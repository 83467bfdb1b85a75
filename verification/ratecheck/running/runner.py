"""`ratecheck run` on this machine, over several processes."""

import os
from collections.abc import Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from queue import SimpleQueue

from ratecheck.running.processes import Worker
from ratecheck.running.tasks import Outcome, Settings, Task, lost, work


def run_locally(tasks: Sequence[Task], settings: Settings, jobs: int | None) -> Generator[Outcome, None, None]:
    """Outcomes as they end. A process that dies costs only the claim that it was judging."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    workers = [Worker() for _ in range(min(jobs or cores, len(tasks)))]
    idle: SimpleQueue[Worker] = SimpleQueue()
    ended: SimpleQueue[Outcome] = SimpleQueue()
    for worker in workers:
        idle.put(worker)

    def dispatch(task: Task) -> None:
        worker = idle.get()
        for job in task:
            try:
                ended.put((job, worker.call(work, job, task, settings)))
            except Exception as cause:  # every job must end, or the run would wait for ever
                ended.put((job, lost(job, settings, str(cause))))
        idle.put(worker)

    with ThreadPoolExecutor(len(workers)) as pool:
        try:
            for task in tasks:
                pool.submit(dispatch, task)
            for _ in range(sum(map(len, tasks))):
                yield ended.get()
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
            for worker in workers:
                worker.close(for_good=True)
