"""Problems and solutions as files."""

from dataclasses import Field, fields
from pathlib import Path
from typing import Any

from ratecheck.errors import InputError, suggestion
from ratecheck.results import FORMAT, require_our_format
from ratecheck.running.array_files import json_bytes, read_arrays, sparse_matrix, write_arrays
from ratecheck.schemes import Scheme, is_optional
from refschemes.errors import InvalidProblemError
from refschemes.fields import Record


def record_text(record: Record, **header: object) -> bytes:
    return json_bytes(header | _given(record))


def problem_text(scheme: str, problem: Record, problem_id: str) -> bytes:
    return record_text(problem, **_header(scheme, problem_id))


def write_problem(file: Path, scheme: str, problem: Record, problem_id: str, **header: object) -> None:
    write_arrays(file, _header(scheme, problem_id) | header | _given(problem))


def write_solution(file: Path, solution: Record, **header: Any) -> None:
    write_arrays(file, header | _given(solution))


def read_problem(file: Path, scheme: Scheme) -> tuple[Record, dict[str, Any]]:
    """The problem, and what its solution has to echo."""
    content = read_arrays(file)
    declared = fields(scheme.problem)
    require_our_format(file, content)
    if content.get("scheme", scheme.name) != scheme.name:
        raise InputError(f"{file} is a problem for {content['scheme']!r}, not for {scheme.name!r}.")
    if missing := [field.name for field in declared if field.name not in content and not is_optional(field)]:
        strays = "".join(f" It has `{key}`.{hint}" for key in content if (hint := suggestion(key.lower(), missing)))
        raise InputError(f"{file} lacks `{'`, `'.join(missing)}`.{strays} See `ratecheck describe {scheme.name}`.")
    try:
        given = {field.name: _value(field, content[field.name]) for field in declared if field.name in content}
        problem = scheme.problem(**given)
    except InvalidProblemError as cause:
        raise InputError(f"{file}: {cause}.") from None
    return problem, {key: content[key] for key in ["problem_id"] if key in content}


def _header(scheme: str, problem_id: str) -> dict[str, object]:
    return {"format": FORMAT, "scheme": scheme, "problem_id": problem_id}


def _given(record: Record) -> dict[str, Any]:
    return {name: value for name, value in vars(record).items() if value is not None}


def _value(field: Field[Any], stored: Any) -> Any:
    if field.metadata.get("sparse") and isinstance(stored, dict):
        return sparse_matrix(field.name, stored)
    return stored
