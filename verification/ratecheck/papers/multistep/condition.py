"""The condition number in Theorem 4.4, which the text bounds for methods with the root condition."""

from functools import partial

import numpy as np

from ratecheck.claims import Claim, RateClaim, Study, Trial, restated
from ratecheck.instances.multistep_problems import FAMILY_NAMES, linear_system, posed


def measure(trial: Trial, n: int, family: str, steps: int) -> dict[str, float]:
    matrix, _ = linear_system(posed(np.zeros((n + 1, 1)), 1 / n, family, steps))
    return {"h": 1 / n, "h times the condition number": np.linalg.cond(matrix) / n}


def study(family: str, steps: int) -> Study:
    measured = partial(measure, family=family, steps=steps)
    instance = "the matrix of (4.13) and (4.15)"
    return Study(f"multistep.condition.{family}{steps}", measured, [32, 64, 128, 256, 512], instance)


def bounded(family: str, steps: int) -> Claim:
    return RateClaim(
        id=f"multistep.condition.{family}{steps}",
        statement=f"For {FAMILY_NAMES[family]} with M = {steps}, the condition number of A_h stays bounded as h falls.",
        covers=["survey/Theorem 4.4"],
        role="as_printed",
        study=study(family, steps),
        error="h times the condition number",
        order=1,
        mutants=[restated("the trapezoidal rule, whose root is -1", study=study("am", 1))],
    )


CLAIMS = [bounded("ab", 2), bounded("ab", 5)]
