"""The checker's objective for a problem that a test made or was handed."""

from ratecheck.instances.elements import Space
from ratecheck.instances.meshes import MESH_TYPES
from ratecheck.instances.output_least_squares import Inversion


def tikhonov_objective(problem):
    space = Space(MESH_TYPES[problem.points.shape[1]](problem.points.T.copy(), problem.cells.T.copy()))
    return Inversion(problem, space, space, space.mass @ problem.source, problem.gamma)
