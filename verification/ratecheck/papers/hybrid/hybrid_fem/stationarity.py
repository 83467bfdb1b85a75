"""The certificate for (4.9), on data that only a rough coefficient could fit."""

from functools import partial
from typing import Any

import numpy as np

from ratecheck.claims import Trial, edited
from ratecheck.claims.stationarity import Certificate
from ratecheck.claims.stationarity_faults import doubled
from ratecheck.claims.trained_studies import scaled_field, settings
from ratecheck.instances.loss_terms import Term, square, weighted
from ratecheck.instances.polynomials import Polynomials
from ratecheck.instances.rod import Rod
from ratecheck.instances.tug_of_war import TugOfWar, varied
from ratecheck.instances.validation import Validation
from ratecheck.papers.hybrid.berg_nystrom.stationarity import ALWAYS_SUBDIVIDED, EUCLIDEAN_MISFIT
from refschemes.fields import Array
from refschemes.neural import HybridProblem

ZIGZAG = 1000  # in the source, from node to node; with it, a lumped load moves the minimiser


def pose(trial: Trial, gamma: float = 0.06, subdivisions: int = 1, cells: int = 24) -> TugOfWar:
    rod, (f0, f1, z1, z2) = Rod(cells), varied(trial.rng, 100, 80, 9, 1.5)
    x, rule = rod.nodes, rod.vertex_rule(subdivisions)
    validation = Validation(trial.rng, rule)
    problem = HybridProblem(
        **rod.fields() | settings(trial, [8], validation.points),
        source=f0 + f1 * x + ZIGZAG * (-1) ** np.arange(len(x)),
        data=z1 * np.sin(np.pi * x) * (1 - x / 2) + z2 * np.sin(2 * np.pi * x),
        start=2.5,
        subdivisions=subdivisions,
        gamma=gamma,
        lower=0.1,
        upper=20,
    )

    def terms(p: Any, answer: Any, norm: Array = rod.norm, penalty_weights: Any = rule.weights) -> list[Term]:
        (at_nodes,) = validation.split(answer)
        a = rod.cell_means(rule, at_nodes.coefficient.clip(p.lower, p.upper))
        u = rod.solve(rod.stiffness(a), rod.mass @ p.source)
        penalty = square("penalty", penalty_weights / 2, at_nodes.coefficient_gradient)
        return [square("misfit", 1 / 2, norm @ (u - p.data)), *weighted(p, "gamma", penalty)]

    return TugOfWar(
        problem,
        terms,
        lambda degree: [Polynomials(validation.points, degree).with_gradient("coefficient")],
        start={"coefficient": problem.start},
        cross_check=lambda solution: validation.cross_check(solution, "coefficient"),
        misreadings={
            "with the misfit as a mean over the nodes": partial(terms, norm=np.eye(len(x)) / len(x) ** 0.5),
            "with the penalty as a mean over the nodes": partial(terms, penalty_weights=1 / len(rule.weights)),
        },
    )


INSTANCE = "24 cells of unequal lengths; f = 100 + 80x with a zigzag, and z = 9 sin(pi x) (1 - x/2) + 1.5 sin(2 pi x)"
FAULTS = [
    *doubled("gamma"),
    scaled_field("no penalty", "gamma", 0),
    edited("a penalty on a itself", {"* weights, a.gradient": "* weights, a.value, a.gradient"}),
    edited("quadrature weights ignored", {"/ 2 * weights": "/ 2 * weights.mean()"}),
    EUCLIDEAN_MISFIT,
]
CERTIFICATE = Certificate("hybrid.dnn_fem", "hybrid_fem", ["survey/Lemma 4.3"])
IN_A_BOX = partial(pose, gamma=0.01)
ON_FEW_CELLS = partial(pose, subdivisions=3, cells=6)
CLAIMS = [
    CERTIFICATE.claim(pose, INSTANCE, FAULTS),
    CERTIFICATE.loss_claim(
        "loss_on_few_cells", ON_FEW_CELLS, f"{INSTANCE.replace('24', '6')}; n = 3", ALWAYS_SUBDIVIDED
    ),
    CERTIFICATE.box_claim(IN_A_BOX, INSTANCE),
]
