"""With gamma and smooth data fixed, every consistent discretisation tends to one minimiser, and a bug to another."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from sympy import pi, sin

from ratecheck.claims import Function, Mutant, Premise, RateClaim, Study, Trial, altered_problem, edited, x, y
from ratecheck.claims.claim import Finding, Table
from ratecheck.instances.continuous import LEVELS_TO_EXTRAPOLATE, Limit
from ratecheck.instances.elements import lumped
from ratecheck.instances.spectral import SmoothInversion
from ratecheck.papers.fem import mutants as bugs
from ratecheck.papers.fem.tikhonov_continuous.diagnosis import answer, diagnose_answer, diagnose_ladder
from refschemes.fem import ContinuousProblem, tikhonov

DISTANCE = "relative distance from the continuous minimiser"
REACHED = 1e-3  # a distance that counts as none; a gamma that is 20% off gives 1.7e-2 or more in the wide box
UNCERTAINTIES = 2  # by which an extrapolated offset must exceed that
LEAST_ORDER = 0.9  # that is observed where the limit is right
TOUCHING = 1e-3  # a relative distance from a bound
ACTIVE = Premise("the box is active", lambda table: table["share on a bound"].min() > 0.1)


@dataclass(frozen=True, kw_only=True)
class ConvergenceClaim(RateClaim):
    """The order alone misjudges three cases, which the distance and the extrapolated limit decide.

    A fast method may show no order at all. A slow one may show order 1 on its way to a slightly wrong limit, or
    an order that is still falling towards 1 on its way to the right one.
    """

    limit: Limit

    def judge_table(self, table: Table) -> Finding:
        finding = super().judge_table(table)
        if len(table.trials) < LEVELS_TO_EXTRAPOLATE:
            return finding
        finest, order = table.trials[-1], finding.details["order"]
        if (distance := finest.values[DISTANCE]) <= REACHED:
            reason = f"The distance on the finest level is {distance:.2g}, and under {REACHED:g} counts as 0."
            return finding if finding.verdict == "pass" else replace(finding, verdict="pass", reason=reason)

        offset, uncertainty = self.limit.extrapolated_offset(table["h"], list(map(answer, table.trials)))
        finest.diagnose_later(partial(diagnose_ladder, table.trials, self.limit, offset, uncertainty))
        size = float(np.linalg.norm(offset))
        tendency = f"The answers tend to a limit that is {size:.2%} off the minimiser, give or take {uncertainty:.2%}"
        if size > REACHED + UNCERTAINTIES * uncertainty:
            return replace(finding, verdict="fail", reason=f"{tendency}.")
        if finding.verdict == "inconclusive" and order is not None and order >= LEAST_ORDER:
            return replace(finding, verdict="pass", reason=f"{tendency}, and the order is {order:.3g}.")
        return finding


def measure(trial: Trial, n: int, limit: Limit) -> dict[str, float]:
    problem = limit.problem(n)
    a = trial.solve(problem).coefficient
    trial.show("coefficient", problem.validation_points.T, limit.values, a)
    diagnose_answer(trial, problem, a, limit)
    on_a_bound = np.isclose(limit.values[:, None], [problem.lower, problem.upper], rtol=TOUCHING).any(axis=1)
    return {"h": 1 / n, DISTANCE: limit.distance(a), "share on a bound": on_a_bound.mean()}


def claim(name: str, inversion: SmoothInversion, mutants: list[Mutant], premises: list[Premise]) -> ConvergenceClaim:
    limit, id_ = Limit(inversion), f"fem.tikhonov_continuous.{inversion.dim}d.limit.{name}"
    instance = (
        f"f = {inversion.source.expression} and z = {inversion.data.expression}, "
        f"with gamma = {inversion.gamma:g} and the box [{inversion.lower:g}, {inversion.upper:g}]"
    )
    return ConvergenceClaim(
        id=id_,
        statement="At a fixed gamma, the answers converge to the continuous minimiser with order 1 or more.",
        covers=["survey/Theorem 3.4"],
        study=Study(
            id_,
            partial(measure, limit=limit),
            LEVELS[inversion.dim],
            instance,
            scheme="tikhonov_continuous",
            finest=FINEST[inversion.dim],
            why_finest=f"There the reference's distance is under {REACHED:g}, which counts as 0. "
            "Much finer levels would measure the error of the checker's own minimiser.",
        ),
        limit=limit,
        error=DISTANCE,
        order=1,
        floor=0,
        premises=premises,
        mutants=mutants,
    )


def without_volume(problem: ContinuousProblem) -> dict[str, float]:
    return {"gamma": problem.gamma * problem.resolution ** problem.points.shape[1]}


LEVELS = {1: [12, 16, 24, 32, 48, 64], 2: [8, 12, 16, 24, 32]}  # by dimension
FINEST = {1: 256, 2: 64}  # by dimension
# The objectives are well above 1, so that the default tolerances of common optimisers are tight enough.
INTERVAL = SmoothInversion(
    1,
    source=Function(1000 + 600 * x, (x,)),
    data=Function(50 * sin(pi * x) * (2 - x) + 25 * sin(2 * pi * x) + 5 * x, (x,)),
    gamma=30,
    lower=0.2,
    upper=10,
    start=1.5,
)
SQUARE = SmoothInversion(
    2,
    source=Function(1000 + 600 * x - 400 * y, (x, y)),
    data=Function((sin(pi * x) * (40 + 24 * x - 12 * y) + 15 * sin(2 * pi * x)) * sin(pi * y) + 2 * x, (x, y)),
    gamma=10,
    lower=0.2,
    upper=10,
    start=1.5,
)
WRONG_LIMITS = [
    altered_problem("gamma 20% too large", lambda problem: {"gamma": 1.2 * problem.gamma}),
    altered_problem("gamma 20% too small", lambda problem: {"gamma": 0.8 * problem.gamma}),
    altered_problem("penalty without the cells' volume", without_volume),
    edited("full H1 norm as penalty", {"gamma * L": "gamma * (L + lumped(M))"}, tikhonov, lumped=lumped),
    bugs.ADJOINT_SIGN,
    bugs.ADJOINT_WITHOUT_MASS,
]
WRONG_IN_A_BOX = [*bugs.BOX_BUGS, WRONG_LIMITS[0]]

CLAIMS = [
    claim("wide_box", INTERVAL, WRONG_LIMITS, []),
    claim("active_box", replace(INTERVAL, lower=1.3, upper=2.6), WRONG_IN_A_BOX, [ACTIVE]),
    claim("wide_box", SQUARE, WRONG_LIMITS, []),
    claim("active_box", replace(SQUARE, lower=1.55, upper=2.15, start=1.8), WRONG_IN_A_BOX, [ACTIVE]),
]
