"""Plausible mistakes in sparse collocation and in its networks."""

from typing import Any

import numpy as np

from ratecheck.claims import Mutant, altered_problem, altered_solution, edited
from refschemes.collocation import collocation_network
from refschemes.fields import Array
from refschemes.solvers.polynomials import hermite

ROOTS = "roots_hermitenorm(level + 1)[0]"


def equispaced(level: int, end: float) -> Array:
    return end * (2 * np.arange(level + 1) - level) / max(level, 1)


def with_nodes(name: str, expression: str) -> Mutant:
    return edited(name, {ROOTS: expression}, hermite, equispaced=equispaced)


def single_precision(problem: Any, network: Any) -> dict[str, Array]:
    return {"weights": network.weights.astype(np.float32)}


ALL_GRIDS = edited("sign (-1)^|e| dropped from c_s", {"(-1.0) ** e": "1.0 ** e"})
SIGN_DROPPED = edited("sign of c_s dropped", {"c = self.combination": "c = abs(self.combination)"})
WRONG_NODES = [
    with_nodes("physicists' nodes", f"{ROOTS} / 2**0.5"),
    with_nodes("equispaced nodes on the same range", f"equispaced(level, {ROOTS}[-1])"),
    with_nodes("equispaced nodes on [-1, 1]", "equispaced(level, 1)"),
]
WRONG_WEIGHTS = [
    altered_problem("rho squared", lambda problem: {"rho": problem.rho**2}),
    altered_problem("rho square-rooted", lambda problem: {"rho": problem.rho**0.5}),
    altered_problem("isotropic set", lambda problem: {"rho": np.full_like(problem.rho, problem.rho[0])}),
    altered_problem("dimension cap 20", lambda problem: {"rho": problem.rho[:20]}),
    altered_problem("eta ignored", lambda problem: {"eta": 1000}),
]
SINGLE_PRECISION = altered_solution("weights in single precision", single_precision)
FIXED_TOLERANCE = edited("products to a fixed 0.01", {"np.exp(log_sigma - log_sigma.max())": "np.ones_like(log_sigma)"})
LOOSE_TOLERANCE = edited("kappa = 1", {"KAPPA = 0.01": "KAPPA = 1"})
FIXED_RADIUS = edited("fixed R = 4", {"2 * np.sqrt(np.log(d**0.5 / TAIL) + log_sigma.max())": "4.0"})
OVER_BUDGET = altered_problem("a quarter over the size", lambda problem: {"size": int(1.25 * problem.size)})
SUPPORT_HALVED = altered_solution("support given as [-R, R]", lambda _, network: {"half_width": network.half_width / 2})
MONOMIALS_UNSCALED = edited("monomials to a fixed 0.001", {"1 / (xi ** (1 / q - 1 / 2) * amplification)": "1e-3"})
LAST_VARIABLES_IGNORED = altered_problem(
    "queries cut to 10 variables",
    lambda problem: {"queries": problem.queries * (np.arange(problem.queries.shape[1]) < 10)},
)
SHARED_INSTEAD = Mutant("one cut-off for all variables", lambda _, problem: collocation_network(problem))
