"""`tikhonov` in NGSolve, by dense Gauss-Newton steps. From this folder:

ratecheck check tikhonov --python tikhonov_ngsolve:solve
"""

import netgen.meshing
import ngsolve
import numpy as np
from ngsolve import dx, grad
from scipy.linalg import cho_solve, cholesky, solve_triangular
from scipy.optimize import lsq_linear
from scipy.sparse import csr_array
from scipy.sparse.linalg import splu

from refschemes.fem import TikhonovProblem


def solve(problem: TikhonovProblem) -> dict[str, np.ndarray]:
    size, dim = problem.points.shape
    mesh = netgen.meshing.Mesh(dim=dim)
    mesh.AddPoints(np.pad(problem.points, [(0, 0), (0, 3 - dim)]))
    mesh.AddElements(dim=dim, index=mesh.AddRegion("domain", dim=dim), data=problem.cells.astype(np.int32), base=0)
    space = ngsolve.H1(ngsolve.Mesh(mesh), order=1)
    (w, v), field = space.TnT(), ngsolve.GridFunction(space)
    free = np.setdiff1d(np.arange(size), problem.boundary)

    def assemble(integrand: ngsolve.CoefficientFunction, values: np.ndarray | float = 0) -> csr_array:
        field.vec.FV().NumPy()[:] = values
        form = ngsolve.BilinearForm(integrand * dx(bonus_intorder=2)).Assemble()
        return csr_array(tuple(np.array(part) for part in form.mat.CSR()), shape=(size, size))

    mass = assemble(w * v)
    penalty = problem.gamma * assemble(grad(w) * grad(v))
    load = mass @ problem.source

    def evaluate(a: np.ndarray) -> tuple[float, np.ndarray, object]:
        factors, u = splu(assemble(field * grad(w) * grad(v), a)[free][:, free].tocsc()), np.zeros(size)
        u[free] = factors.solve(load[free])
        return ((u - problem.data) @ mass @ (u - problem.data) + a @ penalty @ a) / 2, u, factors

    a = np.full(size, problem.start)
    value, u, factors = evaluate(a)
    for _ in range(100):
        jacobian = np.zeros((size, size))
        jacobian[free] = -factors.solve(assemble(w * grad(field) * grad(v), u)[free].toarray())
        gradient = jacobian.T @ (mass @ (u - problem.data)) + penalty @ a
        step = newton_step(jacobian.T @ (mass @ jacobian) + penalty, gradient, problem.lower - a, problem.upper - a)
        if -gradient @ step < 1e-7 * value:
            return {"coefficient": a + step}
        while (trial := evaluate(a + step))[0] > value + gradient @ step / 10:
            step /= 2
        a, (value, u, factors) = a + step, trial
    raise RuntimeError("Gauss-Newton did not converge")


def newton_step(hessian: np.ndarray, gradient: np.ndarray, least: np.ndarray, most: np.ndarray) -> np.ndarray:
    root = cholesky(hessian)
    step = -cho_solve((root, False), gradient)
    if np.all((least <= step) & (step <= most)):
        return step
    target = -solve_triangular(root, gradient, trans="T")
    scale = np.linalg.norm(target)
    return lsq_linear(root / scale, target / scale, (least, most), method="bvls", tol=1e-14).x
