"""A scheme's documentation and starting files, all made from the declarations of its two dataclasses."""

from dataclasses import fields
from inspect import getdoc

from jinja2 import Environment, PackageLoader, StrictUndefined

from ratecheck.schemes import Scheme
from refschemes.fields import Record

TEMPLATES = {"python": "solver.py", "octave": "solver.m", "matlab": "solver.m", "markdown": "fields.md"}


def render(scheme: Scheme, language: str, function: str = "solve") -> str:
    templates = Environment(
        loader=PackageLoader("ratecheck"), undefined=StrictUndefined, trim_blocks=True, keep_trailing_newline=True
    )
    return templates.get_template(f"{TEMPLATES[language]}.jinja").render(
        scheme=scheme.name,
        function=function,
        job=getdoc(scheme.problem),
        problem=_declared(scheme.problem),
        solution=_declared(scheme.solution),
    )


def _declared(record: type[Record]) -> list[dict[str, object]]:
    declared = []
    for field in fields(record):
        axes = [f"({axis})" if "+" in axis else axis for axis in field.metadata["shape"]]
        shape = (" x ".join(axes) or "scalar") + (", integer" if field.metadata["integer"] else "")
        optional = field.default is None
        shape += ", optional" if optional else ""
        declared.append(
            {"name": field.name, "shape": shape, "optional": optional, "meaning": field.metadata["meaning"]}
        )
    return declared
