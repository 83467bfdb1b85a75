"""Remark 5.3 on Hadamard's example: Cauchy data on the lower side of (0, pi) x (0, 1)."""

from functools import partial

import numpy as np

from ratecheck.claims import RateClaim, Study, Trial, restated
from ratecheck.instances.domains import GAUSS

HEIGHT = 0.4  # of the part that stays away from the upper side


def measure(trial: Trial, k: int) -> dict[str, float]:
    """u = sin(k x) cosh(k y) is harmonic, and has no flux through y = 0. The sine's norm cancels in each ratio."""
    whole, lower = (GAUSS.box([(0, top)], [60]) for top in (1, HEIGHT))
    (y,) = whole.x
    size = whole.norm(np.cosh(k * y))
    energy = whole.norm(np.c_[np.cosh(k * y), k * np.cosh(k * y), k * np.sinh(k * y)])
    return {
        "data over the L2 norm": 1 / size,
        "lower part over the L2 norm": lower.norm(np.cosh(k * lower.x[0])) / size,
        "log of the H1 norm over the data": np.log(energy),
        "L2 norm over the H1 norm": size / energy,
    }


STUDY = Study(
    "pinn.continuation.cauchy",
    measure,
    [20, 30, 45, 68, 100],
    "u = sin(k x) cosh(k y) on (0, pi) x (0, 1), with Cauchy data at y = 0",
)
remark = partial(RateClaim, covers=["survey/Remark 5.3"], role="reconstructed", study=STUDY, sharp=True, floor=0)
CLAIMS = [
    remark(
        id=f"{STUDY.name}.hoelder",
        statement=f"Below y = {HEIGHT}, a bounded harmonic function has order exactly 1 - {HEIGHT} in its Cauchy data.",
        x="data over the L2 norm",
        error="lower part over the L2 norm",
        order=1 - HEIGHT,
        mutants=[restated("Lipschitz stability", order=1)],
    ),
    remark(
        id=f"{STUDY.name}.logarithmic",
        statement="On the whole domain its L2 norm falls only as the inverse logarithm of the data.",
        x="log of the H1 norm over the data",
        error="L2 norm over the H1 norm",
        variable="n",
        order=1,
        mutants=[restated("the inverse square of the logarithm", order=2)],
    ),
]
