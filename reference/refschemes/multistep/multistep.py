"""Recover the dynamics f of y' = f(y) at equidistant states: (4.13), started by (4.15)."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from refschemes.errors import DivergedError, NotConvergedError
from refschemes.fields import Array, Record, integer, real, require
from refschemes.multistep.methods import derivative_at_zero
from refschemes.solvers.recurrence import is_stable, solve_recurrence

HIGHEST_ORDER = 100  # the start-up weights grow as 2^order, so float64 has no digits left long before
# How far an unstable method may stray from central differences: a share of the largest slope, and some jumps of it.
SHARE, JUMPS = 0.01, 3
ROUNDING = 1e-10  # relative to the states, for a component that does not move


@dataclass(frozen=True, eq=False)
class MultistepProblem(Record):
    """Recover the dynamics f of y' = f(y) at the states y[n], by solving the equations (4.13) of a multistep method:

        sum_m beta[m] f[n-m] = sum_m alpha[m] y[n-m] / h    for n = M, ..., N

    Each of the first M values f[n] is the one-sided difference of order p on y[n], ..., y[n+p] (4.15). If beta[0] is
    0, there are only M-1 such values, and f[N] is left out, because it appears in no equation.
    """

    states: Array = real("the states y[0], ..., y[N], one per row", "N+1", "d")
    step: float = real("the time step h")
    alpha: Array = real("the weights of the states: entry m multiplies y[n-m]", "M+1")
    beta: Array = real("the weights of the dynamics: entry m multiplies f[n-m]", "M+1")
    order: int = integer("the order p of the start-up differences")

    def __post_init__(self) -> None:
        super().__post_init__()
        require(self.step > 0, f"`step` must be positive, not {self.step}")
        require(1 <= self.order <= HIGHEST_ORDER, f"`order` must be 1 to {HIGHEST_ORDER}, not {self.order}")
        require(len(self.alpha) >= 2, "`alpha` and `beta` need at least two entries")
        require(self.alpha[0] != 0, "`alpha[0]` multiplies the newest state and must not be 0")
        require(self.beta[:2].any(), "`beta[0]` and `beta[1]` must not both be 0")
        require(self.states.shape[1], "`states` has no columns")
        needed = max(len(self.alpha), len(self.alpha) - 1 - self.explicit + self.order)
        require(len(self.states) >= needed, f"`states` has {len(self.states)} rows; the method needs {needed}")

    @property
    def explicit(self) -> bool:
        return bool(self.beta[0] == 0)

    def axis_lengths(self) -> dict[str, int]:
        return super().axis_lengths() | {"K": len(self.states) - self.explicit}


@dataclass(frozen=True, eq=False)
class MultistepSolution(Record):
    dynamics: Array = real("f at the states, one per row; K is N+1, or N where beta[0] is 0", "K", "d")


def multistep(problem: MultistepProblem) -> MultistepSolution:
    """
    >>> from refschemes.multistep import bdf
    >>> t = np.linspace(0, 1, 5)
    >>> multistep(MultistepProblem(t**2, 0.25, *bdf(2))).dynamics.ravel().tolist()
    [0.0, 0.5, 1.0, 1.5, 2.0]
    """
    y, h = problem.states, problem.step
    beta = problem.beta[1:] if problem.explicit else problem.beta
    start = start_up(y, h, problem.order, count=len(beta) - 1)
    differences = sliding_window_view(y, len(problem.alpha), axis=0) @ problem.alpha[::-1] / h
    f = solve_recurrence(beta, start, differences)  # (4.13)

    if not np.isfinite(f).all():
        raise NotConvergedError("the dynamics overflow: this method is unstable for discovery (Remark 4.2)")
    if not is_stable(beta):
        refuse_if_ruined(f, y, h)
    return MultistepSolution(f)


def start_up(y: Array, h: float, p: int, count: int) -> Array:
    gamma = np.array(derivative_at_zero(range(p + 1)), dtype=float)
    f = [gamma @ y[n : n + p + 1] / h for n in range(count)]  # (4.15)
    return np.reshape(f, (count, y.shape[1]))


def refuse_if_ruined(f: Array, y: Array, h: float) -> None:
    """Central differences amplify nothing, so they show what an unstable method has added, in each component."""
    slopes = np.diff(y, axis=0) / h
    allowed = SHARE * np.abs(slopes).max(axis=0) + JUMPS * np.abs(np.diff(slopes, axis=0)).max(axis=0, initial=0)
    allowed += ROUNDING * np.abs(y).max(axis=0) / h
    central = np.gradient(y, h, axis=0)[: len(f)]
    if (ruined := np.argwhere(np.abs(f - central) > allowed)).size:
        raise DivergedError(
            f"this method is unstable for discovery (Remark 4.2), and its own errors have grown over the dynamics "
            f"from state {ruined[0, 0]} on; use BDF, or Adams-Bashforth with at most 6 steps",
            MultistepSolution(f),
        )
