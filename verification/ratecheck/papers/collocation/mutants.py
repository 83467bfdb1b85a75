"""Plausible mistakes in sparse collocation and in its networks."""

from typing import Any

import numpy as np

from ratecheck.claims import Mutant, altered_problem, altered_solution, swapped
from refschemes.collocation import collocation_network, hermite, monomials, shared_network, sparse_grid
from refschemes.fields import Array

GAUSS_NODES = hermite.nodes


def no_sign(e: Array) -> Array:
    return np.ones(e.shape[:-1])


def equispaced(level: int, end: float) -> Array:
    return end * (2 * np.arange(level + 1) - level) / max(level, 1)


def single_precision(problem: Any, network: Any) -> dict[str, Array]:
    return {"weights": network.weights.astype(np.float32)}


ALL_GRIDS = swapped("sign (-1)^|e| dropped from c_s", sparse_grid, sign=no_sign)
SIGN_DROPPED = swapped(
    "sign of c_s dropped", sparse_grid, weighted=lambda c, tensor: np.multiply.outer(np.abs(c), tensor)
)
WRONG_NODES = [
    swapped("physicists' nodes", hermite, nodes=lambda level: GAUSS_NODES(level) / np.sqrt(2)),
    swapped(
        "equispaced nodes on the same range", hermite, nodes=lambda level: equispaced(level, GAUSS_NODES(level)[-1])
    ),
    swapped("equispaced nodes on [-1, 1]", hermite, nodes=lambda level: equispaced(level, 1)),
]
WRONG_WEIGHTS = [
    altered_problem("rho squared", lambda problem: {"rho": problem.rho**2}),
    altered_problem("rho square-rooted", lambda problem: {"rho": problem.rho**0.5}),
    altered_problem("isotropic set", lambda problem: {"rho": np.full_like(problem.rho, problem.rho[0])}),
    altered_problem("dimension cap 20", lambda problem: {"rho": problem.rho[:20]}),
    altered_problem("eta ignored", lambda problem: {"eta": 1000}),
]
SINGLE_PRECISION = altered_solution("weights in single precision", single_precision)
FIXED_TOLERANCE = swapped("products to a fixed 0.01", shared_network, tolerances=lambda log_sigma: 0 * log_sigma + 0.01)
LOOSE_TOLERANCE = swapped("kappa = 1", shared_network, tolerances=lambda log_sigma: np.exp(log_sigma - log_sigma.max()))
FIXED_RADIUS = swapped("fixed R = 4", shared_network, radius=lambda *_: 4.0)
OVER_BUDGET = altered_problem("a quarter over the size", lambda problem: {"size": int(1.25 * problem.size)})
SUPPORT_HALVED = altered_solution("support given as [-R, R]", lambda _, network: {"half_width": network.half_width / 2})
MONOMIALS_UNSCALED = swapped("monomials to a fixed 0.001", monomials, accuracy=lambda *_: 1e-3)
LAST_VARIABLES_IGNORED = altered_problem(
    "queries cut to 10 variables",
    lambda problem: {"queries": problem.queries * (np.arange(problem.queries.shape[1]) < 10)},
)
SHARED_INSTEAD = Mutant("one cut-off for all variables", lambda _, problem: collocation_network(problem))
