"""Trains the networks of a loss to a minimum, or says that it could not."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np
from threadpoolctl import threadpool_limits

from refschemes.errors import NotConvergedError, require
from refschemes.fields import Array, Indices
from refschemes.solvers.networks import backend as torch
from refschemes.solvers.networks.backend import Tensor
from refschemes.solvers.networks.balance import Balance
from refschemes.solvers.networks.descent import descend
from refschemes.solvers.networks.loss import Loss
from refschemes.solvers.networks.network import Network
from refschemes.solvers.networks.restart import start_with_care, try_guesses
from refschemes.solvers.networks.stall import could_do_better, may_have_stalled
from refschemes.solvers.networks.start import Workbench, check_size

MOST_ATTEMPTS = 4
EXACT = 1e-14  # a loss this small beside its weakest piece's response fits the data to seven digits
AGREEMENT = 0.1  # two attempts whose losses differ by at most this fraction have found the same minimum


class Settings(Protocol):
    @property
    def hidden(self) -> Indices: ...
    @property
    def seed(self) -> int: ...
    @property
    def target(self) -> float: ...
    @property
    def validation_points(self) -> Array: ...


@dataclass(frozen=True)
class Trained:
    networks: Sequence[Network]  # in the order of the loss
    validation_points: Tensor
    shares: Array  # of the loss, piece by piece
    failure: str | None = None

    def solution[Solution](self, kind: Callable[..., Solution], *fields: Tensor) -> Solution:
        """The solution with these fields, or NotConvergedError, which holds it as `last`."""
        solution = kind(*(field.numpy(force=True) for field in fields), loss=self.shares.sum())
        if self.failure:
            raise NotConvergedError(f"training did not converge: {self.failure}", solution)
        return solution


def train[Problem: Settings](
    make_loss: Callable[[Problem, Workbench], Loss], problem: Problem, device: str = "cpu"
) -> Trained:
    """The same problem gives the same result, even where the caller has switched gradients off."""
    # With more threads, NumPy's and PyTorch's would fight, which takes several times as long.
    with torch.inference_mode(False), torch.enable_grad(), threadpool_limits(1), _memory_errors():
        bench = Workbench(problem.seed, problem.hidden, device)
        loss = make_loss(problem, bench)
        residuals = loss.residuals()
        check_size(len(residuals), len(loss.theta))
        require(math.isfinite(residuals @ residuals), "the loss is not finite at the start; rescale the data")
        return _best_attempt(loss, bench, problem)


@contextmanager
def _memory_errors() -> Iterator[None]:
    """PyTorch raises RuntimeError, which a caller could take for NotConvergedError."""
    try:
        yield
    except RuntimeError as cause:
        if not (isinstance(cause, torch.OutOfMemoryError) or "DefaultCPUAllocator" in str(cause)):
            raise
        raise MemoryError("there is not enough memory to train; use fewer points or neurons") from cause


def _best_attempt(loss: Loss, bench: Workbench, problem: Settings) -> Trained:
    """A result that may be a stall counts only once another start has led to the same loss."""
    attempts: list[Trained] = []
    balance = Balance(loss)
    for count in range(MOST_ATTEMPTS):
        if count or balance.is_lopsided():
            start_with_care(loss, bench)
            balance = Balance(loss)
        else:
            try_guesses(loss, bench, problem.target)
        balanced = balance.to_minimise()
        attempts.append(_attempt(loss, balanced, EXACT * balance.weakest, bench, problem))
        if problem.target and not attempts[-1].failure:
            return attempts[-1]

        values = np.array([attempt.shares @ np.square(balanced.factors) for attempt in attempts])
        best = attempts[values.argmin()]
        is_confirmed = np.count_nonzero(values <= (1 + AGREEMENT) * values.min()) > 1
        is_doubtful = could_do_better if is_confirmed else may_have_stalled
        if not is_doubtful(balanced, bench):
            return best
    losses = ", ".join(f"{attempt.shares.sum():.3g}" for attempt in attempts)
    return replace(best, failure=best.failure or f"its {len(attempts)} starts stalled, at the losses {losses}")


def _attempt(loss: Loss, balanced: Loss, exact: float, bench: Workbench, problem: Settings) -> Trained:
    """Descends on `balanced`, which is at least as large as the loss and so may have to settle above the target."""
    is_plain = set(balanced.factors) == {1}
    descent = descend(balanced, problem.target or exact, settle=not (problem.target and is_plain))
    reached = _as_it_stands(loss, bench, problem)
    has_failed = reached.shares.sum() > problem.target if problem.target else descent.ran_out
    if not has_failed:
        return reached
    return replace(reached, failure=f"the loss is {reached.shares.sum():.3g} after {len(descent.losses) - 1} steps")


def _as_it_stands(loss: Loss, bench: Workbench, problem: Settings) -> Trained:
    shares = np.array([float(piece.values @ piece.values) for piece in loss.pieces()])
    return Trained([copy(network) for network in loss.networks], bench.tensor(problem.validation_points), shares)
