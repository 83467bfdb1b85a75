"""Identify the potential q in -Laplace u + q u = f, with the solver that `tikhonov` uses."""

import numpy as np
from skfem import Basis, ElementTriP1, MeshTri, TrilinearForm
from skfem.models import laplace, mass

from refschemes.solvers.elements import State
from refschemes.solvers.gauss_newton import Misfit, Penalty, minimise


@TrilinearForm
def potential(u, v, q, _):
    return q * u * v


mesh = MeshTri.init_tensor(*[np.linspace(0, 1, 49)] * 2)
V = Basis(mesh, ElementTriP1(), intorder=3)
M, L = mass.assemble(V), laplace.assemble(V)

x, y = mesh.p
true_q = 40 + 10 * np.cos(np.pi * x) * np.cos(np.pi * y)
true_u = np.sin(np.pi * x) * np.sin(np.pi * y)
f = (2 * np.pi**2 + true_q) * true_u
data = true_u + 1e-4 * np.random.default_rng(0).standard_normal(V.N)

u = State(potential, V, load=M @ f, zero_at=mesh.boundary_nodes(), plus=L)
J = Misfit(u, data, norm=M) + Penalty(1e-9 * L)
q = minimise(J, lower=1, upper=100, start=10)

error = np.sqrt((q - true_q) @ M @ (q - true_q) / (true_q @ M @ true_q))
print(f"The relative L2 error of the potential is {error:.4f}.")
