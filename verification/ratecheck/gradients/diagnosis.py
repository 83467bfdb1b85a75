"""What is wrong with a gradient, where one simple fault explains the discrepancies in all directions."""

from dataclasses import dataclass

import numpy as np

from ratecheck.gradients.differences import Array, Comparison, Probe

UNEXPLAINED = 0.01  # the share of the discrepancies that an explanation may leave
WRONG_ENTRY = 0.005  # the relative error from which a single entry is wrong, however little it weighs


@dataclass(frozen=True)
class Diagnosis:
    sentence: str
    factor: float | None = None
    entry: tuple[int, ...] | None = None


def wrong_entry(probe: Probe, comparisons: list[Comparison]) -> Diagnosis | None:
    """If one entry is wrong, the discrepancies follow that entry of the directions. It is then measured alone."""
    directions, discrepancies = _in_units_of_each(comparisons, np.array([each.direction for each in comparisons]))
    index = int(np.argmax(abs(discrepancies @ directions) / np.linalg.norm(directions, axis=0)))
    if _multiple_of(directions[:, index], discrepancies) is None:
        return None
    step = next(abs(each.direction[index]) for each in comparisons if each.is_significant)
    alone = probe.compare(step * (np.arange(len(probe.point)) == index))
    if not (alone.is_significant and abs(alone.discrepancy) > WRONG_ENTRY * abs(alone.measured)):
        return None
    if np.any(abs(discrepancies - alone.discrepancy / step * directions[:, index]) > 2):  # other entries are wrong too
        return None
    entry = tuple(map(int, np.unravel_index(index, probe.shape)))
    found, expected = probe.gradient[index], alone.measured / step
    return Diagnosis(f"Entry {list(entry)} is {found:.6g}, but should be {expected:.6g}.", entry=entry)


def wrong_factor(probe: Probe, comparisons: list[Comparison]) -> Diagnosis | None:
    if not probe.gradient.any():
        return Diagnosis("The gradient is zero, but the value changes.", factor=0)
    excess = _explained_by([each.measured for each in comparisons], comparisons)
    return None if excess is None else Diagnosis(_in_words(1 + excess), factor=1 + excess)


def wrong_penalty(probe: Probe, comparisons: list[Comparison]) -> Diagnosis | None:
    """A wrong weight on |x|^2 / 2, whose gradient is x."""
    excess = _explained_by([each.direction @ probe.point for each in comparisons], comparisons)
    if excess is None:
        return None
    amount = f"too {'large' if excess > 0 else 'small'} by {abs(excess):.4g} times the point"
    return Diagnosis(f"The gradient is {amount}: check the weight of a penalty |x|^2 / 2.")


def _explained_by(pattern: list[float], comparisons: list[Comparison]) -> float | None:
    column, discrepancies = _in_units_of_each(comparisons, np.array(pattern)[:, None])
    return _multiple_of(column[:, 0], discrepancies)


def _in_units_of_each(comparisons: list[Comparison], rows: Array) -> tuple[Array, Array]:
    """One row and one discrepancy for each direction, divided by what an explanation may leave of it."""
    allowed = np.array([UNEXPLAINED * abs(each.discrepancy) + each.resolution for each in comparisons])
    return rows / allowed[:, None], np.array([each.discrepancy for each in comparisons]) / allowed


def _multiple_of(pattern: Array, discrepancies: Array) -> float | None:
    """The factor on the pattern that gives each discrepancy to within 1, if there is one."""
    if not pattern.any():
        return None
    factor = float(pattern @ discrepancies / (pattern @ pattern))
    return factor if np.all(abs(discrepancies - factor * pattern) <= 1) else None


def _in_words(factor: float) -> str:
    if abs(factor + 1) < UNEXPLAINED:
        return "The gradient has the wrong sign."
    if factor < 0:
        return f"The gradient has the wrong sign, and is {-factor:.4g} times what it should be."
    if factor > 1:
        return f"The gradient is {factor:.4g} times too large."
    return f"The gradient is too small: {factor:.4g} times what it should be."
