"""The points at which a trained network is measured. It was trained on none of them."""

from collections.abc import Sequence
from itertools import pairwise
from types import SimpleNamespace
from typing import Any

import numpy as np

from ratecheck.errors import RefutedError
from ratecheck.instances.domains import Rule
from refschemes.fields import Array

OFFSETS, STENCIL = np.array([0, -2, -1, 1, 2]), np.array([0, 1, -8, 8, -1]) / 12
CENTRES = 16
TOLERANCE, SINGLE_PRECISION = 0.01, 1e-6


class Validation:
    """The points of some rules, then difference stencils around points of the first, whose domain is convex."""

    def __init__(self, rng: np.random.Generator, *rules: Rule, step: float = 1e-3) -> None:
        inside, self.step = rules[0].points, step
        centres = inside.mean(axis=0) + 0.95 * (rng.choice(inside, CENTRES) - inside.mean(axis=0))
        moves = step * np.eye(inside.shape[1])[:, None] * OFFSETS[:, None]
        stencils = (centres[:, None, None] + moves).reshape(-1, inside.shape[1])
        self.points = np.vstack([*(rule.points for rule in rules), stencils])
        self.ends = np.cumsum([len(rule.points) for rule in rules])

    def split(self, solution: Any) -> list[SimpleNamespace]:
        """The solution's fields on each rule."""
        fields = {name: v for name, v in vars(solution).items() if np.shape(v)[:1] == self.points.shape[:1]}
        spans = [slice(start, end) for start, end in pairwise([0, *self.ends])]
        return [SimpleNamespace(**{name: values[span] for name, values in fields.items()}) for span in spans]

    def cross_check(self, solution: Any, *names: str) -> None:
        """Each named field against its `_gradient`, and that against its `_laplacian` if there is one."""
        for name in names:
            gradient = getattr(solution, f"{name}_gradient")
            for axis, derivative in enumerate(gradient.T):
                self.compare(f"{name}_gradient", derivative, getattr(solution, name)[:, None], [axis])
            if hasattr(solution, f"{name}_laplacian"):
                self.compare(f"{name}_laplacian", getattr(solution, f"{name}_laplacian"), gradient)

    def compare(self, name: str, claimed: Array, columns: Array, axes: Sequence[int] | None = None) -> None:
        """`claimed` must be the sum of the derivatives of column k along `axes[k]`, by default axis k."""
        shape, axes = (CENTRES, self.points.shape[1], len(OFFSETS)), axes or range(columns.shape[1])
        values = columns[self.ends[-1] :].reshape(*shape, -1)
        terms = np.array([values[:, axis, :, k] @ STENCIL / self.step for k, axis in enumerate(axes)])
        gap, size = np.abs(terms.sum(axis=0) - claimed[self.ends[-1] :].reshape(shape)[:, 0, 0]), np.abs(terms).max()
        if gap.max() > TOLERANCE * size + SINGLE_PRECISION * np.abs(columns).max() / self.step:
            raise RefutedError(
                f"`{name}` is no derivative of the returned values: it is {gap.max():.2g} away from their "
                f"differences, which reach {size:.2g}."
            )
