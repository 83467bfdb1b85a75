"""A lemma on networks has several aspects, such as its size and its depth. Each is a claim."""

from collections.abc import Callable
from typing import Any

from ratecheck.claims import PropertyClaim

Measured = dict[str, float]


def quantity_of(aspect: str) -> str:
    named = {
        "values": "relative error",
        "zeros": "largest output where it must be 0",
        "accuracy": "ratio of the error to the tolerance",
    }
    return named.get(aspect, f"ratio of the {aspect} to its bound")


def lemma(name: str, measure: Callable[..., Measured], aspect: str, limit: float, **fields: Any) -> PropertyClaim:
    return PropertyClaim(
        id=f"collocation.relu.{name.replace('-', '_').replace(' ', '_')}.{aspect}",
        covers=[f"collocation/{name}"],
        role="reconstructed",
        quantity=quantity_of(aspect),
        measure=lambda trial, **case: measure(trial, **case)[aspect],
        limit=limit,
        draws=25,
        **fields,
    )
