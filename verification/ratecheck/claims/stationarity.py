"""The certificate of a trained scheme: no smooth change of the answer lowers the documented loss."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from ratecheck.claims import BoundClaim, Mutant, Study, Trial
from ratecheck.claims.stationarity_diagnosis import Evidence, diagnose
from ratecheck.claims.stationarity_faults import IGNORED_BOUNDS, LOSS_TOO_SMALL, without_loss
from ratecheck.claims.trained_studies import UNTRAINED
from ratecheck.errors import RefutedError, UndecidedError
from ratecheck.instances.loss_terms import total
from ratecheck.instances.smooth_changes import Answer, Linearised, improved
from ratecheck.instances.tug_of_war import TugOfWar

REMOVABLE = "share of the loss that a smooth change of the answer removes"
MISMATCH = "relative difference between the returned and the documented loss"
DEGREE = 4
MOST_RATIO = 2  # either way, between the answer's loss and that of the best polynomials
ROOM = 1.25  # the ratio between an active bound and the start
FELT, CLEARLY_LESS = 0.02, 5  # a share that the box accounts for, if the loss without it leaves so many times less
LOSS_TOLERANCE = 1e-3  # relative
NO_LOSS = (
    "The solutions had no `loss`, so faults that hardly move the minimiser went unchecked, "
    "such as a coarser quadrature rule."
)

Pose = Callable[[Trial], TugOfWar]


@dataclass(frozen=True)
class Standard:
    """Each limit lies between what common optimisers leave and what a fault does; docs/networks.md has both."""

    name: str
    situation: str
    limit: float
    has_local_minima: bool  # in which honest optimisers stop


SMOOTH = Standard("stationary", "the data cannot be fitted", limit=0.005, has_local_minima=False)
KINKED = Standard("stationary_in_a_box", "a bound of the box is active", limit=0.15, has_local_minima=True)


@dataclass(frozen=True)
class Certificate:
    """Makes a scheme's claims. Their mutants return no `loss`, so that the answer alone must reveal the fault."""

    name: str  # with which their ids start
    scheme: str
    covers: Sequence[str]

    def claim(self, pose: Pose, instance: str, faults: Sequence[Mutant]) -> BoundClaim:
        return self._claim(SMOOTH, {"free": pose}, instance, [*map(without_loss, faults), LOSS_TOO_SMALL])

    def variant(self, name: str, pose: Pose, instance: str, fault: Mutant) -> BoundClaim:
        """For a field that the first problem leaves at one value."""
        return self._claim(
            replace(SMOOTH, name=f"{SMOOTH.name}_{name}"), {"free": pose}, instance, [without_loss(fault)]
        )

    def loss_claim(self, name: str, pose: Pose, instance: str, fault: Mutant) -> BoundClaim:
        """For a field that hardly moves the minimiser, so that only the returned `loss` shows how it is used."""

        def measure(trial: Trial, _: str) -> dict[str, float]:
            trial.trained, tug = True, pose(trial)
            solution = trial.solve(tug.problem)
            if solution.loss is None:
                trial.leave_unchecked(NO_LOSS)
                return {MISMATCH: 0}
            return {MISMATCH: abs(solution.loss / total(tug.loss()(answer_in(solution))) - 1)}

        study = Study(f"{self.name}.{name}", measure, ["free"], instance, scheme=self.scheme)
        statement = "If the solution has a `loss`, it is the documented loss at the returned networks."
        return BoundClaim(
            id=study.name,
            statement=statement,
            covers=self.covers,
            study=study,
            quantity=MISMATCH,
            limit=LOSS_TOLERANCE,
            mutants=[fault],
        )

    def box_claim(self, pose: Pose, instance: str, room: float = ROOM) -> BoundClaim:
        """`room` is the ratio between the start and the lower bound, where that is active."""
        poses: dict[str, Pose] = {
            "lower": partial(cut_by, "lower", room, pose),
            "upper": partial(cut_by, "upper", 1 / ROOM, pose),
        }
        instance += "; first the lower bound and then the upper lies at the median of the free minimiser"
        return self._claim(KINKED, poses, instance, [*map(without_loss, IGNORED_BOUNDS)])

    def _claim(self, standard: Standard, poses: dict[str, Pose], instance: str, mutants: list[Mutant]) -> BoundClaim:
        def measure(trial: Trial, level: str) -> dict[str, float]:
            return certify(trial, poses[level](trial), standard)

        name = f"{self.name}.{standard.name}"
        return BoundClaim(
            id=name,
            statement=f"Where {standard.situation}, the answer is stationary for the documented loss: no change by "
            f"polynomials of degree {DEGREE} removes more than {100 * standard.limit:g}% of it.",
            covers=self.covers,
            study=Study(name, measure, list(poses), f"{instance}; the seed varies the data", scheme=self.scheme),
            quantity=REMOVABLE,
            limit=standard.limit,
            mutants=[UNTRAINED, *mutants],
        )


