"""A network for the dynamics f of y' = f(y): along one trajectory (4.16), or from many short ones."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from refschemes.fields import Array, Record, real, require
from refschemes.multistep.multistep import MultistepProblem, start_up
from refschemes.neural.backend import Tensor
from refschemes.neural.loss import Loss
from refschemes.neural.network import Network
from refschemes.neural.problem import NetworkProblem
from refschemes.neural.solution import values_after_training
from refschemes.neural.start import Workbench


@dataclass(frozen=True, eq=False)
class TrajectoryProblem(NetworkProblem, MultistepProblem):
    """Minimise (4.16) over networks f: the squared residuals of the equations of `multistep`, divided by N."""


@dataclass(frozen=True, eq=False)
class FlowProblem(NetworkProblem):
    """Minimise the mean of |sum_m beta[m] f(y[n-m]) - sum_m alpha[m] y[n-m] / h|^2 over K short trajectories.

    This is the loss before Theorem 4.5, with the states counted backward as in (4.12).
    """

    windows: Array = real("entry [k, m] is y[n-m] of trajectory k: the newest state comes first", "K", "M+1", "d")
    step: float = real("the time step h")
    alpha: Array = real("entry m multiplies y[n-m]", "M+1")
    beta: Array = real("entry m multiplies f(y[n-m])", "M+1")

    def __post_init__(self) -> None:
        super().__post_init__()
        require(self.step > 0, f"`step` must be positive, not {self.step}")
        require(self.beta.any(), "`beta` must not be all 0")


@dataclass(frozen=True, eq=False)
class NetworkDynamics(Record):
    dynamics: Array = real("f at the validation points", "V", "d")


def method_residual(f: Network, windows: Tensor, problem: TrajectoryProblem | FlowProblem) -> Tensor:
    """(4.13)"""
    states = windows.unbind(1)
    slope = sum(alpha / problem.step * y for alpha, y in zip(problem.alpha, states, strict=True))
    return sum(b * f(y).value.view(y.shape) for b, y in zip(problem.beta, states, strict=True) if b) - slope


def trajectory_loss(problem: TrajectoryProblem, bench: Workbench) -> Loss:
    y, count, weight = problem.states, len(problem.beta) - 1 - problem.explicit, (len(problem.states) - 1) ** -0.5
    windows = bench.tensor(sliding_window_view(y, len(problem.alpha), axis=0).transpose(0, 2, 1)[:, ::-1])
    first, slopes = bench.tensor(y[:count]), bench.tensor(start_up(y, problem.step, problem.order, count))
    f = bench.network(y, problem.hidden, y.shape[1], like=np.diff(y, axis=0) / problem.step, steepness=0.3)

    def residuals() -> Iterator[Tensor]:
        if count:
            yield weight * (f(first).value.view(first.shape) - slopes)  # (4.15)
        yield weight * method_residual(f, windows, problem)

    return Loss(residuals, f)


def flow_loss(problem: FlowProblem, bench: Workbench) -> Loss:
    count, _, d = problem.windows.shape
    windows = bench.tensor(problem.windows)
    slopes = problem.alpha @ problem.windows / problem.step
    f = bench.network(problem.windows.reshape(-1, d), problem.hidden, d, like=slopes, steepness=0.3)
    return Loss(lambda: [method_residual(f, windows, problem) / count**0.5], f)


def multistep_network(problem: TrajectoryProblem, device: str = "cpu") -> NetworkDynamics:
    return values_after_training(trajectory_loss, problem, NetworkDynamics, device)


def flow_network(problem: FlowProblem, device: str = "cpu") -> NetworkDynamics:
    return values_after_training(flow_loss, problem, NetworkDynamics, device)
