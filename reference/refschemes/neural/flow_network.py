"""A network for the dynamics f of y' = f(y), learnt from many short trajectories."""

from collections.abc import Iterator
from dataclasses import dataclass

from refschemes.fields import Array, real, require
from refschemes.neural.records import NetworkDynamics, TrainingProblem
from refschemes.solvers.networks import Loss, Network, Square, Tensor, Workbench, train


@dataclass(frozen=True, eq=False)
class FlowProblem(TrainingProblem):
    """Learn the dynamics of y' = f(y) from K short trajectories: minimise the mean of |r|^2 over networks f.

        r = sum_m beta[m] f(y[n-m]) - sum_m alpha[m] y[n-m] / h

    Each trajectory has M+1 states, and gives one residual r. This is the loss before Theorem 4.5, with the states
    counted backward as in (4.12).
    """

    windows: Array = real("entry [k, m] is y[n-m] of trajectory k: the newest state comes first", "K", "M+1", "d")
    step: float = real("the time step h")
    alpha: Array = real("the weights of the states: entry m multiplies y[n-m]", "M+1")
    beta: Array = real("the weights of the dynamics: entry m multiplies f(y[n-m])", "M+1")

    def __post_init__(self) -> None:
        super().__post_init__()
        require(self.step > 0, f"`step` must be positive, not {self.step}")
        require(self.beta.any(), "`beta` must not be all 0")


def combination(beta: Array, f: Network, windows: Tensor) -> Tensor:
    """sum_m beta[m] f(y[n-m]) for each window."""
    return sum(b * f(y).value.view(y.shape) for b, y in zip(beta, windows.unbind(1), strict=True) if b)


def loss(problem: FlowProblem, bench: Workbench) -> Loss:
    K, _, d = problem.windows.shape
    differences = problem.alpha @ problem.windows / problem.step
    f_theta = bench.network(problem.windows.reshape(-1, d), like=differences, steepness=0.3)
    windows, slopes = bench.tensor(problem.windows), bench.tensor(differences)

    def terms() -> Iterator[Square]:
        yield Square(1 / K, combination(problem.beta, f_theta, windows) - slopes)  # (4.13)

    return Loss(terms, [f_theta], separable=True)


def flow_network(problem: FlowProblem, device: str = "cpu") -> NetworkDynamics:
    trained = train(loss, problem, device)
    return trained.solution(NetworkDynamics, trained.networks[0](trained.validation_points).value)
