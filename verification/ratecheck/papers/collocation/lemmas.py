"""A lemma on networks has several aspects, such as its size and its depth. Each is a claim."""

from collections.abc import Callable
from typing import Any

from ratecheck.claims import PropertyClaim

Measured = dict[str, float]


def lemma(name: str, measure: Callable[..., Measured], aspect: str, limit: float, **fields: Any) -> PropertyClaim:
    quantity = {"values": "relative error", "zeros": "value where it must be 0"}.get(aspect, f"{aspect} over its bound")
    return PropertyClaim(
        id=f"collocation.relu.{name.replace('-', '_').replace(' ', '_')}.{aspect}",
        covers=[f"collocation/{name}"],
        role="reconstructed",
        quantity=quantity,
        measure=lambda trial, **case: measure(trial, **case)[aspect],
        limit=limit,
        draws=25,
        **fields,
    )
