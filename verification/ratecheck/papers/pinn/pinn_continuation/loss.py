"""The checker's own reading of (5.25)."""

from typing import Any

from ratecheck.instances.loss_terms import Term, square, weighted


def terms(p: Any, inside: Any, observed: Any) -> list[Term]:
    return [
        square("data misfit", p.data_weights, observed.state - p.data),
        *weighted(p, "gamma", square("equation", p.weights, inside.state_laplacian + p.source)),
    ]
