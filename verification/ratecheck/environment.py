"""Where and with what a run was made."""

import hashlib
import os
import platform
import re
import shutil
import subprocess
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import refschemes

PACKAGE = Path(__file__).resolve().parent
CHECKOUT = PACKAGE.parents[1]  # unless installed from a wheel
LIBRARIES = ("ratecheck", "numpy", "scipy", "scikit-fem", "sympy", "hypothesis", "torch")


def describe() -> dict[str, Any]:
    from importlib.metadata import distributions

    import psutil

    installed = {name: found.version for name in LIBRARIES for found in distributions(name=name)}
    memory = f"{psutil.virtual_memory().total / 2**30:.0f} GiB"
    return {
        "date": datetime.now(UTC).isoformat(timespec="seconds"),
        "machine": f"{platform.system()} {platform.machine()}, {_processor()}, {os.cpu_count()} cores, {memory}",
        "versions": {"python": platform.python_version()} | installed,
        "commit": _commit(),
        "claims_digest": claims_digest(),
    }


def shipped_baseline() -> Path:
    """The copy in the wheel or, in a checkout, the original."""
    return copy if (copy := PACKAGE / "baseline.json").exists() else CHECKOUT / "reports"


def claims_digest() -> str:
    return _digest(PACKAGE / "papers")


def source_digest() -> str:
    return _digest(PACKAGE, Path(refschemes.__file__).parent)


def _digest(*folders: Path) -> str:
    files = (file for folder in folders for file in sorted(folder.rglob("*.py")))
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:16]


def _commit() -> str | None:
    """Of ratecheck: a wheel carries it, and a checkout is asked."""
    if (stamp := PACKAGE / "commit.txt").exists():
        return stamp.read_text().strip()
    if not ((CHECKOUT / ".git").exists() and shutil.which("git")):
        return None
    command = ["git", "describe", "--always", "--dirty", "--abbrev=40", "--exclude=*"]
    return subprocess.run(command, cwd=CHECKOUT, capture_output=True, text=True).stdout.strip() or None


def _processor() -> str:
    listing = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.*)", listing.read_text()) if listing.exists() else None
    return named[1] if named else platform.processor() or "unknown processor"
