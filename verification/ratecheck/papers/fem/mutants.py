"""Plausible mistakes in an implementation of the minimising schemes."""

from copy import copy
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse
from scipy.optimize import minimize

from ratecheck.claims import Mutant, altered_problem, edited, swapped
from ratecheck.instances.elements import Space, lumped
from ratecheck.schemes import Implementation
from refschemes.fem import TikhonovProblem, identification
from refschemes.fields import Array
from refschemes.solvers.elements.mesh import simplex_mesh
from refschemes.solvers.gauss_newton import misfit


def five_quasi_newton_steps(objective: Any, lower: float, upper: float, start: float, _: object) -> Array:
    a = np.full(objective.size, start)
    bounds = [(lower, upper)] * len(a)
    return minimize(objective, a, jac=True, method="L-BFGS-B", bounds=bounds, options={"maxiter": 5}).x


def with_weights(basis: Any, weights: Array) -> Any:
    changed = copy(basis)
    changed.dx = weights
    return changed


def with_equal_cells(basis: Any) -> Any:
    return with_weights(basis, np.broadcast_to(basis.dx.mean(axis=0), basis.dx.shape))


def unweighted(basis: Any) -> Any:
    return with_weights(basis, np.ones_like(basis.dx))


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
MASS_PENALTY = edited("mass penalty", {"gamma * L": "gamma * lumped(M)"}, lumped=lumped)
EUCLIDEAN_MISFIT = edited("Euclidean misfit", {"norm=M": "norm=identity(V.N)"}, identity=sparse.eye_array)
ADJOINT_SIGN = edited("adjoint sign", {"restrict(M @ r)": "restrict(-M @ r)"}, misfit)
ADJOINT_WITHOUT_MASS = edited("adjoint without M", {"restrict(M @ r)": "restrict(r)"}, misfit)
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
LUMPED_MISFIT = edited("lumped misfit", {"norm=M": "norm=lumped(M)"}, lumped=lumped)
SUBTLE = [LARGER_GAMMA, altered_problem("lumped load", source_with_lumped_load), LUMPED_MISFIT]
FULL_NORM_PENALTY = edited("full H1 norm as penalty", {"gamma * L": "gamma * (L + lumped(M))"}, lumped=lumped)
EQUAL_CELLS = edited(
    "penalty takes all cells as equal",
    {"laplace.assemble(V)": "laplace.assemble(with_equal_cells(V))"},
    with_equal_cells=with_equal_cells,
)
BOX_IGNORED = altered_problem("box ignored", without_box)
CLIPPED_AFTERWARDS = Mutant("box applied after solving", clip_afterwards)
BOX_BUGS = [BOX_IGNORED, CLIPPED_AFTERWARDS]

AVERAGED_FLUX = altered_problem(
    "flux constant on facets", lambda p: {"flux": 0 * p.flux + p.flux.mean(axis=1)[:, None]}
)
SOURCE_SIGN = altered_problem("source with the opposite sign", lambda problem: {"source": -problem.source})
UNWEIGHTED_RIM = edited(
    "boundary term as a plain sum", {"over=boundary": "over=unweighted(boundary)"}, unweighted=unweighted
)
