"""The Wang-Zou scheme (3.12)-(3.13), with the flux of (2.4) in place of the printed zero."""

from dataclasses import dataclass

from refschemes.fem.flux import FluxProblem, boundary_flux, check_balance
from refschemes.fem.forward import Diffusion
from refschemes.fem.identification import CoefficientSolution, identify
from refschemes.fem.least_squares import OutputLeastSquares
from refschemes.fem.mesh import simplex_mesh
from refschemes.fem.sampling import values


@dataclass(frozen=True, eq=False)
class WangZouProblem(FluxProblem):
    """Minimise J(a) = |u(a) - z|^2 / 2 + gamma |grad a|^2 / 2 over lower <= a <= upper (3.12).

    u(a) has mean 0, and (a grad u, grad v) = (f, v) + (g, v) for every v of mean 0 (3.13). All of a, u, v, f
    and z are continuous and piecewise linear, the norms are L2, and every integral is exact.
    """


def wang_zou(problem: WangZouProblem) -> CoefficientSolution:
    mesh = simplex_mesh(problem.points, problem.cells)
    model, (boundary, g) = Diffusion(mesh, boundary=None), boundary_flux(mesh, problem)
    load = model.mass @ problem.source + values(boundary).T @ (g * boundary.dx).ravel()
    check_balance(load)
    objective = OutputLeastSquares(model, load, problem.data, problem.gamma)
    return identify(objective, problem.lower, problem.upper, problem.start)
