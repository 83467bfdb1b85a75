"""results.json: writing it, reading it, and what it means for the exit status."""

import json
import os
import platform
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any

from ratecheck.errors import InputError

FORMAT = 1
Entry = dict[str, Any]  # one claim
Results = dict[str, Any]
LIBRARIES = ("ratecheck", "numpy", "scipy", "scikit-fem", "sympy", "hypothesis")


def collect(entries: list[Entry], **settings: object) -> Results:
    environment = {
        **settings,
        "date": datetime.now(UTC).isoformat(timespec="seconds"),
        "machine": f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores",
        "versions": {"python": platform.python_version()} | {name: version(name) for name in LIBRARIES},
    }
    return {"format": FORMAT, "environment": environment, "claims": entries}


def write_json(file: Path, content: object, indent: int | None = None) -> None:
    """The file keeps its old content until the new one is complete."""
    partial = file.with_name(f".{file.name}.{os.getpid()}")
    partial.write_text(json.dumps(content, indent=indent, allow_nan=False) + "\n", encoding="utf-8")
    partial.replace(file)


def read_json(file: Path) -> dict[str, Any]:
    try:
        content = json.loads(file.read_bytes())
    except OSError as cause:
        raise InputError(f"Cannot read {file}: {cause.strerror}.") from None
    except (ValueError, RecursionError) as cause:
        raise InputError(f"{file} is not valid JSON: {cause}.") from None
    if not isinstance(content, dict):
        raise InputError(f"{file} must hold a JSON object with named fields, not a {type(content).__name__}.")
    return content


def read_results(place: Path) -> Results:
    """From a folder of results, or from its results.json."""
    file = place / "results.json" if place.is_dir() else place
    results = read_json(file)
    claims = results.get("claims")
    keys = {"id", "kind", "verdict", "seconds"}
    if results.get("format") not in (None, FORMAT):
        raise InputError(f"{file} has format {results['format']!r}; this ratecheck reads format {FORMAT}.")
    if not (isinstance(claims, list) and all(isinstance(c, dict) and keys <= c.keys() for c in claims)):
        raise InputError(f"{file} holds no ratecheck results.")
    return results


def survivors(entry: Entry) -> list[dict[str, str]]:
    """Only `fail` is a catch: a mutant that crashes, or leaves the claim undecided, survives."""
    return [mutant for mutant in entry.get("mutants", []) if mutant["verdict"] not in ("fail", "skipped")]


def exit_status(entries: list[Entry]) -> int:
    if any(entry["verdict"] in ("fail", "error") or survivors(entry) for entry in entries):
        return 1
    return 0 if all(entry["verdict"] == "pass" for entry in entries) else 3
