"""Block elimination of each front [[A, B], [B', D]]: it keeps A^-1 and X = A^-1 B, and hands D - B' X to its parent.

Pivots are chosen within A, so a saddle point needs no particular order. SuperLU takes several times as long on large
meshes, and solves for one load at a time.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np

from refschemes.fields import Array, Indices
from refschemes.solvers.factors import LinearMap, Matrix
from refschemes.solvers.multifrontal.fronts import Batch, batches


@dataclass(frozen=True)
class Eliminated:
    batch: Batch
    A_inverse: Array
    X: Array


class Elimination:
    """For symmetric matrices whose unknowns lie in the given parts. The fronts are found once per sparsity pattern."""

    def __init__(self, part: Indices) -> None:
        self.part = part
        self.pattern: tuple[Indices, ...] = ()
        self.batches: list[Batch] = []

    def solver(self, matrix: Matrix) -> LinearMap:
        """load -> matrix^-1 load, for one load or one per column. Raises LinAlgError or MemoryError."""
        matrix = Matrix(matrix)
        pattern = matrix.indptr, matrix.indices
        if not (self.pattern and all(map(np.array_equal, pattern, self.pattern))):
            self.pattern, self.batches = pattern, batches(matrix, self.part)
        factors: list[Eliminated] = []
        updates: list[Array] = []
        for batch in self.batches:
            fronts, size = _assemble(batch, matrix, updates), batch.own.shape[1]
            A, B, D = fronts[:, :size, :size], fronts[:, :size, size:], fronts[:, size:, size:]
            A_inverse = np.linalg.inv(A).astype(float, copy=False)
            X = A_inverse @ B
            update = B.mT @ X
            updates.append(np.subtract(D, update, out=update))
            factors.append(Eliminated(batch, A_inverse, X))
        return partial(_solve, factors)

    def schur_solver(self, matrix: Matrix, size: int) -> LinearMap:
        """load -> S^-1 load, where S is the Schur complement of `matrix` on its last `size` unknowns."""
        solve, padding = self.solver(matrix), np.zeros(len(self.part) - size)
        return lambda load: solve(np.r_[padding, load])[len(padding) :]


def _assemble(batch: Batch, matrix: Matrix, updates: list[Array]) -> Array:
    """The batch's fronts, from the matrix's entries and from its children's updates, which it takes off the stack."""
    width = batch.own.shape[1] + batch.border.shape[1]
    fronts = np.zeros((len(batch.own), width, width))
    flattened = fronts.reshape(-1)
    flattened[batch.places] = matrix.data[batch.entries]
    for places in reversed(batch.child_places):
        parents = np.arange(len(places))[:, None] // 2
        row_starts = (parents * width + places) * width
        np.add.at(flattened, (row_starts[:, :, None] + places[:, None, :]).ravel(), updates.pop().ravel())
    front, padding = np.nonzero(batch.own == matrix.shape[0])
    fronts[front, padding, padding] = 1
    return fronts


def _solve(factors: list[Eliminated], load: Array) -> Array:
    """Up the tree and down again. The last row of x belongs to the padding, and stays 0."""
    x = np.zeros((len(load) + 1, load.size // len(load)))
    x[:-1] = load.reshape(len(load), -1)
    without_border = []
    for factor in factors:
        own = x.take(factor.batch.own, axis=0)
        without_border.append(factor.A_inverse @ own)
        factor.batch.subtract_on_borders(x, factor.X.mT @ own)
    for factor in reversed(factors):
        x[factor.batch.own] = without_border.pop() - factor.X @ x.take(factor.batch.border, axis=0)
    return x[:-1].reshape(load.shape)
