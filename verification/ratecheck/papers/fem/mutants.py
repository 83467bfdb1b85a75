"""Plausible mistakes in an implementation of the minimising schemes."""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse
from scipy.optimize import minimize

from ratecheck.claims import Mutant, altered_problem, swapped
from ratecheck.instances.elements import Space
from ratecheck.schemes import Implementation
from refschemes.fem import TikhonovProblem, equation_error, identification, least_squares
from refschemes.fem.mesh import simplex_mesh
from refschemes.fields import Array


def five_quasi_newton_steps(objective: Any, lower: float, upper: float, start: float, _: object) -> Array:
    def value_and_gradient(a: Array) -> tuple[float, Array]:
        point = objective.at(a)
        return point.value, point.gradient

    a = np.full(objective.size, start)
    bounds = [(lower, upper)] * len(a)
    return minimize(value_and_gradient, a, jac=True, method="L-BFGS-B", bounds=bounds, options={"maxiter": 5}).x


def lumped(mass: Any) -> Any:
    return sparse.diags_array(mass @ np.ones(mass.shape[0]), format="csr")


def source_with_lumped_load(problem: TikhonovProblem) -> dict[str, Array]:
    mass = Space(simplex_mesh(problem.points, problem.cells)).mass
    return {"source": sparse.linalg.spsolve(mass, lumped(mass) @ problem.source)}


def without_box(problem: Any) -> dict[str, float]:
    return {"lower": problem.lower / 10, "upper": problem.upper * 10}


def clip_afterwards(solve: Implementation, problem: Any) -> dict[str, Array]:
    free = solve(replace(problem, **without_box(problem)))
    return {"coefficient": np.clip(free.coefficient, problem.lower, problem.upper)}


# The ladders take gamma = 0.01 delta^2, so 0.1 sqrt(gamma) is 0.01 delta.
LINEAR_GAMMA = altered_problem("gamma linear in delta", lambda problem: {"gamma": 0.1 * problem.gamma**0.5})
VANISHING_GAMMA = altered_problem("gamma near 0", lambda problem: {"gamma": 1e-6 * problem.gamma})
MASS_PENALTY = swapped("mass penalty", least_squares, penalty_root=lambda model: lumped(model.mass).sqrt())
EUCLIDEAN_MISFIT = swapped(
    "Euclidean misfit", least_squares, misfit_matrix=lambda model: sparse.eye_array(model.mass.shape[0]).tocsr()
)
ADJOINT_SIGN = swapped("adjoint sign", least_squares, adjoint_load=lambda mass, residual: -mass @ residual)
ADJOINT_WITHOUT_MASS = swapped("adjoint without M", least_squares, adjoint_load=lambda _, residual: residual)
EARLY_STOP = swapped("5 L-BFGS steps", identification, minimise=five_quasi_newton_steps)
GROSS = [
    LINEAR_GAMMA,
    VANISHING_GAMMA,
    MASS_PENALTY,
    EUCLIDEAN_MISFIT,
    ADJOINT_SIGN,
    ADJOINT_WITHOUT_MASS,
    EARLY_STOP,
]

LARGER_GAMMA = altered_problem("gamma 10% too large", lambda problem: {"gamma": 1.1 * problem.gamma})
LUMPED_MISFIT = swapped("lumped misfit", least_squares, misfit_matrix=lambda model: lumped(model.mass))
SUBTLE = [LARGER_GAMMA, altered_problem("lumped load", source_with_lumped_load), LUMPED_MISFIT]
FULL_NORM_PENALTY = swapped(
    "full H1 norm as penalty",
    least_squares,
    penalty_root=lambda model, root=least_squares.penalty_root: sparse.vstack(
        [root(model), lumped(model.mass).sqrt()], format="csr"
    ),
)
EQUAL_CELLS = swapped(
    "penalty takes all cells as equal",
    least_squares,
    penalty_root=lambda model: np.sqrt(model.volume.mean()) * model.gradient,
)
BOX_IGNORED = altered_problem("box ignored", without_box)
CLIPPED_AFTERWARDS = Mutant("box applied after solving", clip_afterwards)
BOX_BUGS = [BOX_IGNORED, CLIPPED_AFTERWARDS]

AVERAGED_FLUX = altered_problem(
    "flux constant on facets", lambda p: {"flux": 0 * p.flux + p.flux.mean(axis=1)[:, None]}
)
SOURCE_SIGN = altered_problem("source with the opposite sign", lambda problem: {"source": -problem.source})
UNWEIGHTED_RIM = swapped("boundary term as a plain sum", equation_error, boundary_weights=lambda b: np.ones(b.dx.size))
