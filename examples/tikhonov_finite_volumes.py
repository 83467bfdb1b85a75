"""`tikhonov_continuous` by finite volumes, with log a constant on each cell, and L-BFGS-B. From this folder:

ratecheck check tikhonov_continuous --python tikhonov_finite_volumes:solve
"""

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.sparse.linalg import splu


def across_faces(along_a_line, d):
    if d == 1:
        return sparse.csr_array(along_a_line)
    same = sparse.eye_array(along_a_line.shape[1])
    return sparse.vstack([sparse.kron(along_a_line, same), sparse.kron(same, along_a_line)], format="csr")


def solve(problem):
    n, d = problem.resolution, problem.points.shape[1]
    h, centres = 1 / n, (slice(1, None, 2),) * d
    f, z = (values.reshape([2 * n + 1] * d)[centres].ravel() for values in (problem.source, problem.data))
    jumps = across_faces(sparse.eye_array(n + 1, n) - sparse.eye_array(n + 1, n, k=-1), d)  # u is 0 beyond the walls
    sides = abs(jumps)
    inner_jumps = jumps[sides.sum(axis=1) == 2]

    def objective(log_a):
        a = np.exp(log_a)
        conductance = 2 / (sides @ (1 / a))  # through half a cell on each side of a face
        factors = splu((jumps.T @ sparse.diags_array(conductance) @ jumps).tocsc())
        u = factors.solve(h**2 * f)
        adjoint = factors.solve(h**d * (u - z))
        slopes, weight = inner_jumps @ a / h, problem.gamma * h**d
        value = h**d * (u - z) @ (u - z) / 2 + weight * slopes @ slopes / 2
        from_misfit = -sides.T @ ((jumps @ u) * (jumps @ adjoint) * conductance**2 / 2) / a
        return value, from_misfit + a * (inner_jumps.T @ slopes) * weight / h

    start = np.full(n**d, np.log(problem.start))
    bounds = [(np.log(problem.lower), np.log(problem.upper))] * len(start)
    log_a = minimize(objective, start, jac=True, method="L-BFGS-B", bounds=bounds).x
    cells = np.floor(problem.validation_points.T * n).astype(int)
    return {"coefficient": np.exp(log_a).reshape([n] * d)[tuple(cells)]}
