"""One direction: the derivative that the gradient claims, against differences of the values on many steps."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Function = Callable[[Any], tuple[Any, Any]]

STEPS = 0.5 * 4.0 ** -np.arange(16)  # in units of the direction; the first keeps the signs of the point's entries
SIGNIFICANT = 10  # a discrepancy of this many errors is no artefact of the differences


@dataclass(frozen=True)
class Comparison:
    direction: Array
    claimed: float  # the gradient times the direction
    discrepancy: float  # the claimed derivative minus the measured one
    error: float  # of the measurement; infinite if there is none

    @property
    def measured(self) -> float:
        return self.claimed - self.discrepancy

    @property
    def resolution(self) -> float:
        return SIGNIFICANT * self.error

    @property
    def is_significant(self) -> bool:
        return abs(self.discrepancy) > self.resolution


class Probe:
    """Evaluates a function around a point, in the point's own shape and precision. Arrays here are flat."""

    def __init__(self, function: Function, point: NDArray[Any]) -> None:
        self.function, self.shape, self.dtype = function, point.shape, point.dtype
        self.point = point.astype(float).ravel()
        self.squeezed_shape = point.squeeze().shape
        self.evaluations = 0
        self.problem: Exception | None = None  # the last that the function raised away from the point
        self.left_the_domain = False  # in some direction, no step gave a difference
        self.value, self.gradient = self._evaluate(self.point)
        self.is_finite = bool(np.isfinite(self.value) and np.isfinite(self.gradient).all())

    def compare(self, direction: Array) -> Comparison:
        """On the step that is kindest to the gradient, so that no artefact of another step can refute it."""
        claimed = float(self.gradient @ direction)
        with np.errstate(all="ignore"):
            rows = [self._central_difference(step * direction) for step in STEPS]
            discrepancy, bend, rounding = np.transpose(rows) / STEPS
            # A step is no more local than any shorter one, even where a periodic gradient happens to repeat itself.
            errors = np.maximum.reduce([_largest_from_here_on(bend) / 2, rounding, _disagreement(discrepancy)])
            bounds = np.nan_to_num(abs(discrepancy) + SIGNIFICANT * errors, nan=np.inf, posinf=np.inf)
        best = bounds.argmin()
        if np.isinf(bounds[best]):
            self.left_the_domain = True
            return Comparison(direction, claimed, 0, np.inf)
        return Comparison(direction, claimed, float(discrepancy[best]), float(errors[best]))

    def _central_difference(self, shift: Array) -> tuple[float, float, float]:
        """How far the gradient overstates the change of value; how much of that change is curvature, and rounding."""
        ahead, behind = ((self.point + sign * shift).astype(self.dtype).astype(float) for sign in (1, -1))
        try:
            (value_ahead, gradient_ahead), (value_behind, gradient_behind) = map(self._evaluate, (ahead, behind))
        except Exception as problem:  # a long step may leave the function's domain
            self.problem = problem
            return np.nan, np.nan, np.nan
        if value_ahead == value_behind == self.value:  # the step was lost in rounding
            return np.nan, np.nan, np.nan
        shift = (ahead - behind) / 2  # as rounding has left it
        # Simpson's rule on the three gradients removes the truncation error that the curvature explains.
        curvature = (gradient_ahead + gradient_behind - 2 * self.gradient) * shift / 6
        discrepancy = self.gradient @ shift + curvature.sum() - (value_ahead - value_behind) / 2
        rounding = np.spacing(max(abs(value_ahead), abs(value_behind)))
        return discrepancy, max(abs(curvature.sum()), float(np.linalg.norm(curvature))), rounding

    def _evaluate(self, point: Array) -> tuple[float, Array]:
        self.evaluations += 1
        result = self.function(point.astype(self.dtype).reshape(self.shape))
        if not isinstance(result, tuple | list) or len(result) != 2:
            raise ValueError(f"the function must return (value, gradient), not a {type(result).__name__}")
        if any(np.iscomplexobj(np.asarray(part)) for part in result):
            raise ValueError("the value and the gradient must be real")
        value, gradient = (np.array(np.asarray(part), dtype=float) for part in result)
        if value.size != 1:
            raise ValueError(f"the value must be one number, but its shape is {value.shape}")
        if gradient.squeeze().shape not in (self.squeezed_shape, point.shape):
            raise ValueError(f"the gradient has the shape {gradient.shape}, but the point has {self.shape}")
        return value.item(), gradient.ravel()


def _disagreement(discrepancy: Array) -> Array:
    """With the neighbouring steps, and no less than the noise in the values that the shorter steps reveal."""
    gaps = abs(np.diff(discrepancy, prepend=np.nan, append=np.nan))
    noise = _largest_from_here_on(gaps[1:] * np.append(STEPS[1:], np.nan))
    return np.maximum(np.maximum(gaps[:-1], gaps[1:]), noise / STEPS)


def _largest_from_here_on(values: Array) -> Array:
    return np.fmax.accumulate(values[::-1])[::-1]
