"""The checker's own reading of the loss after (5.31)."""

from typing import Any

from ratecheck.instances.loss_terms import Term, square, weighted


def terms(p: Any, inside: Any, rim: Any) -> list[Term]:
    adjoint = inside.costate_laplacian + inside.state - p.desired
    return [
        square("state equation", p.weights, inside.state_laplacian + p.source - inside.costate / p.cost),
        *weighted(p, "gamma_i", square("adjoint equation", p.weights, adjoint)),
        *weighted(p, "gamma_u", square("state on the boundary", p.boundary_weights, rim.state)),
        *weighted(p, "gamma_p", square("costate on the boundary", p.boundary_weights, rim.costate)),
    ]
