"""Which problem's minimiser a ladder of answers tends to, if not the right one."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.optimize import minimize_scalar

from ratecheck.claims import Trial
from ratecheck.errors import UndecidedError
from ratecheck.instances.continuous import Limit
from ratecheck.instances.spectral import full_norm, seminorm_of_logarithm
from ratecheck.papers.fem.diagnosis import OR_THE_ADJOINT, OUTSIDE_THE_BOX, SAME, START, weight_sentence
from refschemes.fem import ContinuousProblem
from refschemes.fields import Array

FACTORS = 0.04, 25  # on gamma, that are searched; one near an end is not named
PRECISION = 0.01  # of such a factor
UNEXPLAINED = 0.1  # the share of the offset that a named cause may leave, besides the uncertainty
OVERSHOOT = 0.02  # of a bound, which a high order may have between its nodes
UNSETTLED = 0.005  # an uncertainty that no discretisation explains on these ladders
FLAT = 0.1  # of the minimiser's variation
OTHER_PENALTIES = {"the full H1 norm of a": full_norm, "the gradient of log a": seminorm_of_logarithm}
CHECK_THE_GRADIENT = "`ratecheck.check_gradient` tells whether its gradient is at fault."
BY_DESIGN = "If your method has another penalty by design, `--skip limit` leaves these claims out."


def diagnose_answer(trial: Trial, problem: ContinuousProblem, a: Array, limit: Limit) -> None:
    """What one level shows by itself."""
    if np.allclose(a, problem.start, rtol=SAME, atol=0):
        trial.diagnose(START)
    elif a.min() < problem.lower * (1 - OVERSHOOT) or a.max() > problem.upper * (1 + OVERSHOOT):
        trial.diagnose(OUTSIDE_THE_BOX)
    worst = np.abs(a - limit.values).argmax()
    place = ", ".join(f"{coordinate:.3g}" for coordinate in problem.validation_points[worst])
    trial.remark(f"It differs most from the minimiser at ({place}): {a[worst]:.4g} against {limit.values[worst]:.4g}.")


def diagnose_ladder(trials: list[Trial], limit: Limit, offset: Array, uncertainty: float) -> None:
    """Tells the finest trial. `offset` is the extrapolated one."""
    finest = trials[-1]
    if finest.notes.causes:
        return
    if answer(finest).std() < FLAT * limit.values.std():
        finest.diagnose("It converges to another limit, which is nearly constant: the penalty has far too much weight.")
        finest.remark("A sum over cells that leaves out their volume has that effect.")
        return
    if uncertainty > UNSETTLED and (common := common_offset(trials, limit)) is not None:
        offset = common  # extrapolation magnifies an optimiser's scatter
    size = float(np.linalg.norm(offset))
    allowed = UNEXPLAINED * size + min(uncertainty, UNEXPLAINED * size)
    factor, left = implied_gamma(limit, offset)
    others = {name: distance(limit, offset, penalty=penalty) for name, penalty in OTHER_PENALTIES.items()}
    name = min(others, key=others.__getitem__)
    if others[name] <= min(allowed, left):
        finest.diagnose(f"It converges to another limit: the minimiser with {name} in the penalty.")
        finest.remark(BY_DESIGN)
    elif left <= allowed and FACTORS[0] < factor / 2 < 2 * factor < FACTORS[1]:
        finest.diagnose(f"It converges to the minimiser of {weight_sentence(factor)}.", {"gamma": factor})
        finest.remark(OR_THE_ADJOINT)
    elif power := power_of_the_width(limit, trials[len(trials) // 2], finest):
        finest.diagnose(f"Its penalty is scaled wrongly: the weight that it acts with goes as gamma h^{power}.")
    elif uncertainty < UNEXPLAINED * size:
        finest.diagnose("It converges to another limit, which no other gamma explains.")
        finest.remark(f"{CHECK_THE_GRADIENT} {BY_DESIGN}")
    elif uncertainty > UNSETTLED:
        finest.remark(f"The answers do not settle, as when an optimiser stops before it is done. {CHECK_THE_GRADIENT}")


def answer(trial: Trial) -> Array:
    return vars(trial.solution)["coefficient"]


def common_offset(trials: list[Trial], limit: Limit) -> Array | None:
    """The median of the levels' offsets, if most of them are close to it."""
    offsets = np.array([limit.smooth_offset(answer(trial)) for trial in trials])
    median = np.median(offsets, axis=0)
    scatter = np.median(np.linalg.norm(offsets - median, axis=1))
    return median if scatter <= UNEXPLAINED * np.linalg.norm(median) else None


def distance(limit: Limit, offset: Array, **changes: Any) -> float:
    """Of an offset from that of the problem with these changes."""
    return float(np.linalg.norm(np.subtract(offset, limit.offset_of(replace(limit.inversion, **changes)))))


def implied_gamma(limit: Limit, offset: Array) -> tuple[float, float]:
    """The factor on gamma that comes closest to the offset, and what it leaves unexplained."""

    def unexplained(log_factor: float) -> float:
        return distance(limit, offset, gamma=limit.inversion.gamma * np.exp(log_factor))

    best = minimize_scalar(unexplained, bounds=np.log(FACTORS), options={"xatol": PRECISION})
    return float(np.exp(best.x)), best.fun


def power_of_the_width(limit: Limit, *trials: Trial) -> int | None:
    """The k for which these levels minimise with gamma h^k."""

    def explains(power: int, trial: Trial) -> bool:
        offset, gamma = limit.smooth_offset(answer(trial)), limit.inversion.gamma * trial.values["h"] ** power
        with suppress(UndecidedError):  # the checker's own method needs some penalty
            return distance(limit, offset, gamma=gamma) <= 2 * UNEXPLAINED * float(np.linalg.norm(offset))
        return False

    return next((power for power in (1, 2) if all(explains(power, trial) for trial in trials)), None)
