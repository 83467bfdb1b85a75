"""The damped linear least-squares problem of one training step."""

from collections.abc import Callable

from refschemes.neural import backend as torch
from refschemes.neural.backend import Tensor
from refschemes.neural.loss import Block


class Linearisation:
    def __init__(self, J: list[Block], size: int) -> None:
        self.J, self.gram = J, J[0].entries.new_zeros((size, size))
        for block in J:  # NumPy uses the symmetry of the product, and PyTorch does not
            entries = block.entries.numpy() if self.gram.is_cpu else block.entries
            self.gram[block.columns[:, None], block.columns] += torch.as_tensor(entries.T @ entries)
        self.scale = float(self.gram.diagonal().max())

    def times(self, step: Tensor) -> Tensor:
        change = step.new_zeros(sum(len(block.rows) for block in self.J))
        for block in self.J:
            change[block.rows] = block.entries @ step[block.columns]
        return change

    def solver(self, damping: Tensor) -> Callable[[Tensor], Tensor] | None:
        """r -> the step s that minimises |r + J s|^2 + damping . s^2; None if rounding exceeds the damping."""
        damped = self.gram.clone()
        damped.diagonal().add_(damping)
        L, failed = torch.linalg.cholesky_ex(damped)
        if failed:
            return None

        def solve(residuals: Tensor) -> Tensor:
            load = L.new_zeros(len(L))
            for block in self.J:
                load[block.columns] -= residuals[block.rows] @ block.entries
            half = torch.linalg.solve_triangular(L, load[:, None], upper=False)
            return torch.linalg.solve_triangular(L.T, half, upper=True)[:, 0]

        return solve
