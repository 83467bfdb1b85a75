"""The certificate, on the data of `berg_nystrom`'s.

The coefficient has a value per node, so it can always make the residual vanish. Neither gamma nor the norm of the
residual moves the minimiser, and only the returned `loss` of an unfinished training shows them.
"""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy.linalg import cholesky, solve_triangular
from scipy.sparse import eye_array

from ratecheck.claims import BoundClaim, Study, Trial, edited
from ratecheck.claims.stationarity import LOSS_TOLERANCE, Certificate
from ratecheck.claims.stationarity_faults import doubled
from ratecheck.claims.trained_studies import scaled_field, settings
from ratecheck.instances.loss_terms import Term, square, total, weighted
from ratecheck.instances.polynomials import Polynomials
from ratecheck.instances.rod import Rod
from ratecheck.instances.tug_of_war import TugOfWar
from ratecheck.papers.hybrid.berg_nystrom.stationarity import INSTANCE, observed, other_norms
from refschemes.fields import Array
from refschemes.neural import BadiaMartinProblem

NAME, COVERS, MISMATCH = "hybrid.badia_martin", ["survey/Badia-Martin"], "relative error of the returned loss"


def pose(trial: Trial) -> TugOfWar:
    rod = Rod(6)
    nodes, laplace = rod.nodes[:, None], cholesky(rod.stiffness(np.ones(6))[1:-1, 1:-1], lower=True)
    problem = BadiaMartinProblem(**observed(trial.rng, rod) | settings(trial, [8], nodes), gamma=0.03)

    def terms(p: Any, answer: Any, norm: Array = rod.norm) -> list[Term]:
        u = np.pad(answer.state[1:-1], 1)
        R = rod.mass @ p.source - rod.stiffness(rod.mean @ answer.coefficient) @ u
        residual = square("residual", 1, solve_triangular(laplace, R[1:-1], lower=True))
        return [square("misfit", 1, norm @ (u - p.data)), *weighted(p, "gamma", residual)]

    return TugOfWar(
        problem,
        terms,
        lambda degree: [Polynomials(nodes, degree).values(name) for name in ("coefficient", "state")],
        start={"coefficient": problem.start},
        misreadings=other_norms(rod, terms),
    )


def unfinished(trial: Trial, target: float) -> dict[str, float]:
    tug = pose(trial)
    solution = trial.solve(replace(tug.problem, target=target))
    if solution.loss is None:
        trial.leave_unchecked("The solutions had no `loss`, so gamma and the norm of the residual went unchecked.")
        return {MISMATCH: 0}
    return {MISMATCH: abs(solution.loss / total(tug.loss()(solution)) - 1)}


FAULTS = [
    edited("the misfit as a mean over the nodes", {"root(M), ": "root(eye_array(V.N) / V.N), "}, eye_array=eye_array),
    scaled_field("no residual", "gamma", 0),
]
CLAIMS = [
    Certificate(NAME, "badia_martin", COVERS).claim(pose, INSTANCE, FAULTS),
    BoundClaim(
        id=f"{NAME}.unfinished_loss",
        statement="Where a high target stops the training at once, a returned `loss` is the documented one.",
        covers=COVERS,
        study=Study(f"{NAME}.unfinished_loss", unfinished, [10], f"{INSTANCE}; the target 10", scheme="badia_martin"),
        quantity=MISMATCH,
        limit=LOSS_TOLERANCE,
        mutants=[
            *doubled("gamma"),
            edited(
                "the residual in the dual norm of H1", {"np.ones(V.N))": "np.ones(V.N)) + M[state.free][:, state.free]"}
            ),
        ],
    ),
]
