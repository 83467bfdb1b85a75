"""The certificate of a trained scheme: no smooth change of the answer lowers the documented loss."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from ratecheck.claims import BoundClaim, Mutant, Study, Trial, altered_problem
from ratecheck.claims.stationarity_diagnosis import Evidence, diagnose
from ratecheck.claims.trained_studies import UNTRAINED, scaled_field
from ratecheck.errors import RefutedError, UndecidedError
from ratecheck.instances.loss_terms import total
from ratecheck.instances.smooth_changes import Answer, Linearised, improved
from ratecheck.instances.tug_of_war import TugOfWar, equal_weights

REMOVABLE = "share of the loss that a smooth change of the answer removes"
DEGREE = 4
MOST_RATIO = 2  # either way, between the answer's loss and that of the best polynomials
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


SMOOTH = Standard("stationary", "the data cannot be fitted", limit=0.003, has_local_minima=False)
KINKED = Standard("stationary_in_a_box", "both bounds of the box are active", limit=0.07, has_local_minima=True)


@dataclass(frozen=True)
class Certificate:
    """Makes a scheme's claims. Their mutants return no `loss`, so that the answer alone must reveal the fault."""

    name: str  # with which their ids start
    scheme: str
    covers: Sequence[str]

    def claim(self, pose: Pose, instance: str, faults: Sequence[Mutant]) -> BoundClaim:
        return self._claim(SMOOTH, pose, instance, [*map(without_loss, faults), LOSS_TOO_SMALL])

    def box_claim(self, pose: Pose, instance: str) -> BoundClaim:
        return self._claim(KINKED, pose, instance, [without_loss(BOX_IGNORED)])

    def _claim(self, standard: Standard, pose: Pose, instance: str, mutants: list[Mutant]) -> BoundClaim:
        def measure(trial: Trial, _: int) -> dict[str, float]:
            return certify(trial, pose(trial), standard)

        name = f"{self.name}.{standard.name}"
        return BoundClaim(
            id=name,
            statement=f"Where {standard.situation}, the answer is stationary for the documented loss: no change by "
            f"polynomials of degree {DEGREE} removes more than {100 * standard.limit:g}% of it.",
            covers=self.covers,
            study=Study(name, measure, [1], f"{instance}; the seed varies the data", scheme=self.scheme),
            quantity=REMOVABLE,
            limit=standard.limit,
            mutants=[UNTRAINED, *mutants],
        )


def certify(trial: Trial, tug: TugOfWar, standard: Standard) -> dict[str, float]:
    trial.trained = True  # so an answer that did not converge is judged too
    solution = trial.solve(tug.problem)
    tug.cross_check(solution)
    answer = Answer(**{name: values for name, values in vars(solution).items() if name != "loss"})
    loss, changes = tug.loss(), tug.changes(DEGREE)
    nearby, polynomial = (improved(loss, start, changes) for start in (answer, tug.start_like(answer)))
    value, nearby_value, polynomial_value = (total(loss(each)) for each in (answer, nearby, polynomial))
    removable = 1 - nearby_value / value
    if standard.has_local_minima:  # so a gain counts only if the gradient promises it too
        removable = min(removable, Linearised.at(loss, answer, changes).removable({}) / value)

    is_loss_right = None if solution.loss is None else abs(solution.loss - value) <= LOSS_TOLERANCE * value
    best = nearby if nearby_value <= polynomial_value else polynomial
    explain = partial(diagnose, trial, Evidence(tug, answer, best, changes, standard.limit, is_loss_right))
    if is_loss_right is None:
        trial.leave_unchecked(NO_LOSS)
    elif not is_loss_right:
        mismatch = f"The returned `loss` is {solution.loss:.5g}, but the documented loss there is {value:.5g}."
        if removable <= standard.limit:
            trial.diagnose("The answer is stationary, but its `loss` is not the documented one.")
            raise RefutedError(mismatch)
        trial.remark(mismatch)
    trial.diagnose_later(explain)
    if removable <= standard.limit and not standard.has_local_minima:
        _require_smooth(value, polynomial_value)
    return {REMOVABLE: removable, "loss": value, "loss of the best polynomials": polynomial_value}


def _require_smooth(value: float, polynomial_value: float) -> None:
    """A rough answer gains little from smooth changes, so its being stationary shows nothing."""
    both = f"The loss is {value:.3g}, and that of the best polynomials {polynomial_value:.3g}."
    if value > MOST_RATIO * polynomial_value:
        raise RefutedError(f"{both} So the answer is far from a minimiser.")
    if value < polynomial_value / MOST_RATIO:
        raise UndecidedError(f"{both} So the networks overfit the points, and the weights cannot be checked.")


def without_loss(mutant: Mutant) -> Mutant:
    fault = mutant.fault
    assert fault
    return replace(mutant, fault=lambda solve, problem: replace(fault(solve, problem), loss=None))


def doubled(*weights: str) -> list[Mutant]:
    return [scaled_field(f"{weight} doubled", weight, 2) for weight in weights]


def _loss_too_small(solve: Callable[[Any], Any], problem: Any) -> Any:
    solution = solve(problem)
    return replace(solution, loss=0.99 * solution.loss)


EQUAL_WEIGHTS = altered_problem("quadrature weights ignored", equal_weights)
BOX_IGNORED = altered_problem("box ignored", lambda p: {"lower": p.lower / 1e3, "upper": p.upper * 1e3})
LOSS_TOO_SMALL = Mutant("a returned loss that is 1% too small", _loss_too_small)
