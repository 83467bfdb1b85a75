"""Mitusch, Funke and Kuchta's scheme: a network for the coefficient a(x, t, u) of a heat equation."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from skfem.models import mass

from refschemes.fem.tikhonov import diffusion
from refschemes.fields import Array, Indices, integer, node_set, real, require
from refschemes.neural.records import NetworkCoefficient, TrainingProblem
from refschemes.solvers.elements import Operator, check_mesh, lagrange_elements
from refschemes.solvers.elements.sampling import at_centres
from refschemes.solvers.factors import factorise, root
from refschemes.solvers.networks import Coupled, Loss, Workbench, train


@dataclass(frozen=True, eq=False)
class MituschProblem(TrainingProblem):
    """Minimise the sum of step |u[n] - z[n]|^2 for n = 1, ..., T over networks a(x, t, u). The norm is L2.

    The state starts from u[0] = z[0], and takes implicit Euler steps. For every v,

        (u[n] - u[n-1], v) / step + (a(x, n step, u[n-1]) grad u[n], grad v) = (f[n], v).

    All of u, v, f and z are piecewise linear, and u and v are 0 at the boundary nodes. The network a is evaluated at
    the centre of each cell.
    """

    validation_points: Array = real("the rows (x, t, u) at which a is wanted", "V", "d+2")
    points: Array = real("the coordinates of the nodes", "N", "d")
    cells: Indices = integer("the nodes of each simplex, counted from 0", "E", "d+1")
    boundary: Indices = node_set("the nodes where u is 0, counted from 0", "B", among="N")
    step: float = real("the time step")
    source: Array = real("f at the nodes; row n belongs to the time n step", "T+1", "N")
    data: Array = real("z at the nodes; row n belongs to the time n step", "T+1", "N")
    start: float = real("the constant coefficient to start near")

    def __post_init__(self) -> None:
        super().__post_init__()
        check_mesh(self.points, self.cells, self.boundary)
        require(self.step > 0 and self.start > 0, "`step` and `start` must be positive")
        require(len(self.data) >= 2, "`data` needs a row for the time 0 and at least one more")
        require(self.validation_points.shape[1] == self.points.shape[1] + 2, "`validation_points` must be V x (d+2)")


def loss(problem: MituschProblem, bench: Workbench) -> Loss:
    V, cellwise = lagrange_elements(problem.points, problem.cells, 1, 0)
    K, M = Operator(diffusion, V, problem.boundary, cellwise), mass.assemble(V).tocsr()
    free, z, steps = K.free, problem.data, len(problem.data) - 1
    inertia, loads = M[free][:, free] / problem.step, (problem.source @ M)[:, free]
    norm = root(problem.step * M)
    free_norm, to_centres = norm[:, free], at_centres(V)[:, free]
    centres = problem.points[problem.cells].mean(axis=1)
    u_axis = centres.shape[1] + 1

    def arguments(n: int, before: Array) -> Array:
        """The rows (x, t, u) at which step n takes a."""
        return np.c_[centres, np.full(len(centres), n * problem.step), to_centres @ before]

    a_theta = bench.coefficient(np.vstack([arguments(n + 1, z[n, free]) for n in range(steps)]), problem.start)

    def terms() -> Iterator[Coupled]:
        u, rows, solvers = [z[0, free]], [], []
        for n in range(1, steps + 1):
            rows.append(arguments(n, u[n - 1]))
            a_n = a_theta(bench.tensor(rows[-1])).value.numpy(force=True)
            solvers.append(factorise(inertia + K.stiffness(a_n)).solve)
            u.append(solvers[-1](inertia @ u[n - 1] + loads[n]))  # the implicit Euler step
        a = a_theta.jet(bench.tensor(np.vstack(rows)), (u_axis,))
        a_u = a[u_axis].numpy(force=True).reshape(steps, -1)

        def derivative(da: Array) -> Array:
            """The same steps, linearised: a changes directly, and through the u that it is taken at."""
            du = [np.zeros((len(free), da.shape[1]))]
            for solve, u_n, direct, slope in zip(solvers, u[1:], np.split(da, steps), a_u, strict=True):
                change = direct + slope[:, None] * (to_centres @ du[-1])
                du.append(solve(inertia @ du[-1] - K.coupling(u_n) @ change))
            return np.vstack([free_norm @ du_n for du_n in du[1:]])

        misfits = [norm @ (K.extend(u[n]) - z[n]) for n in range(1, steps + 1)]
        yield Coupled(np.concatenate(misfits), [a.value], derivative)

    return Loss(terms, [a_theta])


def mitusch(problem: MituschProblem, device: str = "cpu") -> NetworkCoefficient:
    trained = train(loss, problem, device)
    return trained.solution(NetworkCoefficient, trained.networks[0](trained.validation_points).value)
