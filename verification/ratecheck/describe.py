"""A scheme's documentation and starting files, all made from the declarations of its two dataclasses."""

import shlex
from collections.abc import Sequence
from dataclasses import fields
from inspect import getdoc

from jinja2 import Environment, PackageLoader, StrictUndefined

from ratecheck.schemes import Scheme, is_optional
from refschemes.fields import Record

TEMPLATES = {"python": "solver.py", "octave": "solver.m", "matlab": "solver.m", "markdown": "fields.md"}


def render(scheme: Scheme, language: str, function: str = "solve", options: Sequence[str] = ()) -> str:
    """`options` are those that `ratecheck check` needs to find the scheme."""
    templates = Environment(
        loader=PackageLoader("ratecheck"), undefined=StrictUndefined, trim_blocks=True, keep_trailing_newline=True
    )
    return templates.get_template(f"{TEMPLATES[language]}.jinja").render(
        scheme=scheme.name,
        check=shlex.join(["ratecheck", "check", scheme.name, *options]),
        function=function,
        job=getdoc(scheme.problem),
        problem=_declared(scheme.problem),
        solution=_declared(scheme.solution),
    )


def _declared(record: type[Record]) -> list[dict[str, object]]:
    declared = []
    for field in fields(record):
        axes = [f"({axis})" if "+" in axis or "-" in axis else axis for axis in field.metadata["shape"]]
        shape = (" x ".join(axes) or "scalar") + (", integer" if field.metadata["integer"] else "")
        optional = is_optional(field)
        shape += ", optional" if optional else ""
        declared.append(
            {"name": field.name, "shape": shape, "optional": optional, "meaning": field.metadata["meaning"]}
        )
    return declared
