"""The paper's network, as reconstructed."""

from fractions import Fraction
from typing import Any

import numpy as np

from ratecheck.claims import (
    Mutant,
    edited,
    restated,
)
from ratecheck.instances.lognormal import ETA, FAST
from ratecheck.instances.networks import reads
from ratecheck.papers.collocation.network_properties import (
    OUTSIDE,
    PROPERTIES,
    NetworkKind,
    bound,
    claims_for,
    rate,
)
from refschemes.collocation import (
    MonomialProblem,
    collocation_network,
)
from refschemes.fields import Array, Indices

MONOMIALS_UNSCALED = edited("monomials to a fixed 0.001", {"1 / (xi ** (1 / q - 1 / 2) * amplification)": "1e-3"})
SHARED_INSTEAD = Mutant("one cut-off for all variables", lambda _, problem: collocation_network(problem))


def support(network: Any, outputs: Array, moved: Indices) -> dict[str, float]:
    """Only the outputs that read the moved variable must vanish."""
    uses = reads(network)
    return {
        OUTSIDE: np.abs(outputs * uses[moved]).max(),
        "ratio of an output's variables to log2(2 count)": uses.sum(axis=0).max() / np.log2(2 * network.count),
    }


KIND = NetworkKind(
    "monomial_network",
    pose=lambda field, n: MonomialProblem(field.rho, ETA, n, field.q),
    support=support,
    cut_off_in="a variable of its own",
    delta=Fraction(1, 4),
)
MONOMIAL = KIND.study("monomial", FAST, [4000 * 2**k for k in range(8)])

CLAIMS = [
    *claims_for(KIND, MONOMIAL, FAST, [MONOMIALS_UNSCALED]),
    rate(
        id=f"{MONOMIAL.name}.outputs",
        statement="The number of outputs is O(n^(1 - delta)) for delta = 1/8, which is set from observation.",
        role="observed",
        covers=PROPERTIES,
        study=MONOMIAL,
        error="ratio of the outputs to n",
        order=1 / 8,
        mutants=[restated("delta = 1/2", order=1 / 2)],
    ),
    rate(
        id=f"{MONOMIAL.name}.half_width",
        statement="The half-width T of the supports is O(n^(1 - delta)) for delta = 1/4.",
        covers=PROPERTIES,
        study=MONOMIAL,
        error="ratio of the half-width to n",
        order=1 / 4,
        mutants=[restated("a fixed cube", order=1)],
    ),
    bound(
        id=f"{MONOMIAL.name}.few_variables",
        statement="An output reads at most 1 + log2(count) variables, which is O(n^delta) for every delta.",
        study=MONOMIAL,
        quantity="ratio of an output's variables to log2(2 count)",
        limit=1,
        mutants=[SHARED_INSTEAD],
    ),
]