def cut_by(bound: str, start_over_bound: float, pose: Pose, trial: Trial) -> TugOfWar:
    """The instance, with this bound moved so far that it cuts off half of the coefficient."""
    tug = pose(trial)
    free = improved(tug.loss(), tug.start_answer(), tug.changes(DEGREE))
    level = round(float(np.median(free.coefficient)), 1)  # so that every machine poses the same problem
    start = start_over_bound * level
    return replace(tug, problem=replace(tug.problem, **{bound: level}, start=start), start={"coefficient": start})


def answer_in(solution: Any) -> Answer:
    return Answer(**{name: values for name, values in vars(solution).items() if name != "loss"})


def certify(trial: Trial, tug: TugOfWar, standard: Standard) -> dict[str, float]:
    trial.trained = True  # so an answer that did not converge is judged too
    solution = trial.solve(tug.problem)
    tug.cross_check(solution)
    answer = answer_in(solution)
    loss, changes = tug.loss(), tug.changes(DEGREE)
    nearby, polynomial = (improved(loss, start, changes) for start in (answer, tug.start_answer()))
    value, nearby_value, polynomial_value = (total(loss(each)) for each in (answer, nearby, polynomial))
    removable = 1 - nearby_value / value
    if standard.has_local_minima:  # so a gain counts only if the gradient promises it too
        removable = min(removable, Linearised.at(loss, answer, changes).removable({}) / value)

    is_loss_right = None if solution.loss is None else abs(solution.loss - value) <= LOSS_TOLERANCE * value
    best = nearby if nearby_value <= polynomial_value else polynomial
    explain = partial(diagnose, trial, Evidence(tug, answer, best, changes, SMOOTH.limit, is_loss_right))
    if is_loss_right is None:
        trial.leave_unchecked(NO_LOSS)
    elif not is_loss_right:
        mismatch = f"The returned `loss` is {solution.loss:.5g}, but the documented loss there is {value:.5g}."
        if removable <= standard.limit:
            trial.diagnose("The answer is stationary, but its `loss` is not the documented one.")
            raise RefutedError(mismatch)
        trial.remark(mismatch)
    trial.diagnose_later(explain)
    if removable <= standard.limit and standard.has_local_minima:
        _require_box(tug, answer, removable)
    elif removable <= standard.limit:
        _require_smooth(value, polynomial_value)
    return {REMOVABLE: removable, "loss": value, "loss of the best polynomials": polynomial_value}


def _require_smooth(value: float, polynomial_value: float) -> None:
    """A rough answer gains little from smooth changes, so its being stationary shows nothing."""
    both = f"The loss is {value:.3g}, and that of the best polynomials is {polynomial_value:.3g}."
    if value > MOST_RATIO * polynomial_value:
        raise RefutedError(f"{both} So the answer is far from a minimiser.")
    if value < polynomial_value / MOST_RATIO:
        raise UndecidedError(f"{both} So the networks overfit the points, and the weights cannot be checked.")


def _require_box(tug: TugOfWar, answer: Answer, removable: float) -> None:
    """One ignored bound may cost no more than an honest optimiser leaves at the kinks, but it shows itself so."""
    unboxed = Linearised.at(tug.loss(lower=-np.inf, upper=np.inf), answer, tug.changes(DEGREE))
    share = unboxed.removable({}) / unboxed.value({})
    if removable > max(FELT, CLEARLY_LESS * share):
        raise RefutedError(
            f"A smooth change removes {removable:.1%} of the documented loss, "
            f"but only {share:.1%} of the loss without the box."
        )
