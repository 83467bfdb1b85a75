"""`tikhonov_continuous` with quadratic elements in NGSolve, on an unstructured mesh. From this folder:

ratecheck check tikhonov_continuous --python tikhonov_quadratic_ngsolve:solve
"""

import numpy as np
from netgen.geom2d import unit_square
from ngsolve import H1, BilinearForm, GridFunction, LinearForm, Mesh, VoxelCoefficient, dx, grad
from ngsolve.meshes import Make1DMesh
from scipy import sparse
from scipy.optimize import minimize


def hierarchical_basis(mesh):
    """Values at the vertices and the edges' midpoints -> NGSolve's unknowns. The box applies to the values."""
    ends = np.array([[vertex.nr for vertex in edge.vertices] for edge in mesh.edges])
    vertices = sparse.eye_array(mesh.nv, format="csr")
    means = (vertices[ends[:, 0]] + vertices[ends[:, 1]]) / 2
    return sparse.block_array([[vertices, None], [8 * means, -8 * sparse.eye_array(len(ends))]], format="csr")


def solve(problem):
    n, d = problem.resolution, problem.points.shape[1]
    mesh = Make1DMesh(n) if d == 1 else Mesh(unit_square.GenerateMesh(maxh=1 / n))
    grids = (values.reshape([2 * n + 1] * d).T.copy() for values in (problem.source, problem.data))
    f, z = (VoxelCoefficient((0,) * d, (1,) * d, values, linear=True) for values in grids)

    space, from_values = H1(mesh, order=2, dirichlet=".*"), hierarchical_basis(mesh)
    (w, v), (a, u, adjoint) = space.TnT(), (GridFunction(space) for _ in range(3))
    mass = BilinearForm(w * v * dx).Assemble().mat
    penalty = BilinearForm(problem.gamma * grad(w) * grad(v) * dx).Assemble().mat
    load, data_load = (LinearForm(given * v * dx(bonus_intorder=4)).Assemble().vec for given in (f, z))
    data = (mass.Inverse() * data_load).Evaluate()
    stiffness = BilinearForm(a * grad(w) * grad(v) * dx(bonus_intorder=2), symmetric=True).Assemble()
    inverse = stiffness.mat.Inverse(space.FreeDofs(), inverse="sparsecholesky")
    sensitivity = LinearForm(grad(u) * grad(adjoint) * v * dx)

    def objective(values):
        a.vec.FV().NumPy()[:] = from_values @ values
        stiffness.Assemble()
        inverse.Update()
        u.vec.data = inverse * load
        residual = (u.vec - data).Evaluate()
        adjoint.vec.data = inverse * (mass * residual)
        value = (residual.InnerProduct(mass * residual) + a.vec.InnerProduct(penalty * a.vec)) / 2
        gradient = (penalty * a.vec - sensitivity.Assemble().vec).Evaluate()
        return value, from_values.T @ gradient.FV().NumPy()

    start = np.full(space.ndof, problem.start)
    bounds = [(problem.lower, problem.upper)] * len(start)
    found = minimize(objective, start, jac=True, method="L-BFGS-B", bounds=bounds)
    a.vec.FV().NumPy()[:] = from_values @ found.x
    return {"coefficient": a(mesh(*problem.validation_points.T)).ravel()}
