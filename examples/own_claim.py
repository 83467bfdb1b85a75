"""A claim about your own method: ratecheck run --claims own_claim.py --mutants"""

from functools import partial

import numpy as np
from sympy import exp, sin

from ratecheck.claims import Function, RateClaim, Study, Trial, restated, t

exact = Function(exp(-t) * sin(3 * t + 1), [t])
source = Function(exact.expression.diff(t) + exact.expression**3, [t])  # so that y' = source - y^3


def midpoint_rule(trial: Trial, n: int, stage: float = 0.5) -> dict[str, float]:
    h, y = 1 / n, exact([0.0])
    for time in h * np.arange(n):
        halfway = y + h / 2 * (source([time]) - y**3)
        y = y + h * (source([time + stage * h]) - halfway**3)
    return {"h": h, "error": abs(y - exact([1.0]))}


LEVELS = [16, 32, 64, 128, 256]
CLAIMS = [
    RateClaim(
        id="midpoint_rule.order",
        statement="The explicit midpoint rule has order 2.",
        study=Study("midpoint", midpoint_rule, LEVELS),
        order=2,
        sharp=True,
        mutants=[restated("stage at the old time", study=Study("old", partial(midpoint_rule, stage=0), LEVELS))],
    )
]
