"""A network for the dynamics f of y' = f(y), learnt along one trajectory (4.16)."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from refschemes.multistep.multistep import MultistepProblem, start_up
from refschemes.neural.flow_network import combination
from refschemes.neural.records import NetworkDynamics, TrainingProblem
from refschemes.solvers.networks import Loss, Square, Workbench, train


@dataclass(frozen=True, eq=False)
class TrajectoryProblem(TrainingProblem, MultistepProblem):
    """Learn the dynamics of y' = f(y) from one trajectory: minimise (4.16), the sum of |r[n]|^2 / N, over networks f.

        r[n] = sum_m beta[m] f(y[n-m]) - sum_m alpha[m] y[n-m] / h    for n = M, ..., N
        r[n] = f(y[n]) - D[n]                                         for n = 0, ..., M-1

    D[n] is the one-sided difference of order p on y[n], ..., y[n+p] (4.15). If beta[0] is 0, the second line ends
    at n = M-2.
    """


def loss(problem: TrajectoryProblem, bench: Workbench) -> Loss:
    y, h = problem.states, problem.step
    N, M = len(y) - 1, len(problem.alpha) - 1
    starts = M - problem.explicit
    newest_first = sliding_window_view(y, M + 1, axis=0).transpose(0, 2, 1)[:, ::-1]
    windows, slopes = bench.tensor(newest_first), bench.tensor(problem.alpha @ newest_first / h)
    first, first_slopes = bench.tensor(y[:starts]), bench.tensor(start_up(y, h, problem.order, starts))
    f_theta = bench.network(y, like=np.diff(y, axis=0) / h, steepness=0.3)

    def terms() -> Iterator[Square]:
        if starts:
            yield Square(1 / N, f_theta(first).value.view(first.shape) - first_slopes)  # (4.15) in (4.16)
        yield Square(1 / N, combination(problem.beta, f_theta, windows) - slopes)  # (4.13) in (4.16)

    return Loss(terms, [f_theta], separable=True)


def multistep_network(problem: TrajectoryProblem, device: str = "cpu") -> NetworkDynamics:
    trained = train(loss, problem, device)
    return trained.solution(NetworkDynamics, trained.networks[0](trained.validation_points).value)
