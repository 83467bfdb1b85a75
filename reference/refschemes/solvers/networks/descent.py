"""Levenberg-Marquardt with geodesic acceleration: one descent from the networks' current parameters."""

import math
from dataclasses import dataclass

import numpy as np

from refschemes.solvers.networks import backend as torch
from refschemes.solvers.networks.backend import Tensor
from refschemes.solvers.networks.jacobian import Recording
from refschemes.solvers.networks.linearisation import Linearisation
from refschemes.solvers.networks.loss import Loss

MOST_STEPS = 1000
PROBE = 0.1  # the fraction of a step over which the residuals' curvature is measured
MOST_ACCELERATION = 1.5  # relative to the velocity
PATIENCE, LEAST_GAIN = 10, 0.02  # a loss that gains less than this fraction in so many steps has settled
LEAST_SPURT = 0.005  # the gain in the second half of those steps that counts as picking up speed
SMALL = 500  # up to so many parameters, every step moves them all
FIRST_MOVING, MORE_MOVING = 200, 20  # parameters, where there are more


@dataclass(frozen=True)
class Descent:
    losses: list[float]  # at the start and after each step
    ran_out: bool  # of steps, while the loss still fell


class Damping:
    """It falls after each step that lowers the loss, and rises after each that does not."""

    FIRST, LEAST, MOST = 1e-3, 1e-18, 1e6  # relative to the scale of the linearisation
    EASING, EASING_AFTER_REFUSAL, STIFFENING = 3.0, 1.5, 2.0

    def __init__(self) -> None:
        self.value, self.easing = 0.0, self.EASING

    def before_step(self, scale: float) -> None:
        eased = self.value / self.easing if self.value else self.FIRST * scale
        self.value = max(eased, self.LEAST * scale)
        self.easing = self.EASING

    def after_refusal(self) -> None:
        self.value *= self.STIFFENING
        self.easing = self.EASING_AFTER_REFUSAL


def descend(loss: Loss, target: float = 0, steps: float = math.inf, settle: bool = True) -> Descent:
    """Until the loss reaches the target, no step lowers it or, with `settle`, it has settled."""
    theta, damping = loss.theta, Damping()
    here = Recording(loss)
    # A parameter that starts large may move in proportion. If this followed theta, steps could grow between points.
    metric = 1 / (1 + theta**2)
    losses = [here.value]
    while losses[-1] > target and not (settle and settled(losses)):
        if len(losses) > min(steps, MOST_STEPS):
            return Descent(losses, ran_out=True)
        if (lower := lowered(loss, here, damping, metric, moving(loss, len(losses)))) is None:
            break
        here = lower
        losses.append(here.value)
    return Descent(losses, ran_out=False)


def lowered(loss: Loss, here: Recording, damping: Damping, metric: Tensor, mask: Tensor) -> Recording | None:
    """Takes a step that lowers the loss, and returns the loss there; or stays, and returns None."""
    theta, J = loss.theta, Linearisation(here, mask)
    damping.before_step(J.scale)
    while damping.value < Damping.MOST * J.scale:
        step = geodesic_step(loss, theta, here.residuals, J, damping.value * metric)
        if step is not None:
            loss.move_to(theta + step)
            trial = Recording(loss)
            if trial.value < here.value:
                return trial
        damping.after_refusal()
    loss.move_to(theta)
    return None


def geodesic_step(loss: Loss, theta: Tensor, r: Tensor, J: Linearisation, damping: Tensor) -> Tensor | None:
    """Velocity plus half the acceleration, unless the residuals bend too much over it."""
    if not (solve := J.solver(damping)):
        return None
    velocity = solve(r)
    loss.move_to(theta + PROBE * velocity)
    curvature = 2 / PROBE * ((loss.residuals() - r) / PROBE - J.times(velocity))
    acceleration = solve(curvature)
    return velocity + acceleration / 2 if acceleration.norm() <= MOST_ACCELERATION * velocity.norm() else None


def moving(loss: Loss, step: int) -> Tensor:
    """Large networks are redundant, so their early steps move only a random subset of the parameters.

    Each layer gets about as many of them, so the small first and last layers soon move whole.
    """
    theta, count = loss.theta, FIRST_MOVING + MORE_MOVING * step
    if len(theta) <= max(count, SMALL):
        return torch.ones_like(theta, dtype=torch.bool)
    sizes = [layer.numel() for network in loss.networks for layer in network.layers]
    lots = np.random.default_rng(step).random(len(theta)) * np.repeat(sizes, sizes)
    return theta.new_tensor(lots.argsort().argsort()) < count


def settled(losses: list[float]) -> bool:
    """A long descent is judged by its last quarter. One that is picking up speed is leaving a plateau."""
    patience = max(PATIENCE, len(losses) // 4)
    if len(losses) <= patience:
        return False
    first, halfway, last = losses[-1 - patience], losses[-1 - patience // 2], losses[-1]
    is_speeding_up = halfway - last > max(first - halfway, LEAST_SPURT * halfway)
    return last > (1 - LEAST_GAIN) * first and not is_speeding_up
