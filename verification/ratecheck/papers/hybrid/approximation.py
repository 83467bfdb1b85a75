"""Lemma 4.1's exponent of the size, for d = 1 and p = 2."""

from functools import partial

import numpy as np
from scipy.linalg import lstsq

from ratecheck.claims import Claim, RateClaim, Study, Trial, restated
from ratecheck.instances.domains import GAUSS

LEAST_PANELS = 256


def best_error(trial: Trial, n: int, k: int, s: int, steepness: float = 0.45) -> dict[str, float]:
    """The hidden layer is fixed, so the best last layer is a linear least-squares solution."""
    panels = max(LEAST_PANELS, n)
    rule, slope = GAUSS.panels(np.linspace(0, 1, panels + 1), 10), steepness * n
    frequencies = np.pi * 2.0 ** np.arange((4 * panels).bit_length())  # so that the neurons never resolve them all
    rho, weights = np.tanh(slope * (rule.points - np.arange(-1, n + 2) / n)), np.tile(np.sqrt(rule.weights), s + 1)
    neurons = [rho, slope * (1 - rho**2), -2 * slope**2 * rho * (1 - rho**2)][: s + 1]
    matrix = np.vstack([np.c_[np.full(len(rho), j == 0), part] for j, part in enumerate(neurons)]) * weights[:, None]
    target = [np.cos(rule.points * frequencies + j * np.pi / 2) @ frequencies ** (j - k) for j in range(s + 1)]
    load = weights * np.concatenate(target)
    error = matrix @ lstsq(matrix, load, lapack_driver="gelsy")[0] - load
    return {"neurons": n + 3, "error": float(np.linalg.norm(error))}


def claim(k: int, s: int) -> Claim:
    name = f"hybrid.approximation.k{k}_s{s}"
    instance = f"the sum of w^-{k} cos(w x) over w = 2^j pi, up to 4 pi max(n, 256); neurons tanh(0.45 n (x - i/n))"
    return RateClaim(
        id=name,
        statement=f"A function with {k} derivatives is approximated in H^{s} with order exactly {k - s} in the size.",
        covers=["survey/Lemma 4.1"],
        role="as_printed",
        study=Study(
            name,
            partial(best_error, k=k, s=s),
            [16, 32, 64, 128, 256],
            instance,
            finest=1024,
            why_finest="The least-squares matrix is dense, and the next level would take several GB.",
        ),
        x="neurons",
        variable="n",
        order=k - s,
        sharp=True,
        margin=0.2,
        floor=0,
        mutants=[restated("half an order more", order=k - s + 0.5), restated("half an order less", order=k - s - 0.5)],
    )


CLAIMS = [claim(k, s) for k, s in [(1, 0), (2, 0), (2, 1), (3, 1), (3, 2)]]
