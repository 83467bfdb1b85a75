"""Sparse factorisations."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import SuperLU, splu

from refschemes.fields import Array, Indices

Matrix: TypeAlias = sparse.csr_array  # noqa: UP040  # it is also called
type LinearMap = Callable[[Array], Array]


def factorise(matrix: Matrix, ordering: str = "MMD_AT_PLUS_A") -> SuperLU:
    """LU without pivoting, for matrices whose leading blocks are all regular. Raises LinAlgError or MemoryError."""
    try:
        return splu(matrix.tocsc(), permc_spec=ordering, diag_pivot_thresh=0, options={"SymmetricMode": True})
    except (RuntimeError, SystemError, MemoryError) as cause:
        # SuperLU has one exception for a zero pivot and for a failed allocation.
        if "singular" in str(cause):
            raise np.linalg.LinAlgError("the matrix is singular") from None
        raise MemoryError(f"there is not enough memory to factorise a matrix of {matrix.shape[0]} rows") from cause


def ordered_solver(matrix: Matrix, order: Indices) -> LinearMap:
    """load -> matrix^-1 load, with the unknowns eliminated in this order."""
    factors, place = factorise(Matrix(matrix)[order][:, order], "NATURAL"), np.argsort(order)
    return lambda load: factors.solve(load[order])[place]


def root(matrix: Matrix) -> Matrix:
    """A sparse R with R'R = matrix, which is symmetric and positive definite."""
    factors = factorise(matrix)
    return Matrix(sparse.diags_array(factors.U.diagonal() ** -0.5) @ factors.U)[:, factors.perm_c]


def dual_root(matrix: Matrix) -> LinearMap:
    """load -> a vector whose length is the load's dual norm, for the norm that `matrix` defines."""
    R, factors = root(matrix), factorise(matrix)
    return lambda load: R @ factors.solve(load)
