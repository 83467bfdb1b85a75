"""report.html: one page that needs no script and fetches nothing."""

import re
from base64 import b64encode
from collections.abc import Mapping
from functools import cache
from typing import Any
from urllib.parse import quote

from latex2mathml.converter import convert
from markupsafe import Markup, escape

from ratecheck.report import cells
from ratecheck.report.pages import fill
from ratecheck.results import Results

GREEK_NAMES = ["alpha", "beta", "gamma", "delta", "lambda", "rho", "sigma", "tau", "xi", "pi"]
GREEK = dict(zip(GREEK_NAMES, "αβγδλρστξπ", strict=True))


def page(results: Results, figures: Mapping[str, bytes]) -> str:
    def embedded(name: str) -> str:
        if name.endswith(".svg"):  # for an attribute in single quotes
            return Markup("data:image/svg+xml," + quote(figures[name], safe=' "=:/,;()<>'))
        return "data:image/png;base64," + b64encode(figures[name]).decode()

    filters: dict[str, Any] = {
        "embedded": embedded,
        "mathml": mathml,
        "slug": lambda name: re.sub(r"[^\w.]+", "-", name).strip("-"),
        "typeset": typeset,
        "text": lambda v: cells.printable(str(v)),
    }
    return fill("report.html.jinja", results, filters)


@cache
def mathml(latex: str) -> Markup:
    return Markup(convert(latex, display="block").replace(' xmlns="http://www.w3.org/1998/Math/MathML"', ""))


def typeset(prose: str) -> Markup:
    """Greek letters, powers and inequalities in a sentence."""
    plain = cells.printable(prose).replace("<=", "≤").replace(">=", "≥").replace("**", "^")
    plain = re.sub(rf"\b({'|'.join(GREEK)})(?![a-z])", lambda found: GREEK[found[1]], plain)
    in_brackets = r"\(((?:[^()]|\([^()]*\))*)\)"  # with at most one more pair inside
    number_or_letter = r"(-?(?:\d+(?:\.\d+)?|[^\W\d_]\b))"
    power = rf"\^(?:{in_brackets}|{number_or_letter})"
    return Markup(re.sub(power, lambda found: f"<sup>{found[1] or found[2]}</sup>", str(escape(plain))))
