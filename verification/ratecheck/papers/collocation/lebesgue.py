"""The Lebesgue constant of Gauss-Hermite interpolation, for the weight w = exp(-y^2/4).

Its slope on m = 32..512 is 1/6 by coincidence: there a central peak that grows as log m is the higher one.
The peak beyond the last node grows as m^(1/6), but overtakes only near m = 10,000.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import logsumexp

from ratecheck.claims import BoundClaim, RateClaim, Study, Trial, restated
from ratecheck.papers.collocation.collocation_points import equispaced
from refschemes.fields import Array
from refschemes.solvers.polynomials.hermite import nodes as gauss_nodes

Nodes = Callable[[int], Array]


def log_lebesgue(x: Array, decay: float) -> Callable[[Array], Array]:
    """y -> the logarithm of the sum of w(y) |L_k(y)| / w(x_k)."""
    scale = decay * x**2 - np.array([np.log(np.abs(np.delete(x, k) - node)).sum() for k, node in enumerate(x)])

    def at(y: Array) -> Array:
        gaps = np.log(np.abs(np.subtract.outer(y, x)))
        return gaps.sum(axis=-1) - decay * y**2 + logsumexp(scale - gaps, axis=-1)

    return at


def outer_peak(x: Array, function: Callable[[Array], Array]) -> float:
    return -minimize_scalar(lambda y: -function(y), bounds=(x[-1], x[-1] + 3 * (x[-1] - x[-2]))).fun


def constant(trial: Trial, m: int, nodes: Nodes, decay: float) -> dict[str, float]:
    x = nodes(m)
    function, half = log_lebesgue(x, decay), x[len(x) // 2 - 1 :]
    inside = function((half[:-1] + np.outer(np.linspace(0.3, 0.7, 9), np.diff(half))).ravel()).max()
    return {"constant over (m+1)^(1/6)": np.exp(max(inside, outer_peak(x, function))) / (m + 1) ** (1 / 6)}


def growth(trial: Trial, m: int, central: bool) -> dict[str, float]:
    """The increase from m to 2m drops the peak's additive constant."""

    def peak(x: Array) -> float:
        function = log_lebesgue(x, 1 / 4)
        return float(np.exp(function(x[len(x) // 2 + 1] / 2) if central else outer_peak(x, function)))

    return {"m": m, "1 / increase": 1 / (peak(gauss_nodes(2 * m)) - peak(gauss_nodes(m)))}


def scan(nodes: Nodes = gauss_nodes, decay: float = 1 / 4, finest: int = 10) -> Study:
    measured, levels = partial(constant, nodes=nodes, decay=decay), [2**k for k in range(finest + 1)]
    return Study(
        "collocation.lebesgue.bound", measured, levels, "m = 1, 2, 4, ..., 1024; every gap, and the outer peak"
    )


def peak_study(central: bool) -> Study:
    levels = [64, 128, 256, 512, 1024, 2048]
    return Study("collocation.lebesgue.peak", partial(growth, central=central), levels, "the peak at m and at 2m")


COVERS = ["collocation/Lebesgue constant"]
CLAIMS = [
    BoundClaim(
        id="collocation.lebesgue.bound",
        statement="The weighted Lebesgue constant is at most 1.76 (m+1)^(1/6). The factor is set from observation.",
        covers=COVERS,
        study=scan(),
        quantity="constant over (m+1)^(1/6)",
        limit=1.76,
        mutants=[
            restated("physicists' nodes", study=scan(lambda m: gauss_nodes(m) / np.sqrt(2), finest=6)),
            restated("equispaced nodes", study=scan(lambda m: equispaced(m, gauss_nodes(m)[-1]), finest=6)),
            restated("the weight g for its square root", study=scan(decay=1 / 2, finest=6)),
        ],
    ),
    RateClaim(
        id="collocation.lebesgue.outer_peak",
        statement="The exponent 1/6 is attained, by the peak beyond the last node.",
        covers=COVERS,
        role="reconstructed",
        study=peak_study(central=False),
        x="m",
        error="1 / increase",
        variable="n",
        order=1 / 6,
        sharp=True,
        margin=0.02,
        mutants=[restated("the central peak", study=peak_study(central=True))],
    ),
]
