"""Problems and solutions as JSON files."""

from dataclasses import fields
from pathlib import Path
from typing import Any

import orjson

from ratecheck.errors import InputError, suggestion
from ratecheck.files import read_json, write_file
from ratecheck.results import FORMAT, require_our_format
from ratecheck.schemes import Scheme, is_optional
from refschemes.errors import InvalidProblemError
from refschemes.fields import Record


def record_text(record: Record, **header: object) -> bytes:
    """orjson writes arrays without making lists. It cannot do the reading, since users' solutions may hold NaN."""
    given = {name: value for name, value in vars(record).items() if value is not None}
    return orjson.dumps(header | given, option=orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_APPEND_NEWLINE)


def problem_text(scheme: str, problem: Record, problem_id: str, **header: object) -> bytes:
    return record_text(problem, format=FORMAT, scheme=scheme, problem_id=problem_id, **header)


def write_problem(file: Path, scheme: str, problem: Record, problem_id: str, **header: object) -> None:
    write_file(file, problem_text(scheme, problem, problem_id, **header))


def read_problem(file: Path, scheme: Scheme) -> tuple[Record, dict[str, Any]]:
    """The problem, and what its solution has to echo."""
    content, declared = read_json(file), fields(scheme.problem)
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
