"""Finite element functions at quadrature points, as sparse matrices. Every form here is a product of these."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
import skfem
from scipy import sparse
from scipy.sparse.linalg import SuperLU, splu

from refschemes.fields import Array, Indices

Matrix: TypeAlias = sparse.csr_array


def values(basis: skfem.AbstractBasis) -> Matrix:
    """Nodal values -> the value at each point, cell by cell."""
    return _matrix(basis, np.array([np.asarray(shape)[None] for (shape,) in basis.basis]))


def gradients(basis: skfem.AbstractBasis) -> Matrix:
    """Nodal values -> the derivative along x at each point, then along y, then along z."""
    return _matrix(basis, np.array([shape.grad for (shape,) in basis.basis]))


def _matrix(basis: skfem.AbstractBasis, samples: Array) -> Matrix:  # [shape function, component, cell, point]
    rows, columns = np.broadcast_arrays(
        np.arange(samples[0].size).reshape(samples.shape[1:]), basis.element_dofs[:, None, :, None]
    )
    matrix = Matrix((samples.ravel(), (rows.ravel(), columns.ravel())), (samples[0].size, basis.N))
    matrix.eliminate_zeros()
    return matrix


def factorise(matrix: Matrix, ordering: str = "MMD_AT_PLUS_A") -> SuperLU:
    """LU without pivoting, for matrices whose leading blocks are all regular."""
    return splu(matrix.tocsc(), permc_spec=ordering, diag_pivot_thresh=0, options={"SymmetricMode": True})


def root(matrix: Matrix) -> Matrix:
    """A sparse R with R'R = matrix, which is symmetric and positive definite."""
    factors = factorise(matrix)
    return Matrix(sparse.diags_array(factors.U.diagonal() ** -0.5) @ factors.U)[:, factors.perm_c]


def dual_root(matrix: Matrix) -> Callable[[Array], Array]:
    """load -> a vector whose length is the load's dual norm, for the norm that `matrix` defines."""
    R, factors = root(matrix), factorise(matrix)
    return lambda load: R @ factors.solve(load)


def ordered_solver(matrix: Matrix, order: Indices) -> Callable[[Array], Array]:
    """load -> matrix^-1 load, with the unknowns eliminated in this order."""
    factors, place = factorise(Matrix(matrix)[order][:, order], "NATURAL"), np.argsort(order)
    return lambda load: factors.solve(load[order])[place]
