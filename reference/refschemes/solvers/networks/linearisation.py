"""The damped linear least-squares problem of one training step."""

from collections.abc import Callable

from refschemes.solvers.networks import backend as torch
from refschemes.solvers.networks.backend import Tensor
from refschemes.solvers.networks.jacobian import Recording


class Linearisation:
    """The Jacobian J of a recording, in the parameters for which the mask `moving` is true."""

    def __init__(self, recording: Recording, moving: Tensor) -> None:
        self.blocks = recording.blocks(moving)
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


def _square(indices: Tensor) -> tuple[Tensor, Tensor] | tuple[slice, slice]:
    """Selects these rows and columns of a matrix: by slices where it can, which are faster."""
    if len(indices) and indices[-1] - indices[0] + 1 == len(indices):
        span = slice(indices[0], indices[-1] + 1)
        return span, span
    return indices[:, None], indices
