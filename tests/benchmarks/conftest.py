"""Each benchmark times ours and a peer in one run, on one core, and the summary gives the ratios."""

import os
import shutil
import subprocess
import time
from pathlib import Path

import pytest
from tabulate import tabulate

RELEASE = "4911f24"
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
def released_code(tmp_path):
    """The environment in which Python imports version 0.1.0, which it takes from the repository's history."""
    archive, folder = tmp_path / "released.zip", tmp_path / "released"
    subprocess.run(["git", "archive", "-o", archive, RELEASE], cwd=Path(__file__).parents[2], check=True)
    shutil.unpack_archive(archive, folder)
    return os.environ | {"PYTHONPATH": os.pathsep.join([f"{folder}/reference", f"{folder}/verification"])}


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
