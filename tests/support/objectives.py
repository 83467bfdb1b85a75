"""The checker's objective for a problem that a test made or was handed."""

from ratecheck.instances.elements import Space
from ratecheck.instances.output_least_squares import Inversion
from refschemes.solvers.elements.mesh import simplex_mesh


def tikhonov_objective(problem):
    space = Space(simplex_mesh(problem.points, problem.cells))
    return Inversion(problem, space, space, space.mass @ problem.source, problem.gamma)
