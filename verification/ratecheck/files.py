"""Reading a user's JSON file, and writing a file whole or not at all."""

import json
import os
from pathlib import Path
from typing import Any

from ratecheck.errors import InputError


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
