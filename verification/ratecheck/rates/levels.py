"""Step 1: validate a table and merge its replicates into levels, coarse to fine."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]


@dataclass(frozen=True)
class Levels:
    x: Array
    refinement: Array  # log(1/h)
    error: Array  # the mean of the level's replicates
    count: Array  # how many replicates
    scatter: Array  # their summed squared deviations, relative to the mean

    def __len__(self) -> int:
        return len(self.x)

    def __getitem__(self, keep: slice | NDArray[np.bool_]) -> Self:
        return type(self)(*(column[keep] for column in vars(self).values()))

    @property
    def slopes(self) -> Array:
        """The local order between neighbouring levels; negative where the error grows."""
        # Rounded, so that the noise of the logarithms is not read as drift.
        return np.round(-np.diff(np.log(self.error)) / np.diff(self.refinement), 9) + 0.0


class BadRowError(ValueError):
    """A value that cannot be part of an error table."""

    def __init__(self, row: int, problem: str) -> None:
        super().__init__(f"row {row + 1} (index {row}): {problem}")
        self.row, self.problem = row, problem


def merge_levels(x: ArrayLike, error: ArrayLike, variable: str | None, dim: float | None) -> Levels:
    xs, errors = columns(x, error, "error")
    for row in np.flatnonzero(~(np.isfinite(errors) & (errors >= 0)))[:1].tolist():
        raise BadRowError(row, f"the error is {errors[row]}; it must be finite and not negative")
    return merge_rows(xs, errors, variable, dim)


def columns(x: ArrayLike, values: ArrayLike, name: str) -> tuple[Array, Array]:
    """As arrays of one length, with x positive."""
    xs, ys = _column("x", x), _column(name, values)
    if len(xs) != len(ys):
        raise ValueError(
            f"the lengths differ: x has {len(xs)} rows and {name} has {len(ys)}, "
            f"so row {min(len(xs), len(ys)) + 1} is incomplete"
        )
    for row in np.flatnonzero(~(np.isfinite(xs) & (xs > 0)))[:1].tolist():
        raise BadRowError(row, f"x is {xs[row]}; it must be positive and finite")
    return xs, ys


def merge_rows(xs: Array, ys: Array, variable: str | None, dim: float | None) -> Levels:
    if variable not in (None, "h", "n"):
        raise ValueError(f"variable must be 'h' or 'n', not {variable!r}")
    if dim is not None and not 0 < dim < np.inf:
        raise ValueError(f"dim must be positive and finite, not {dim}")
    if dim and variable == "h":
        raise ValueError("dim says that x counts cells or unknowns, which contradicts variable 'h'")
    refinement = np.log(xs) / (dim or 1) * (1 if variable == "n" or dim else -1)
    order = np.lexsort((ys, refinement))
    xs, ys, refinement = xs[order], ys[order], refinement[order]
    starts = np.diff(refinement, prepend=-np.inf) > 1e-9  # 0.1 * 3 and 0.3 are one level
    level = np.cumsum(starts) - 1
    count = np.bincount(level).astype(float)
    mean = np.bincount(level, ys / count[level]).astype(float)
    relative = np.divide(ys, mean[level], out=np.ones_like(ys), where=mean[level] != 0)
    scatter = np.bincount(level, (relative - 1) ** 2).astype(float)
    return Levels(xs[starts], refinement[starts], mean, count, scatter)


def _column(name: str, values: ArrayLike) -> Array:
    if np.ma.is_masked(values):
        raise ValueError(f"{name} has masked entries; leave their rows out first")
    if np.iscomplexobj(values):
        raise ValueError(f"{name} is complex; take its modulus first")
    try:
        column = np.asarray(values, dtype=float)
    except (TypeError, ValueError) as cause:
        raise ValueError(f"{name} must be a sequence of numbers: {cause}") from None
    if column.ndim != 1:
        raise ValueError(f"{name} must have one number per row, but its shape is {column.shape}")
    return column
