"""Block elimination of each front [[D, B'], [B, A]]: it keeps A^-1 and X = A^-1 B, and hands D - B' X to its parent.

Pivots are chosen within A, so a saddle point needs no particular order. SuperLU takes several times as long on large
meshes, and solves for one load at a time.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from refschemes.fields import Array, Indices
from refschemes.solvers.factors import LinearMap, Matrix
from refschemes.solvers.multifrontal.fronts import Batch, batches

LEAST_HEIGHT, MOST_STRIPS = 48, 10
Strips = list[tuple[slice, Array]]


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
        if not (self.pattern and all(map(np.array_equal, pattern, self.pattern, strict=True))):
            self.pattern, self.batches = pattern, batches(matrix, self.part)
        factors: list[Eliminated] = []
        updates: list[Strips] = []
        for batch in self.batches:
            fronts, size = _assemble(batch, matrix, updates), batch.border.shape[1]
            A, B, D = fronts[:, size:, size:], fronts[:, size:, :size], fronts[:, :size, :size]
            is_lower = np.tri(A.shape[1], dtype=bool)
            A_inverse = np.linalg.inv(np.where(is_lower, A, A.mT)).astype(float, copy=False)
            X = A_inverse @ B
            updates.append(list(_update(D, B, X)))
            factors.append(Eliminated(batch, A_inverse, X))
        return partial(_solve, factors)

    def schur_solver(self, matrix: Matrix, size: int) -> LinearMap:
        """load -> S^-1 load, where S is the Schur complement of `matrix` on its last `size` unknowns."""
        solve, padding = self.solver(matrix), np.zeros(len(self.part) - size)
        return lambda load: solve(np.r_[padding, load])[len(padding) :]


def _update(D: Array, B: Array, X: Array) -> Iterator[tuple[slice, Array]]:
    """D - B' X, in strips of rows that end at the diagonal."""
    size = D.shape[1]
    height = max(LEAST_HEIGHT, size // MOST_STRIPS)
    for top in range(0, size, height):
        rows = slice(top, top + height)
        product = B.mT[:, rows] @ X[:, :, : rows.stop]
        yield rows, np.subtract(D[:, rows, : rows.stop], product, out=product)


def _assemble(batch: Batch, matrix: Matrix, updates: list[Strips]) -> Array:
    """The fronts' lower triangles, from the matrix and from the children's updates, which it takes off the stack."""
    size = batch.border.shape[1]
    width = size + batch.own.shape[1]
    fronts = np.zeros((len(batch.own), width, width))
    flattened = fronts.reshape(-1)
    flattened[batch.places] = matrix.data[batch.entries]
    for places in reversed(batch.child_places):
        parents = np.arange(len(places))[:, None] // 2
        row_starts = (parents * width + places) * width
        for rows, strip in updates.pop():
            np.add.at(flattened, (row_starts[:, rows, None] + places[:, None, : rows.stop]).ravel(), strip.ravel())
    front, padding = np.nonzero(batch.own == matrix.shape[0])
    fronts[front, size + padding, size + padding] = 1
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
