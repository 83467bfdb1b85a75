"""The damped linear least-squares problem of one training step."""

from collections.abc import Callable

from refschemes.solvers.networks import backend as torch
from refschemes.solvers.networks.backend import Tensor
from refschemes.solvers.networks.jacobian import Block, blocks, rows_by_piece
from refschemes.solvers.networks.loss import Loss


class Linearisation:
    """The Jacobian J at the current parameters, in those for which the mask `moving` is true; by default in all."""

    def __init__(self, loss: Loss, moving: Tensor | None = None) -> None:
        moving = loss.theta.isfinite() if moving is None else moving
        self.blocks = blocks(rows_by_piece(loss), loss.sizes)
        if not moving.all():
            self.blocks = [_only(block, moving[block.columns]) for block in self.blocks]
        self.moving = moving.nonzero()[:, 0]
        self.gram = self.blocks[0].entries.new_zeros((len(self.moving), len(self.moving)))
        place = moving.cumsum(0) - 1
        for block in self.blocks:
            # NumPy uses the symmetry of the product, and PyTorch does not.
            entries = block.entries.numpy() if self.gram.is_cpu else block.entries
            self.gram[_square(place[block.columns])] += torch.as_tensor(entries.T @ entries)
        self.scale = float(self.gram.diagonal().max())

    def times(self, step: Tensor) -> Tensor:
        change = step.new_zeros(sum(len(block.rows) for block in self.blocks))
        for block in self.blocks:
            change[block.rows] = block.entries @ step[block.columns]
        return change

    def solver(self, damping: Tensor) -> Callable[[Tensor], Tensor] | None:
        """r -> the step s that minimises |r + J s|^2 + damping . s^2; None if rounding exceeds the damping."""
        damped = self.gram.clone()
        damped.diagonal().add_(damping[self.moving])
        L, failed = torch.linalg.cholesky_ex(damped.T)  # LAPACK reads by columns
        if failed:
            return None

        def solve(residuals: Tensor) -> Tensor:
            step = torch.zeros_like(damping)
            for block in self.blocks:
                step.index_add_(0, block.columns, residuals[block.rows] @ block.entries, alpha=-1)
            half = torch.linalg.solve_triangular(L, step[self.moving, None], upper=False)
            step[self.moving] = torch.linalg.solve_triangular(L.T, half, upper=True)[:, 0]
            return step

        return solve


def _only(block: Block, kept: Tensor) -> Block:
    return Block(block.rows, block.columns[kept], block.entries[:, kept])


def _square(indices: Tensor) -> tuple[Tensor, Tensor] | tuple[slice, slice]:
    """Selects these rows and columns of a matrix: by slices where it can, which are faster."""
    if len(indices) and indices[-1] - indices[0] + 1 == len(indices):
        span = slice(indices[0], indices[-1] + 1)
        return span, span
    return indices[:, None], indices
