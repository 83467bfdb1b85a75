"""Levenberg-Marquardt with geodesic acceleration, for every neural scheme."""

import math
from dataclasses import dataclass

import numpy as np
from threadpoolctl import threadpool_limits

from refschemes.fields import require
from refschemes.neural.backend import Tensor
from refschemes.neural.linearisation import Linearisation
from refschemes.neural.loss import Loss
from refschemes.neural.start import check_size

MOST_STEPS = 1000
PROBE = 0.1  # the fraction of a step over which the residuals' curvature is measured


@dataclass(frozen=True)
class Training:
    converged: bool  # the loss reached the target or, if that is 0, settled
    losses: list[float]  # at the start and after each step


def train(loss: Loss, target: float = 0, steps: float = math.inf) -> Training:
    """Leaves the networks at the best parameters found. The same start gives the same result."""
    with threadpool_limits(1):  # NumPy's and PyTorch's threads would fight, which takes several times as long
        return _descend(loss, target, min(steps, MOST_STEPS))


def _descend(loss: Loss, target: float, steps: float) -> Training:
    theta = loss.theta
    # A parameter that starts large may move in proportion. If this followed theta, steps could grow between points.
    metric = 1 / (1 + theta**2)
    r, damping, easing = loss(theta), 0.0, 3.0
    losses = [float(r @ r)]
    check_size(len(r), len(theta))
    require(math.isfinite(losses[0]), "the loss is not finite at the start; rescale the data")
    while len(losses) <= steps and losses[-1] > target:
        J = Linearisation(loss.jacobian(), moving(theta, len(losses)))
        damping, easing = max(damping / easing or 1e-3 * J.scale, 1e-18 * J.scale), 3
        while damping < 1e6 * J.scale:
            step = geodesic_step(loss, theta, r, J, damping * metric)
            if step is not None and float((trial := loss(theta + step)) @ trial) < losses[-1]:
                break
            damping, easing = 2 * damping, 1.5  # after a refusal, the next step is less bold
        else:  # no step lowers the loss
            loss(theta)
            return Training(not target, losses)
        theta, r = theta + step, trial
        losses.append(float(r @ r))
        if not target and settled(losses):
            return Training(True, losses)
    return Training(losses[-1] <= target, losses)


def keep_best(loss: Loss, starts: list[Tensor], steps: int) -> None:
    """Trains briefly from each start, and leaves the networks at the lowest loss."""
    reached = []
    for start in starts:
        loss(start)
        reached.append((train(loss, steps=steps).losses[-1], loss.theta))
    loss(min(reached, key=lambda pair: pair[0])[1])


def moving(theta: Tensor, step: int) -> Tensor:
    """Large networks are redundant, so their early steps move only some parameters: 500, and 20 more each step."""
    count = 500 + 20 * step
    rank = np.random.default_rng(step).permutation(len(theta)) if count < len(theta) else np.zeros(len(theta))
    return theta.new_tensor(rank) < count


def settled(losses: list[float]) -> bool:
    """Whether the last 10 steps, or the last quarter of a long descent, gained under 2%."""
    patience = max(10, len(losses) // 4)
    return len(losses) > patience and losses[-1] > 0.98 * losses[-1 - patience]


def geodesic_step(loss: Loss, theta: Tensor, r: Tensor, J: Linearisation, damping: Tensor) -> Tensor | None:
    """Velocity plus half the acceleration, unless the residuals bend too much over it."""
    if not (solve := J.solver(damping)):
        return None
    velocity = solve(r)
    acceleration = solve(2 / PROBE * ((loss(theta + PROBE * velocity) - r) / PROBE - J.times(velocity)))
    return velocity + acceleration / 2 if acceleration.norm() <= 1.5 * velocity.norm() else None
