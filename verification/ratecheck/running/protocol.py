"""Problems and solutions as files: JSON, or NumPy's .npz for large ones."""

from dataclasses import fields
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
import orjson

from ratecheck.errors import InputError, suggestion
from ratecheck.files import read_json, write_file
from ratecheck.results import FORMAT, require_our_format
from ratecheck.schemes import Scheme, is_optional
from refschemes.errors import InvalidProblemError
from refschemes.fields import Record


def record_text(record: Record, **header: object) -> bytes:
    """orjson writes arrays without making lists. It cannot do the reading, since users' solutions may hold NaN."""
    return orjson.dumps(header | _given(record), option=orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_APPEND_NEWLINE)


def problem_text(scheme: str, problem: Record, problem_id: str, **header: object) -> bytes:
    return record_text(problem, format=FORMAT, scheme=scheme, problem_id=problem_id, **header)


def write_problem(file: Path, scheme: str, problem: Record, problem_id: str, **header: object) -> None:
    write_file(file, problem_text(scheme, problem, problem_id, **header))


def write_solution(file: Path, solution: Record, **header: Any) -> None:
    if _is_npz(file):
        np.savez(archive := BytesIO(), **header, **_given(solution))
        write_file(file, archive.getvalue())
    else:
        write_file(file, record_text(solution, **header))


def read_problem(file: Path, scheme: Scheme) -> tuple[Record, dict[str, Any]]:
    """The problem, and what its solution has to echo."""
    content = _read_npz(file) if _is_npz(file) else read_json(file)
    declared = fields(scheme.problem)
    require_our_format(file, content)
    if content.get("scheme", scheme.name) != scheme.name:
        raise InputError(f"{file} is a problem for {content['scheme']!r}, not for {scheme.name!r}.")
    if missing := [field.name for field in declared if field.name not in content and not is_optional(field)]:
        strays = "".join(f" It has `{key}`.{hint}" for key in content if (hint := suggestion(key.lower(), missing)))
        raise InputError(f"{file} lacks `{'`, `'.join(missing)}`.{strays} See `ratecheck describe {scheme.name}`.")
    try:
        problem = scheme.problem(**{field.name: content[field.name] for field in declared if field.name in content})
    except InvalidProblemError as cause:
        raise InputError(f"{file}: {cause}.") from None
    return problem, {key: content[key] for key in ["problem_id"] if key in content}


def _given(record: Record) -> dict[str, Any]:
    return {name: value for name, value in vars(record).items() if value is not None}


def _is_npz(file: Path) -> bool:
    return file.suffix.lower() == ".npz"


def _read_npz(file: Path) -> dict[str, Any]:
    try:
        with file.open("rb") as opened, np.lib.npyio.NpzFile(opened, allow_pickle=False) as archive:
            return {name: array.item() if array.ndim == 0 else array for name, array in archive.items()}
    except (BadZipFile, ValueError, EOFError, AttributeError) as cause:
        raise InputError(f"{file} is not an .npz file of plain arrays: {cause}.") from None
