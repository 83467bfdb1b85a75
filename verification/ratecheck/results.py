"""results.json: writing it, reading it, and what it means for the exit status."""

import json
import os
import re
from pathlib import Path
from typing import Any

from ratecheck import environment
from ratecheck.errors import InputError

FORMAT = 1
Entry = dict[str, Any]  # one claim
Results = dict[str, Any]
ID = re.compile(r"\w[\w.-]*", re.ASCII)  # also names files
PROBLEM_TEXT = "problem_text"  # an entry's key until the problem is saved


def collect(entries: list[Entry], **settings: object) -> Results:
    """Each scheme keeps one picture per dimension."""
    pictured = set()
    for entry in entries:
        if "picture" in entry:
            key = entry["scheme"] or entry["picture"]["name"], len(entry["picture"]["points"])
            if key in pictured or (entry["role"] == "counterexample" and entry["verdict"] == "pass"):
                del entry["picture"]
            else:
                pictured.add(key)
    return {"format": FORMAT, "environment": settings | environment.describe(), "claims": entries}


def json_text(results: Results) -> str:
    """Strict JSON, with a line for each key of each claim."""

    def lines(record: dict[str, Any]) -> str:
        pairs = (f"  {json.dumps(key)}: {json.dumps(value, allow_nan=False)}" for key, value in record.items())
        return "{\n" + ",\n".join(pairs) + "\n }"

    claims = ", ".join(map(lines, results["claims"]))
    return f'{{"format": {FORMAT},\n "environment": {lines(results["environment"])},\n "claims": [{claims}]}}\n'


def write_file(file: Path, content: bytes) -> None:
    """The file keeps its old content until the new one is complete."""
    partial = file.with_name(f".{file.name}.{os.getpid()}")
    try:
        partial.write_bytes(content)
        partial.replace(file)
    finally:
        partial.unlink(missing_ok=True)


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
    if odd := [claim["id"] for claim in claims if not ID.fullmatch(str(claim["id"]))]:
        raise InputError(f"{file} has a claim whose id is not a dotted name: {odd[0]!r}.")
    return results


def survivors(entry: Entry) -> list[dict[str, str]]:
    """Only `fail` is a catch: a mutant that crashes, or leaves the claim undecided, survives."""
    return [mutant for mutant in entry.get("mutants", []) if mutant["verdict"] not in ("fail", "skipped")]


def exit_status(entries: list[Entry]) -> int:
    if any(entry["verdict"] in ("fail", "error") or survivors(entry) for entry in entries):
        return 1
    return 0 if all(entry["verdict"] == "pass" for entry in entries) else 3
