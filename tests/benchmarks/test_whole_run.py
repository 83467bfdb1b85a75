"""All claims on all cores, with their reports."""

import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest

PAUSE = 0.5  # seconds between two readings of the memory


def peak_memory(command, folder):
    """In bytes, of the process and its children. Shared pages count once."""
    process, peak = psutil.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL), 0
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, sum(one.memory_full_info().pss for one in [process, *process.children(recursive=True)]))
        time.sleep(PAUSE)
    assert process.returncode == 0
    return peak


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux reports a process's share of the memory")
def test_all_claims(benchmark, remark, on_all_cores, tmp_path):
    peak = benchmark.pedantic(peak_memory, [[sys.executable, "-m", "ratecheck", "run"], tmp_path])
    remark(f"at most {peak / 1e9:.2f} GB")
