"""hIPPYlib on a `tikhonov` problem. Runs in the Python that has FEniCS.

Arguments: the problem's arrays, the objective to reach, and the method. Prints the seconds and the objective reached.
"""

import sys
import time

import dolfin as dl
import hippylib as hp
import numpy as np
from scipy.optimize import Bounds, minimize

PATIENCE = 120  # seconds


class Reached(Exception):
    pass


class Seminorm:
    """gamma |grad a|^2 / 2, with the H1 norm as preconditioner."""

    def __init__(self, V, gamma):
        u, v = dl.TrialFunction(V), dl.TestFunction(V)
        stiffness, gamma = dl.inner(dl.grad(u), dl.grad(v)) * dl.dx, dl.Constant(gamma)
        self.R, self.M = dl.assemble(gamma * stiffness), dl.assemble(u * v * dl.dx)
        self.Rsolver = lu(V)
        self.Rsolver.set_operator(dl.assemble(gamma * (stiffness + u * v * dl.dx)))
        self.Msolver = dl.PETScKrylovSolver("cg", "jacobi")
        self.Msolver.set_operator(self.M)

    def init_vector(self, x, dim):
        self.R.init_vector(x, dim)

    def cost(self, m):
        return (self.R * m).inner(m) / 2

    def grad(self, m, out):
        self.R.mult(m, out)


class Misfit(hp.Misfit):
    """ContinuousStateObservation drops the boundary rows from the cost too, which is another objective."""

    def __init__(self, M, data, zero):
        self.M, self.data, self.zero = M, data, zero

    def cost(self, x):
        residual = x[hp.STATE] - self.data
        return (self.M * residual).inner(residual) / 2

    def grad(self, i, x, out):
        self.apply_ij(i, hp.STATE, x[hp.STATE] - self.data, out)

    def setLinearizationPoint(self, x, gauss_newton_approx=False):
        pass

    def apply_ij(self, i, j, direction, out):
        out.zero()
        if i == j == hp.STATE:
            self.M.mult(direction, out)
            self.zero.apply(out)


def lu(V):
    return hp.PETScLUSolver(V.mesh().mpi_comm(), "petsc")


def solve(given, goal, method):
    n = round(len(given["points"]) ** 0.5) - 1
    started, mesh = time.perf_counter(), dl.UnitSquareMesh(n, n)
    V = dl.FunctionSpace(mesh, "P", 1)

    def function(values):
        grid, result = np.empty((n + 1, n + 1)), dl.Function(V)
        grid[tuple(np.rint(n * given["points"].T).astype(int))] = values
        result.vector()[:] = grid[tuple(np.rint(n * V.tabulate_dof_coordinates().T).astype(int))]
        return result

    f, zero = function(given["source"]), dl.DirichletBC(V, dl.Constant(0), "on_boundary")
    pde = hp.PDEVariationalProblem(
        [V] * 3, lambda u, m, p: (m * dl.inner(dl.grad(u), dl.grad(p)) - f * p) * dl.dx, zero, zero, is_fwd_linear=True
    )
    pde.solver, pde.solver_fwd_inc, pde.solver_adj_inc = lu(V), lu(V), lu(V)
    prior = Seminorm(V, float(given["gamma"]))
    model = hp.Model(pde, prior, Misfit(prior.M, function(given["data"]).vector(), zero))
    return method(model, function(given["start"]).vector(), given, goal, started)


def newton_cg(model, start, _, goal, started):
    """It knows no bounds, so it serves where the box is inactive."""
    checking = 0.0

    def stop_at_the_goal(_, x):
        nonlocal checking
        now = time.perf_counter()
        if (cost := model.cost(x)[0]) <= goal:
            raise Reached(now - started - checking, cost)
        checking += time.perf_counter() - now

    options = hp.ReducedSpaceNewtonCG_ParameterList()
    for name, value in {
        "rel_tolerance": 1e-30,
        "abs_tolerance": 0,
        "gdm_tolerance": 0,
        "max_iter": 60,
        "GN_iter": 60,
        "cg_max_iter": 5000,
        "print_level": -1,
    }.items():
        options[name] = value
    try:
        x = hp.ReducedSpaceNewtonCG(model, options, stop_at_the_goal).solve([None, start, None])
    except Reached as reached:
        return reached.args
    return time.perf_counter() - started, model.cost(x)[0]


def l_bfgs_b(model, start, given, goal, started):
    """SciPy keeps the bounds, as in dolfin-adjoint. hIPPYlib's own BFGS only clips its steps."""
    x, gradient = model.generate_vector(), model.generate_vector(hp.PARAMETER)
    best = np.inf

    def objective(a):
        nonlocal best
        x[hp.PARAMETER].set_local(a)
        model.solveFwd(x[hp.STATE], x)
        cost = model.cost(x)[0]
        best, seconds = min(best, cost), time.perf_counter() - started
        if best <= goal or seconds > PATIENCE:
            raise Reached(seconds, best)
        model.solveAdj(x[hp.ADJOINT], x)
        model.evalGradientParameter(x, gradient)
        return cost / goal, gradient.get_local() / goal

    box, options = Bounds(given["lower"], given["upper"]), {"ftol": 0, "gtol": 0, "maxcor": 30}
    try:
        minimize(objective, start.get_local(), jac=True, method="L-BFGS-B", bounds=box, options=options)
    except Reached as reached:
        return reached.args
    return time.perf_counter() - started, best


if __name__ == "__main__":
    dl.set_log_active(False)
    given = dict(np.load(sys.argv[1]))
    solve(given, np.inf, newton_cg)  # compiles the forms
    print(*solve(given, float(sys.argv[2]), {"newton_cg": newton_cg, "l_bfgs_b": l_bfgs_b}[sys.argv[3]]))
