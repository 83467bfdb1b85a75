"""The network with one product per index."""

from fractions import Fraction

import numpy as np

from ratecheck.claims import (
    Study,
    Trial,
    altered_solution,
    edited,
)
from ratecheck.instances.lognormal import ETA, FAST, SLOW, peaks, weighted_maximum
from ratecheck.instances.networks import evaluate
from ratecheck.papers.collocation.collocation_surrogate.rates import FINITE
from ratecheck.papers.collocation.network_properties import (
    OUTSIDE,
    NetworkKind,
    build,
    claims_for,
    rate,
)
from refschemes.collocation import (
    LognormalInterval,
    NetworkProblem,
    least_sigma,
)

FIXED_TOLERANCE = edited("products to a fixed 0.01", {"np.exp(log_sigma - log_sigma.max())": "np.ones_like(log_sigma)"})
LOOSE_TOLERANCE = edited("kappa = 1", {"KAPPA = 0.01": "KAPPA = 1"})
FIXED_RADIUS = edited("fixed R = 4", {"2 * np.sqrt(np.log(d**0.5 / TAIL) + log_sigma.max())": "4.0"})
SINGLE_PRECISION = altered_solution(
    "weights in single precision", lambda _, network: {"weights": network.weights.astype(np.float32)}
)
GROSS, SUBTLE = [FIXED_TOLERANCE, FIXED_RADIUS], [LOOSE_TOLERANCE, SINGLE_PRECISION]

SIZES = [3125 * 2**k for k in range(8)]
SHARED = NetworkKind(
    "collocation_network",
    pose=lambda field, n: NetworkProblem(field.rho, ETA, n),
    support=lambda _, outputs, __: {OUTSIDE: np.abs(outputs).max()},
    cut_off_in="any active variable",
    delta=Fraction(0),
)


def uniformly(trial: Trial, n: int) -> dict[str, float]:
    network = build(trial, SHARED.pose(FINITE, n), FINITE)
    model = LognormalInterval(FINITE.psi, 128)
    scans = np.kron(np.eye(FINITE.dimension)[:4], np.linspace(-1.1, 1.1, 45)[:, None] * network.half_width)
    y = np.vstack([peaks(least_sigma(FINITE.rho, 2 * network.count, ETA)), scans])
    difference = evaluate(network, y[:, : network.widths[0]]) @ model(network.points) - model(y)
    return {"m": len(network.points), "weighted maximum error": weighted_maximum(y, difference)}


SLOW_DECAY = SHARED.study("shared.slow_decay", SLOW, SIZES, short=6)
FAST_DECAY = SHARED.study("shared.fast_decay", FAST, SIZES, short=6)

CLAIMS = [
    *claims_for(SHARED, SLOW_DECAY, SLOW, [FIXED_TOLERANCE], [LOOSE_TOLERANCE]),
    *claims_for(SHARED, FAST_DECAY, FAST, GROSS, SUBTLE),
    rate(
        id="collocation.network.shared.uniform",
        statement="In finitely many variables the network's weighted maximum error has the order 1/q - 1/2 in m too.",
        covers=["collocation/weighted uniform rate"],
        study=Study(
            "collocation.network.uniform",
            uniformly,
            SIZES[:6],
            f"{FINITE}; the peaks of the H_s, and scans along four axes to beyond the support",
            scheme="collocation_network",
        ),
        x="m",
        error="weighted maximum error",
        order=FINITE.rate,
        mutants=GROSS,
    ),
]
