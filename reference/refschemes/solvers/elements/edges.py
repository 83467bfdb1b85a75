"""A symmetric matrix as G' diag(w) G. G takes the difference along each edge, and the value at each node.

An edge's weight is minus its entry, and a node's is the sum of its row. Differencing first avoids the cancellation
in the assembled matrix, and maps a constant to exactly 0 if the form has only derivatives.
"""

from itertools import combinations

import numpy as np
import skfem
from scipy import sparse
from skfem.assembly.form.form import FormExtraParams

from refschemes.fields import Array, Indices, require
from refschemes.solvers.factors import Matrix

ROUNDING = 1e-14  # of an entry, relative to those beside it


def split_matrix(matrix: Matrix) -> tuple[Matrix, Array]:
    """G and w."""
    upper, row_sums = sparse.triu(matrix, k=1, format="coo"), matrix @ np.ones(matrix.shape[0])
    nodes = np.flatnonzero(np.abs(row_sums) > ROUNDING * matrix.diagonal())
    G = sparse.vstack([_differences(upper.row, upper.col, len(row_sums)), _identity(len(row_sums))[nodes]])
    return Matrix(G), np.r_[-upper.data, row_sums[nodes]]


def split_form(form: skfem.TrilinearForm, states: skfem.Basis, coefficients: skfem.Basis) -> tuple[Matrix, Matrix]:
    """G and W, where w = W a for the coefficient a."""
    shapes, dofs, size = [shape for (shape,) in states.basis], states.element_dofs.astype(np.intp), states.N
    one = skfem.DiscreteField(np.ones_like(states.dx), np.zeros_like(shapes[0].grad))
    parameters = FormExtraParams(states.default_parameters())

    def integrals(u: skfem.DiscreteField, v: skfem.DiscreteField) -> Array:
        """For each shape function of the coefficient, on each cell."""
        integrands = (form.form(u, v, a, parameters) for (a,) in coefficients.basis)
        return np.array([np.einsum("eq,eq->e", integrand, states.dx) for integrand in integrands])

    def gathered(entries: Array, rows: Indices, count: int) -> Matrix:
        rows, columns = np.broadcast_arrays(rows[:, None], coefficients.element_dofs)
        kept = np.abs(entries) > ROUNDING * np.abs(entries).max(axis=(0, 1))
        return Matrix((entries[kept], (rows[kept], columns[kept])), (count, coefficients.N))

    first, second = np.array(list(combinations(range(len(shapes)), 2))).T
    on_edges = np.array([-integrals(shapes[i], shapes[j]) for i, j in zip(first, second, strict=True)])
    asymmetry = np.abs(integrals(shapes[1], shapes[0]) + on_edges[0]).max()
    require(asymmetry <= 100 * ROUNDING * np.abs(on_edges).max(), "the form must be symmetric in u and v")
    on_nodes = np.array([integrals(one, shape) for shape in shapes])

    ends = np.minimum(dofs[first], dofs[second]) * size + np.maximum(dofs[first], dofs[second])
    edges, edge_numbers = np.unique(ends, return_inverse=True)
    lower, upper = np.divmod(edges, size)
    G = sparse.vstack([_differences(lower, upper, size), _identity(size)], format="csr")
    W = sparse.vstack([gathered(on_edges, edge_numbers, len(edges)), gathered(on_nodes, dofs, size)], format="csr")
    used = np.diff(W.indptr) > 0
    return G[used], W[used]


def _differences(first: Indices, second: Indices, size: int) -> Matrix:
    return _identity(size)[first] - _identity(size)[second]


def _identity(size: int) -> Matrix:
    return sparse.eye_array(size, format="csr")
