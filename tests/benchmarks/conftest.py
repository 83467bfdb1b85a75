"""Each benchmark times ours and a peer in one run, on one core, and the summary gives the ratios."""

import os
import time

import pytest
from tabulate import tabulate

RACES = []
if hasattr(os, "sched_setaffinity"):  # holds JAX and child processes too
    os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])


@pytest.fixture
def best_of():
    def timed(function, rounds=3):
        """The least seconds, and the result."""
        seconds = []
        while len(seconds) < rounds and sum(seconds) < 5:
            started, result = time.perf_counter(), function()
            seconds.append(time.perf_counter() - started)
        return min(seconds), result

    return timed


@pytest.fixture
def versus(benchmark, request):
    """Call it once `benchmark` has timed ours."""

    def record(peer, seconds, note=""):
        ours = benchmark.stats["min"]
        benchmark.extra_info |= {"peer": peer, "peer_seconds": seconds, "ratio": seconds / ours}
        RACES.append([request.node.name.removeprefix("test_"), ours, peer, seconds, seconds / ours, note])

    return record


@pytest.fixture
def remark(benchmark, request):
    """Like `versus`, for work that has no peer."""
    return lambda note: RACES.append(
        [request.node.name.removeprefix("test_"), benchmark.stats["min"], *[None] * 3, note]
    )


@pytest.fixture
def on_all_cores():
    """Lifts the pinning to one core."""
    if not hasattr(os, "sched_setaffinity"):
        pytest.skip("processes cannot be pinned here")
    pinned = os.sched_getaffinity(0)
    os.sched_setaffinity(0, range(os.cpu_count()))
    yield
    os.sched_setaffinity(0, pinned)


def pytest_terminal_summary(terminalreporter):
    terminalreporter.write_line(tabulate(RACES, ["work", "ours, s", "peer", "peer, s", "ratio", ""], floatfmt=".3g"))
