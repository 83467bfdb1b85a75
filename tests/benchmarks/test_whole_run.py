"""All claims on all cores, with their reports, beside the fewer claims of version 0.1.0."""

import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest

PAUSE = 0.5  # seconds between two readings of the memory


def peak_memory(folder, environment=None):
    """Of `ratecheck run` and its children, in GB. Shared pages count once."""
    command, quiet = [sys.executable, "-m", "ratecheck", "run"], subprocess.DEVNULL
    process, peak = psutil.Popen(command, cwd=folder, env=environment, stdout=quiet, stderr=quiet), 0
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, sum(one.memory_full_info().pss for one in [process, *process.children(recursive=True)]))
        time.sleep(PAUSE)
    assert process.returncode == 0
    return peak / 1e9


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux reports a process's share of the memory")
def test_all_claims(benchmark, versus, best_of, on_all_cores, released_code, tmp_path_factory):
    peak = benchmark.pedantic(peak_memory, [tmp_path_factory.mktemp("ours")])
    seconds, released_peak = best_of(lambda: peak_memory(tmp_path_factory.mktemp("released"), released_code), rounds=1)
    versus("0.1.0", seconds, f"at most {peak:.2f} GB, and {released_peak:.2f} GB for 0.1.0")
