"""The solutions that neural schemes share, and how training ends in one."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from refschemes.errors import NotConvergedError
from refschemes.fields import Array, Record, real
from refschemes.neural.loss import Loss
from refschemes.neural.problem import NetworkProblem
from refschemes.neural.start import Workbench
from refschemes.neural.trainer import Training, train

Solution = TypeVar("Solution", bound=Record)


@dataclass(frozen=True, eq=False)
class NetworkCoefficient(Record):
    coefficient: Array = real("the network a at the validation points, before any cut-off", "V")


@dataclass(frozen=True, eq=False)
class SmoothCoefficient(NetworkCoefficient):
    coefficient_gradient: Array = real("its gradient", "V", "d")


@dataclass(frozen=True, eq=False)
class SmoothState(Record):
    state: Array = real("the state's network at the validation points", "V")
    state_gradient: Array = real("its gradient", "V", "d")
    state_laplacian: Array = real("its Laplacian", "V")


def values_after_training(
    make_loss: Callable[[Any, Workbench], Loss], problem: NetworkProblem, kind: type[Solution], device: str
) -> Solution:
    """For a solution that is each network's values."""
    bench = Workbench(problem.seed, device)
    loss, points = make_loss(problem, bench), bench.tensor(problem.validation_points)
    training = train(loss, problem.target)
    return solution_of(training, kind, *(network(points).value for network in loss.networks))


def solution_of(training: Training, kind: type[Solution], *tensors: Any) -> Solution:
    """The solution with these fields, or NotConvergedError, which holds it as `last`."""
    solution = kind(*(tensor.numpy(force=True) for tensor in tensors))
    if not training.converged:
        steps, loss = len(training.losses) - 1, training.losses[-1]
        raise NotConvergedError(f"training did not converge: the loss is {loss:.3g} after {steps} steps", solution)
    return solution
