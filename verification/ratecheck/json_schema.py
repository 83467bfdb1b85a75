"""JSON Schemas for results.json, and for a scheme's problems and solutions."""

from dataclasses import Field, fields
from typing import Any

import msgspec

from ratecheck.results import FORMAT, Results
from ratecheck.schemes import Scheme, is_optional
from refschemes.fields import Record

DIALECT = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
PROBLEM_ID = {"type": "string", "description": "Names an exported problem. Its solution repeats it."}


def of_results() -> dict[str, Any]:
    return DIALECT | msgspec.json.schema(Results)


def of_problem(scheme: Scheme) -> dict[str, Any]:
    header = {"format": {"const": FORMAT}, "scheme": {"const": scheme.name}, "problem_id": PROBLEM_ID}
    return _of_record(f"A problem of {scheme.name}", scheme.problem, header)


def of_solution(scheme: Scheme) -> dict[str, Any]:
    return _of_record(f"A solution of {scheme.name}", scheme.solution, {"problem_id": PROBLEM_ID})


def _of_record(title: str, record: type[Record], header: dict[str, Any]) -> dict[str, Any]:
    return DIALECT | {
        "title": title,
        "type": "object",
        "properties": header | {field.name: _of_field(field) for field in fields(record)},
        "required": [field.name for field in fields(record) if not is_optional(field)],
    }


def _of_field(field: Field[Any]) -> dict[str, Any]:
    """The form that ratecheck writes. A schema cannot say that two axes have the same length."""
    axes = field.metadata["shape"]
    schema: dict[str, Any] = {"type": "integer" if field.metadata["integer"] else "number"}
    for axis in reversed(axes):
        length = {"minItems": int(axis), "maxItems": int(axis)} if axis.isdecimal() else {}
        schema = {"type": "array", "items": schema, **length}
    shape = f" ({' x '.join(axes)})" if axes else ""
    return {"description": field.metadata["meaning"] + shape} | schema
