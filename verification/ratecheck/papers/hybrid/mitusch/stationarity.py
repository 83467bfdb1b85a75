"""The certificate, on data that are not 0 on the boundary. The minimiser's states are their L2 projections."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.sparse import eye_array

from ratecheck.claims import Trial, edited
from ratecheck.claims.stationarity import Certificate
from ratecheck.claims.trained_studies import settings
from ratecheck.instances.loss_terms import Term, square
from ratecheck.instances.polynomials import Polynomials
from ratecheck.instances.rod import Rod
from ratecheck.instances.tug_of_war import TugOfWar, varied
from ratecheck.papers.hybrid.berg_nystrom.stationarity import other_norms
from refschemes.fields import Array
from refschemes.neural import MituschProblem

CELLS, STEPS, STEP = 4, 2, 0.1
OFFSETS = np.array([-1, -0.5, -0.3, -0.15, -0.05, 0, 0.05, 0.15, 0.3, 0.5, 1])  # in u, around the minimiser's


def pose(trial: Trial) -> TugOfWar:
    rod, (f0, f1, a0, a1, left, right) = Rod(CELLS), varied(trial.rng, 16, 24, 2, 0.8, 1.5, -1)
    times = STEP * np.arange(STEPS + 1)
    source = np.outer(1 + 2 * times, f0 + f1 * rod.nodes**2)

    def states(p_source: Array, a: Callable[[int, Array], Array]) -> Array:
        """a(n, u) is the coefficient of step n + 1 on each cell, given the state at its centre."""
        u = [rod.nodes * (1 - rod.nodes)]
        for n, f in enumerate(p_source[1:]):
            matrix = rod.mass / STEP + rod.stiffness(a(n, rod.mean @ u[n]))
            u.append(rod.solve(matrix, rod.mass @ (f + u[n] / STEP)))
        return np.array(u)

    exact = states(source, lambda n, u: a0 + a1 * np.sin(3 * rod.centres) + u / 2)
    grid = (exact[:-1] @ rod.mean.T)[..., None] + OFFSETS  # by step, cell and offset
    rows = np.stack(np.broadcast_arrays(rod.centres[:, None], times[1:, None, None], grid), axis=-1).reshape(-1, 3)
    data = exact + np.outer(times > 0, rod.unreachable(left, right))
    problem = MituschProblem(
        **rod.fields() | settings(trial, [8], rows), step=STEP, source=source, data=data, start=1.5
    )

    def terms(p: Any, answer: Any, norm: Array = rod.norm) -> list[Term]:
        table = answer.coefficient.reshape(grid.shape)
        u = states(p.source, lambda n, before: np.array(list(map(np.interp, before, grid[n], table[n], strict=True))))
        return [square("misfit", STEP, (u - p.data)[1:] @ norm.T)]

    return TugOfWar(
        problem,
        terms,
        lambda degree: [Polynomials(rows[:, :2], degree).values("coefficient")],
        start={"coefficient": problem.start},
        misreadings=other_norms(rod, terms),
    )


INSTANCE = (
    f"{CELLS} cells of unequal lengths and {STEPS} steps; the states of a smooth coefficient, "
    "plus a function orthogonal to all states"
)
FAULTS = [
    edited(
        "the misfit as a mean over the nodes",
        {"problem.step * M)": "problem.step * eye_array(V.N) / V.N)"},
        eye_array=eye_array,
    ),
    edited("the source of the step before", {"loads[n]": "loads[n - 1]"}),
]
CERTIFICATE = Certificate("hybrid.mitusch", "mitusch", ["survey/Mitusch"])
CLAIMS = [CERTIFICATE.claim(pose, INSTANCE, FAULTS)]
