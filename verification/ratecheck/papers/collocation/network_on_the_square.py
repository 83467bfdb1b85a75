"""The error (1.6) of the paper's network for the diffusion problem on a square."""

from dataclasses import replace

import numpy as np

from ratecheck.claims import BoundClaim, Study, Trial
from ratecheck.instances.lognormal import ETA, FAST
from ratecheck.instances.networks import evaluate
from ratecheck.papers.collocation.monomial_network import KIND, MONOMIALS_UNSCALED
from ratecheck.papers.collocation.network_properties import ERROR, RATIO, build
from refschemes.collocation import LognormalSquare, SparseGrid, least_sigma

FIELD = replace(FAST, dimension=256)


def measure(trial: Trial, n: int) -> dict[str, float]:
    network, model = build(trial, KIND.pose(FIELD, n), FIELD), LognormalSquare(FIELD.psi, 16)
    y = trial.common_rng.standard_normal((100, FIELD.dimension))
    grid, truth = SparseGrid(least_sigma(FIELD.rho, network.count, ETA)), model(y)
    of_network = evaluate(network, y[:, : network.widths[0]]) @ model(network.points) - truth
    of_polynomial = grid.interpolate(model(grid.sparse_points))(y) - truth
    return {RATIO: float(np.linalg.norm(of_network) / np.linalg.norm(of_polynomial))}


CLAIMS = [
    BoundClaim(
        id="collocation.network.monomial.2d.close_to_polynomial",
        statement="With finite elements on a square too, the network's error is within 1% of the polynomial's.",
        covers=ERROR,
        study=Study(
            "collocation.network.monomial.2d",
            measure,
            [8000, 32000],
            f"{FIELD}; linear elements on 16 x 16 squares; 100 draws of y",
            scheme=KIND.scheme,
        ),
        quantity=RATIO,
        limit=1.01,
        demanding=True,
        mutants=[MONOMIALS_UNSCALED],
    )
]
