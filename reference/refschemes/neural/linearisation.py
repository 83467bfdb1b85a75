"""The damped linear least-squares problem of one training step."""

from collections.abc import Callable

from refschemes.neural import backend as torch
from refschemes.neural.backend import Tensor
from refschemes.neural.loss import Block


class Linearisation:
    """The Jacobian J in those parameters for which the mask `moving` is true. The others stay where they are."""

    def __init__(self, J: list[Block], moving: Tensor) -> None:
        if not moving.all():
            J = [Block(b.rows, b.columns[moving[b.columns]], b.entries[:, moving[b.columns]]) for b in J]
        self.J, self.moving, place = J, moving.nonzero()[:, 0], moving.cumsum(0) - 1
        self.gram = J[0].entries.new_zeros((len(self.moving),) * 2)
        for block in J:  # NumPy uses the symmetry of the product, and PyTorch does not
            entries, at = block.entries.numpy() if self.gram.is_cpu else block.entries, place[block.columns]
            adjacent = len(at) and at[-1] - at[0] + 1 == len(at)
            where = (slice(at[0], at[-1] + 1),) * 2 if adjacent else (at[:, None], at)
            self.gram[where] += torch.as_tensor(entries.T @ entries)
        self.scale = float(self.gram.diagonal().max())

    def times(self, step: Tensor) -> Tensor:
        change = step.new_zeros(sum(len(block.rows) for block in self.J))
        for block in self.J:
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
            for block in self.J:
                step.index_add_(0, block.columns, residuals[block.rows] @ block.entries, alpha=-1)
            half = torch.linalg.solve_triangular(L, step[self.moving, None], upper=False)
            step[self.moving] = torch.linalg.solve_triangular(L.T, half, upper=True)[:, 0]
            return step

        return solve
