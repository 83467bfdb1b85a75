"""The certificate, on data that are not 0 on the boundary. The minimiser's state is their L2 projection."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy.sparse import eye_array

from ratecheck.claims import Trial, altered_problem, edited
from ratecheck.claims.stationarity import Certificate
from ratecheck.claims.trained_studies import scaled_field, settings
from ratecheck.instances.loss_terms import Term, square
from ratecheck.instances.polynomials import Polynomials
from ratecheck.instances.rod import Rod
from ratecheck.instances.tug_of_war import Terms, TugOfWar, varied
from refschemes.fields import Array
from refschemes.neural import BergNystromProblem, berg_nystrom

ALWAYS_SUBDIVIDED = altered_problem("one subdivision, whatever is asked", lambda _: {"subdivisions": 1})
INSTANCE = "6 cells of unequal lengths; the state of a smooth coefficient, plus a function orthogonal to all states"
EUCLIDEAN_MISFIT = edited(
    "the misfit as a mean over the nodes",
    {"root(M / 2)": "root(eye_array(V.N) / (2 * V.N))"},
    berg_nystrom,
    eye_array=eye_array,
)


def observed(rng: np.random.Generator, rod: Rod, frequency: float = 3, misfit: float = 1) -> dict[str, Any]:
    """The mesh, the source, the data and the start."""
    f0, f1, a0, a1, left, right = varied(rng, 32, 48, 2, 0.8, 1.5, -1)
    source = f0 + f1 * rod.nodes**2
    state = rod.solve(rod.stiffness(a0 + a1 * np.sin(frequency * rod.centres)), rod.mass @ source)
    return rod.fields() | {"source": source, "data": state + misfit * rod.unreachable(left, right), "start": 1.5}


def other_norms(rod: Rod, terms: Callable[..., list[Term]]) -> dict[str, Terms]:
    """Each makes the state meet the data at the nodes, so the answer cannot tell them apart."""
    return {"with a lumped mass matrix, or none, in the misfit": partial(terms, norm=rod.lumped_norm)}


def pose(trial: Trial, subdivisions: int = 2, frequency: float = 3, misfit: float = 1) -> TugOfWar:
    rod = Rod(6)
    rule = rod.vertex_rule(subdivisions)
    given = observed(trial.rng, rod, frequency, misfit) | settings(trial, [8], rule.points)
    problem = BergNystromProblem(**given, subdivisions=subdivisions)

    def terms(p: Any, answer: Any, norm: Array = rod.norm) -> list[Term]:
        u = rod.solve(rod.stiffness(rod.cell_means(rule, answer.coefficient)), rod.mass @ p.source)
        return [square("misfit", 1 / 2, norm @ (u - p.data))]

    return TugOfWar(
        problem,
        terms,
        lambda degree: [Polynomials(rule.points, degree).values("coefficient")],
        start={"coefficient": problem.start},
        misreadings=other_norms(rod, terms),
    )


FAULTS = [EUCLIDEAN_MISFIT, scaled_field("the source 5% too large", "source", 1.05)]
CERTIFICATE = Certificate("hybrid.berg_nystrom", "berg_nystrom", ["survey/Berg-Nystrom"])
# The rules differ only on a curved coefficient, and that shows only beside a small misfit.
ON_WHOLE_CELLS = partial(pose, subdivisions=0, frequency=10, misfit=0.15)
CLAIMS = [
    CERTIFICATE.claim(pose, INSTANCE, FAULTS),
    CERTIFICATE.loss_claim("loss_on_whole_cells", ON_WHOLE_CELLS, f"{INSTANCE}; no subdivision", ALWAYS_SUBDIVIDED),
]
