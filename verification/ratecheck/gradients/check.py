"""The verdict on a gradient."""

from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ratecheck.gradients.diagnosis import wrong_entry, wrong_factor, wrong_penalty
from ratecheck.gradients.differences import Array, Comparison, Function, Probe

SCALED_DIRECTIONS = 4
NEGLIGIBLE, WRONG = 1e-4, 2e-3  # relative discrepancies: an inexact solve explains the first, and hardly the second
ROUNDED_CONSTANT = 1e-6  # the relative error of a weight that was stored in single precision
COARSEST_RESOLUTION = 0.01  # a pass rules out an error of this size
INSIDE = 1e-3  # of a typical entry: how far zeros are moved from the edge of the domain


@dataclass(frozen=True)
class GradientCheck:
    verdict: Literal["pass", "fail", "inconclusive"]
    reason: str
    discrepancy: float | None  # between the gradient and the differences, relative to the derivative
    evaluations: int
    factor: float | None = None  # the gradient is this multiple of the right one
    entry: tuple[int, ...] | None = None  # the index of the one entry that is wrong


def check_gradient(function: Function, point: ArrayLike, *, seed: int = 0) -> GradientCheck:
    """Judge whether `function(x)`, which returns `(value, gradient)`, gives the right gradient at `point`.

    There is no step size to choose, and the number of evaluations does not depend on the size of the point.
    `seed` chooses the random directions.

    >>> check_gradient(lambda x: (np.sum(x**3), 3 * x**2), [1.0, 2.0]).verdict
    'pass'
    >>> check_gradient(lambda x: (np.sum(x**3), 3.06 * x**2), [1.0, 2.0]).reason.split(". ")[0]
    'The gradient is 1.02 times too large'
    """
    probe = Probe(function, _as_point(point))
    check = _judge(probe, seed)
    zeros = probe.point == 0
    if check.verdict != "inconclusive" or not (probe.left_the_domain and zeros.any()):
        return check

    inside = np.where(zeros, INSIDE * _typical_size(probe.point), probe.point)
    try:
        moved = Probe(function, inside.astype(probe.dtype).reshape(probe.shape))
    except Exception:  # the domain is not that of positive entries
        return check
    if not moved.is_finite:
        return check
    again = _judge(moved, seed)
    note = f"The function is undefined on one side of zero, so zeros were moved to {inside[zeros][0]:.2g}."
    return replace(again, reason=f"{again.reason} {note}", evaluations=probe.evaluations + moved.evaluations)


def assert_gradient(function: Function, point: ArrayLike, *, seed: int = 0) -> GradientCheck:
    """`check_gradient`, raising AssertionError unless the verdict is `pass`."""
    __tracebackhide__ = True
    check = check_gradient(function, point, seed=seed)
    if check.verdict != "pass":
        raise AssertionError(f"{check.verdict}: {check.reason}")
    return check


def _judge(probe: Probe, seed: int) -> GradientCheck:
    if not probe.is_finite:
        return GradientCheck("fail", "The value or the gradient is not finite at the point.", None, probe.evaluations)
    directions = _directions(probe.point, np.random.default_rng(seed))
    comparisons = [each for each in map(probe.compare, directions) if np.isfinite(each.error)]
    if len(comparisons) < SCALED_DIRECTIONS - 1:
        return _without_differences(probe)

    sizes = np.array([max(np.linalg.norm(probe.gradient * each.direction), abs(each.measured)) for each in comparisons])
    discrepancies = np.array([abs(each.discrepancy) for each in comparisons]) / np.maximum(sizes, np.finfo(float).tiny)
    resolutions = np.array([each.resolution for each in comparisons]) / np.maximum(sizes, np.finfo(float).tiny)
    discrepancy = float(discrepancies.max(where=discrepancies > resolutions, initial=0))
    if discrepancy and (refutation := _refutation(probe, comparisons, discrepancy)):
        return refutation
    if discrepancy > NEGLIGIBLE:
        reason = (
            f"The gradient differs from the values' differences by {discrepancy:.1e} of the derivative. An inexact "
            "solve may cause that, and so may a small wrong term. Tighten the solver's tolerance, and check again."
        )
        return GradientCheck("inconclusive", reason, discrepancy, probe.evaluations)
    agreement = float(np.median(discrepancies + resolutions))
    if agreement > COARSEST_RESOLUTION:
        reason = (
            "The differences are too uncertain beside the derivative to rule out an error of 1%. The point may be "
            "stationary or on a kink, or the values too noisy. Check at another point, or with more accurate values."
        )
        return GradientCheck("inconclusive", reason, None, probe.evaluations)
    reason = f"The gradient agrees with the values' differences to {agreement:.1e} of the derivative."
    return GradientCheck("pass", reason, float(np.median(discrepancies)), probe.evaluations)


def _as_point(point: ArrayLike) -> NDArray[Any]:
    array = np.asarray(point)
    if array.dtype.kind not in "fiu":
        raise ValueError(f"the point must hold real numbers, not {array.dtype}")
    if not array.size or not np.isfinite(array).all():
        raise ValueError("the point must have entries, and all must be finite")
    return array if array.dtype.kind == "f" else array.astype(float)


def _typical_size(point: Array) -> float:
    return float(np.median(abs(point[point != 0]))) if point.any() else 1.0


def _directions(point: Array, rng: np.random.Generator) -> Array:
    """Most are scaled like each entry, which may have its own unit. The last moves small entries as far as the rest."""
    sizes, typical = abs(point), _typical_size(point)
    scales = np.array([*[np.where(sizes > 0, sizes, typical)] * SCALED_DIRECTIONS, np.maximum(sizes, typical)])
    # No component is near zero, so that no entry escapes.
    return scales * rng.choice([-1, 1], scales.shape) * rng.uniform(0.5, 1, scales.shape)


def _refutation(probe: Probe, comparisons: list[Comparison], discrepancy: float) -> GradientCheck | None:
    """An inexact solve can cause a small discrepancy, but not one confined to an entry or proportional to the point."""
    has_several_entries, is_large = len(probe.point) > 1, discrepancy >= WRONG
    diagnosis = wrong_entry(probe, comparisons) if has_several_entries else None
    if is_large:
        diagnosis = diagnosis or wrong_factor(probe, comparisons)
    if has_several_entries and discrepancy > ROUNDED_CONSTANT and not wrong_factor(probe, comparisons):
        diagnosis = diagnosis or wrong_penalty(probe, comparisons)
    if not (diagnosis or is_large):
        return None
    evidence = f"It differs from the values' differences by up to {discrepancy:.2g} of the derivative."
    if diagnosis is None:
        reason = f"The gradient is wrong, and no single factor or entry explains it. {evidence}"
        return GradientCheck("fail", reason, discrepancy, probe.evaluations)
    reason = f"{diagnosis.sentence} {evidence}"
    return GradientCheck("fail", reason, discrepancy, probe.evaluations, diagnosis.factor, diagnosis.entry)


def _without_differences(probe: Probe) -> GradientCheck:
    cause = "The value does not change near the point, or is not finite there"
    if probe.problem:
        cause = f"Near the point the function raised {type(probe.problem).__name__}: {probe.problem}"
    return GradientCheck("inconclusive", f"{cause}. Check at another point.", None, probe.evaluations)
