"""A trained scheme's loss as the checker reads it: named terms, each a sum of squares."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from refschemes.fields import Array


class Term(NamedTuple):
    name: str
    residual: Array  # with all weights, so that its squares sum to the term
    weight: str | None = None  # the problem's field that multiplies it


def square(name: str, quadrature: Array | float, values: Array) -> Term:
    """The sum over the points i of quadrature[i] |values[i]|^2."""
    return Term(name, (np.sqrt(quadrature) * values.T).ravel())


def weighted(problem: Any, weight: str, *terms: Term) -> list[Term]:
    """The terms times the problem's field of this name."""
    return [Term(term.name, getattr(problem, weight) ** 0.5 * term.residual, weight) for term in terms]


def sizes(terms: Iterable[Term]) -> dict[str, float]:
    found: dict[str, float] = defaultdict(float)
    for term in terms:
        found[term.name] += float(term.residual @ term.residual)
    return dict(found)


def total(terms: Iterable[Term]) -> float:
    return sum(sizes(terms).values())
