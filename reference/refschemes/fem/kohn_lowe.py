"""The Kohn-Lowe scheme (3.21): the error of the equation, with the data in place of the state."""

from dataclasses import dataclass

from skfem.helpers import div, dot, grad
from skfem.models import laplace

from refschemes.fem.flux import FluxProblem
from refschemes.fem.identification import CoefficientSolution, minimiser
from refschemes.solvers.elements import boundary_of, linear_elements
from refschemes.solvers.gauss_newton import LinearResiduals, Objective, Penalty, Residual


@dataclass(frozen=True, eq=False)
class KohnLoweProblem(FluxProblem):
    """Minimise this objective (3.21) over vector fields s and coefficients a with lower <= a <= upper:

        |s - a grad z|^2 + |div s + f|^2 + |s.n - g|^2 + gamma |grad a|^2

    All of a, f, z and the components of s are continuous and piecewise linear. The norms are L2, and every integral
    is exact. The third norm is taken on the boundary, whose outward normal is n.
    """


def objective(problem: KohnLoweProblem) -> Objective:
    """Half of (3.21), with the best s for each a."""
    V = linear_elements(problem.points, problem.cells)
    boundary = boundary_of(V)
    z, f, g = V.interpolate(problem.data), V.interpolate(problem.source), problem.flux_on(boundary)
    errors = LinearResiduals(
        V,
        Residual(lambda s, a: s - a * grad(z), target=0, over=V),
        Residual(lambda s, a: div(s), target=-f, over=V),
        Residual(lambda s, a: dot(s, boundary.normals), target=g, over=boundary),
    )
    return errors + Penalty(problem.gamma * laplace.assemble(V))


def kohn_lowe(problem: KohnLoweProblem) -> CoefficientSolution:
    return minimiser(objective(problem), problem, CoefficientSolution)
