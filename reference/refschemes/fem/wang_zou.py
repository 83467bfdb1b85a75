"""The Wang-Zou scheme (3.12)-(3.13), with the flux of (2.4) in place of the printed zero."""

from dataclasses import dataclass

from skfem import LinearForm
from skfem.models import laplace, mass

from refschemes.fem.flux import FluxProblem, check_balance
from refschemes.fem.identification import FittedSolution, fitted
from refschemes.fem.tikhonov import diffusion
from refschemes.solvers.elements import MeanFreeState, boundary_of, linear_elements
from refschemes.solvers.gauss_newton import Misfit, Penalty


@dataclass(frozen=True, eq=False)
class WangZouProblem(FluxProblem):
    """Minimise J(a) = |u(a) - z|^2 / 2 + gamma |grad a|^2 / 2 over lower <= a <= upper (3.12).

    The state u(a) has mean 0, and (a grad u, grad v) = (f, v) + (g, v) for every v of mean 0 (3.13), where (g, v) is
    an integral over the boundary. All of a, u, v, f and z are continuous and piecewise linear. The norms are L2, and
    every integral is exact.
    """


def objective(problem: WangZouProblem) -> Misfit:
    V = linear_elements(problem.points, problem.cells)
    M, L = mass.assemble(V), laplace.assemble(V)
    boundary = boundary_of(V)
    g = problem.flux_on(boundary)
    load = M @ problem.source + LinearForm(lambda v, _: g * v).assemble(boundary)  # (f, v) + (g, v)
    check_balance(load)
    u = MeanFreeState(diffusion, V, load)  # (3.13)
    return Misfit(u, problem.data, norm=M) + Penalty(problem.gamma * L)  # (3.12)


def wang_zou(problem: WangZouProblem) -> FittedSolution:
    return fitted(objective(problem), problem)
