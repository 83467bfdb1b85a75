"""Mitusch, Funke and Kuchta's scheme: a network for the coefficient a(x, t, u) of a heat equation."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from skfem.models import mass

from refschemes.fem.tikhonov import diffusion
from refschemes.fields import Array, Indices, integer, node_set, real, require
from refschemes.neural.loss import Coupled, Loss
from refschemes.neural.problem import NetworkProblem
from refschemes.neural.solution import NetworkCoefficient, values_after_training
from refschemes.neural.start import Workbench
from refschemes.solvers.elements import Operator, check_mesh, lagrange_elements
from refschemes.solvers.elements.sampling import at_centres as centre_values
from refschemes.solvers.factors import factorise, root


@dataclass(frozen=True, eq=False)
class MituschProblem(NetworkProblem):
    """Minimise the sum of step |u[n] - z[n]|^2 over networks a(x, t, u), where u[0] = z[0] and

    (u[n] - u[n-1], v) / step + (a(x, n step, u[n-1]) grad u[n], grad v) = (f[n], v). All of u, v, f and z are
    piecewise linear, u and v are 0 at the boundary nodes, and a is taken at the centre of each cell.
    """

    validation_points: Array = real("the rows (x, t, u) at which a is wanted", "V", "d+2")
    points: Array = real("the coordinates of the nodes", "N", "d")
    cells: Indices = integer("the nodes of each simplex, counted from 0", "E", "d+1")
    boundary: Indices = node_set("the nodes where u is 0, counted from 0", "B", among="N")
    step: float = real("the time step")
    source: Array = real("f at the nodes; row n belongs to the time n step", "T+1", "N")
    data: Array = real("z, likewise", "T+1", "N")
    start: float = real("the constant coefficient to start near")

    def __post_init__(self) -> None:
        super().__post_init__()
        check_mesh(self.points, self.cells, self.boundary)
        require(self.step > 0 and self.start > 0, "`step` and `start` must be positive")
        require(len(self.data) >= 2, "`data` needs a row for the time 0 and at least one more")
        require(self.validation_points.shape[1] == self.points.shape[1] + 2, "`validation_points` must be V x (d+2)")


def heat_loss(problem: MituschProblem, bench: Workbench) -> Loss:
    V, A = lagrange_elements(problem.points, problem.cells, 1, 0)
    model, mass_matrix = Operator(diffusion, V, problem.boundary, A), mass.assemble(V).tocsr()
    inside, centres, steps = model.free, problem.points[problem.cells].mean(axis=1), len(problem.data) - 1
    M, loads = mass_matrix[inside][:, inside] / problem.step, (problem.source @ mass_matrix)[1:, inside]
    at_centres, norm = centre_values(V)[:, inside], root(problem.step * mass_matrix)
    interior_norm, u_axis = norm[:, inside], centres.shape[1] + 1

    def arguments(n: int, u: Array) -> Array:
        return np.c_[centres, np.full(len(centres), (n + 1) * problem.step), at_centres @ u]

    observed = np.vstack([arguments(n, z[inside]) for n, z in enumerate(problem.data[:-1])])
    a_theta = bench.network(observed, problem.hidden, value=problem.start)

    def residuals() -> Iterator[Coupled]:
        u, solvers, met = [problem.data[0, inside]], [], []
        for n, load in enumerate(loads):
            met.append(arguments(n, u[n]))
            solvers.append(factorise(M + model.stiffness(a_theta(bench.tensor(met[n])).value.numpy(force=True))).solve)
            u.append(solvers[n](M @ u[n] + load))
        a = a_theta.jet(bench.tensor(np.vstack(met)), (u_axis,))
        a_u = a[u_axis].numpy(force=True).reshape(steps, -1)

        def derivative(da: Array) -> Array:
            du = [np.zeros((len(inside), da.shape[1]))]
            for n, direct in enumerate(np.split(da, steps)):
                change = direct + a_u[n][:, None] * (at_centres @ du[n])
                du.append(solvers[n](M @ du[n] - model.coupling(u[n + 1]) @ change))
            return np.vstack([interior_norm @ change for change in du[1:]])

        misfits = [norm @ (model.extend(state) - z) for state, z in zip(u[1:], problem.data[1:], strict=True)]
        yield Coupled(np.concatenate(misfits), [a.value], derivative)

    return Loss(residuals, a_theta)


def mitusch(problem: MituschProblem, device: str = "cpu") -> NetworkCoefficient:
    return values_after_training(heat_loss, problem, NetworkCoefficient, device)
