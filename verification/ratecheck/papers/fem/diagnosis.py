"""What a coefficient that is not the minimiser reveals about the code that made it."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy.optimize import OptimizeResult, minimize

from ratecheck.claims import Trial
from ratecheck.instances.diffusion_problems import Objective
from ratecheck.instances.elements import lumped
from ratecheck.instances.output_least_squares import Certifiable, Inversion
from refschemes.fields import Array

SAME = 1e-6  # a relative difference of coefficients
UNEXPLAINED = 0.1  # the share of the gradient that a named cause may leave
ALIKE = 0.93  # the cosine between two errors that have the same shape
SIZES = 2  # and the factor between their sizes
MOST_QUASI_NEWTON_STEPS, MOST_NEWTON_STEPS = 200, 6
NEARBY = 0.1  # a relative distance from the minimiser
START = "The answer equals the start, so the optimiser made no step: its gradient is wrong, or it stopped at once."
OUTSIDE_THE_BOX = "It does not keep the coefficient within the box."
OR_THE_ADJOINT = "A misfit, or an adjoint, that is off by the inverse factor gives the same answer."
NO_PENALTY = "It minimises the misfit alone: the penalty on the gradient is missing, or has next to no weight."
EARLY_STOP = "It is on its way to the right minimiser, and stopped early. Tighten the optimiser's tolerance."
ANOTHER_DISCRETISATION = (
    "`check tikhonov` accepts only this exact discrete problem; `check tikhonov_continuous` accepts any discretisation."
)


def weight_sentence(factor: float) -> str:
    size = f"{factor:.3g} times too large" if factor > 1 else f"{1 / factor:.3g} times too small"
    return f"the objective with gamma {size}"


def diagnose(trial: Trial, objective: Objective, answer: Array, minimiser: Array) -> None:
    """At most one cause, and then the evidence."""
    found, best = objective.at(answer), objective.at(minimiser)
    if np.allclose(found.a, objective.problem.start, rtol=SAME, atol=0):
        trial.diagnose(START)
    elif (factor := implied_gamma(found)) == 0:
        trial.diagnose(NO_PENALTY, {"gamma": 0})
    elif factor:
        trial.diagnose(f"It minimises {weight_sentence(factor)}.", {"gamma": factor})
        trial.remark(OR_THE_ADJOINT)
    elif lumping := lumped_terms(objective, found):
        trial.diagnose(f"It minimises the objective with a lumped mass matrix in {lumping}.")
        suggest_another_check(trial)
    elif stopped_early(objective, found, best):
        trial.diagnose(EARLY_STOP)
    elif found.coefficients.nodal_norm(found.a - best.a) < NEARBY * found.coefficients.nodal_norm(best.a):
        suggest_another_check(trial)

    terms = (f"the {name} is {value:.4g} against {best.terms()[name]:.4g}" for name, value in found.terms().items())
    trial.remark(f"Beside the reference's minimiser, {', and '.join(terms)}.")
    node = np.abs(found.a - best.a).argmax()
    place = ", ".join(f"{coordinate:.3g}" for coordinate in found.coefficients.nodes[:, node])
    trial.remark(f"They differ most at node {node}, ({place}): {found.a[node]:.6g} against {best.a[node]:.6g}.")


def suggest_another_check(trial: Trial) -> None:
    if trial.scheme == "tikhonov":
        trial.remark(f"Your code may use another discretisation. {ANOTHER_DISCRETISATION}")


def implied_gamma(found: Certifiable) -> float | None:
    """The factor on gamma that makes the gradient vanish off the bounds, if there is one."""
    problem = found.problem
    free = (found.a > problem.lower * (1 + SAME)) & (found.a < problem.upper * (1 - SAME))
    penalty = free * found.penalty_gradient()
    misfit = free * found.gradient() - penalty
    if not penalty.any():
        return None
    gradients = np.array([misfit, penalty])
    (mm, mp), (_, pp) = gradients @ np.transpose([found.inverse_hessian(gradient) for gradient in gradients])
    factor = -mp / pp
    left = np.sqrt(abs(mm + factor * mp) / pp)  # of the gradient, in units of the penalty's
    if left <= UNEXPLAINED * min(factor, abs(factor - 1)):
        return float(factor)
    return 0 if mm <= UNEXPLAINED**4 * pp else None


def lumped_terms(objective: Objective, found: Certifiable) -> str | None:
    if not isinstance(objective, Inversion) or not hasattr(objective.problem, "source"):
        return None
    M, source = objective.states.mass, objective.problem.source
    load = objective.load + lumped(M) @ source - M @ source
    variants = {
        "the misfit": replace(objective, norm=lumped(M)),
        "the load": replace(objective, load=load),
        "the misfit and the load": replace(objective, norm=lumped(M), load=load),
    }
    remaining = {name: variant.at(found.a).remaining_decrease() for name, variant in variants.items()}
    name = min(remaining, key=remaining.__getitem__)
    return name if remaining[name] <= UNEXPLAINED**3 * found.remaining_decrease() else None


def stopped_early(objective: Objective, found: Certifiable, best: Certifiable) -> bool:
    """Whether its error is like one that a common optimiser has on its way from the start."""
    space, start = found.coefficients, np.full_like(found.a, objective.problem.start)
    error = found.a - best.a
    size = space.nodal_norm(error)

    def paths() -> Iterator[Array]:
        yield best.a + (start - best.a) * min(size / space.nodal_norm(start - best.a), 1)
        yield from _newton_path(objective, start)
        yield from _quasi_newton_path(objective, start, until=best.value + (found.value - best.value) / SIZES**2)

    def is_alike(other: Array) -> bool:
        other_size = space.nodal_norm(other)
        return size / SIZES <= other_size <= size * SIZES and error @ space.mass @ other >= ALIKE * size * other_size

    return any(is_alike(a - best.a) for a in paths())


def _newton_path(objective: Objective, a: Array) -> Iterator[Array]:
    for _ in range(MOST_NEWTON_STEPS):
        point = objective.at(a)
        a = a - point.inverse_hessian(point.gradient())
        if not objective.problem.lower <= a.min() <= a.max() <= objective.problem.upper:
            return
        yield a


def _quasi_newton_path(objective: Objective, start: Array, until: float) -> list[Array]:
    path = []

    def value_and_gradient(a: Array) -> tuple[float, Array]:
        point = objective.at(a)
        return point.value / until, point.gradient() / until

    def record(intermediate_result: OptimizeResult) -> None:
        path.append(intermediate_result.x.copy())
        if intermediate_result.fun <= 1:
            raise StopIteration

    bounds = [(objective.problem.lower, objective.problem.upper)] * len(start)
    options = {"maxiter": MOST_QUASI_NEWTON_STEPS, "ftol": 0, "gtol": 0}
    minimize(value_and_gradient, start, jac=True, bounds=bounds, callback=record, options=options)
    return path
