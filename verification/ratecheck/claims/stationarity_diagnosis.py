"""Why an answer is not stationary. A cause is named only if the answer is stationary for the loss with that fault."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from ratecheck.claims.lab import Trial
from ratecheck.instances.loss_terms import sizes, total
from ratecheck.instances.polynomials import Change
from ratecheck.instances.smooth_changes import Answer, Linearised, Loss, improved
from ratecheck.instances.tug_of_war import TugOfWar, equal_weights

FINE_DEGREE = 7  # of the polynomials that stand in for the minimiser
NEAR_START = 0.3  # of the way from the start to the minimiser
# How many times better than none a fault must fit: if the returned loss is wrong, if there is none, if it is right.
NEEDED = {False: 2, None: 3, True: 20}
NOISE = 0.04  # of the allowed misfit; below it, faults cannot be told apart
SEVERAL = 5  # several weights have more freedom, so they must fit so many times better again
TIE = 2  # faults whose fits are within this factor cannot be told apart
NEGLIGIBLE, NOTABLE = 0.05, 1.25  # a factor below the first means a missing term; within the second, a right weight
CLOSE = 0.2  # of the limit; an early stop can mimic a fault that fits less well
OR_EARLY = "Training that stopped early can look the same; a solution with `loss` tells which."
UNEXPLAINED = "No wrong weight, missing term or ignored field explains the answer."


@dataclass(frozen=True)
class Evidence:
    tug: TugOfWar
    answer: Answer
    best: Answer  # that the checker has found
    changes: list[Change]
    limit: float  # up to which an answer counts as stationary for a loss
    is_loss_right: bool | None  # None where no `loss` was returned

    def misfit(self, model: Linearised, factors: Mapping[str, float]) -> float:
        """The certificate for another loss, which may be one that vanishes."""
        return model.removable(factors) / max(model.value(factors), total(self.tug.loss()(self.best)))

    def linearised(self, loss: Loss) -> Linearised:
        return Linearised.at(loss, self.answer, self.changes)


@dataclass(frozen=True)
class Fault:
    words: str  # that follow "It minimises the loss"
    misfit: float
    implied: Mapping[str, float] = field(default_factory=dict)


def diagnose(trial: Trial, evidence: Evidence) -> None:
    """At most one cause, and then what was compared."""
    if evidence.is_loss_right is not False and _is_near_start(evidence):
        trial.diagnose("The answer is still close to the start, as if it had not been trained.")
    elif faults := _faults(evidence):
        words = ", or equally ".join(fault.words for fault in faults)
        sentence = f"It minimises the loss {words}."
        if evidence.is_loss_right is None and faults[0].misfit > CLOSE * evidence.limit:
            sentence = f"It nearly minimises the loss {words}. {OR_EARLY}"
        trial.diagnose(sentence, faults[0].implied if len(faults) == 1 else None)
    elif evidence.is_loss_right:
        trial.diagnose("It computes the documented loss, but its training stopped early, before the minimum.")
    elif evidence.is_loss_right is None:
        trial.remark(
            f"{UNEXPLAINED} Either training stopped early, or the loss differs in another way; "
            "a solution with `loss` tells which."
        )
    else:
        trial.diagnose("It computes another loss than the documented one.")
        trial.remark(UNEXPLAINED)
    _compare(trial, evidence)


def _is_near_start(evidence: Evidence) -> bool:
    answer, loss = evidence.answer, evidence.tug.loss()
    start = evidence.tug.start_answer()

    def way(end: Answer, name: str) -> float:
        return float(np.linalg.norm(getattr(end, name) - getattr(start, name)))

    has_gained = total(loss(answer)) < (1 - NEAR_START) * total(loss(start))
    unknowns = [name for name, *_ in evidence.changes]
    count = len(evidence.tug.problem.validation_points)
    networks = [name for name in unknowns if len(getattr(start, name)) == count]
    return not has_gained and all(way(answer, name) <= NEAR_START * way(evidence.best, name) for name in networks)


def _faults(evidence: Evidence) -> list[Fault]:
    """Those that explain the answer about equally well. Several weights are tried only if no single fault does."""
    model = evidence.linearised(evidence.tug.loss())
    allowed = min(evidence.limit, evidence.misfit(model, {}) / NEEDED[evidence.is_loss_right])
    weights = list(dict.fromkeys(term.weight for term in model.terms if term.weight))
    faults = [fault for weight in weights for fault in _wrong_weights(evidence, model, [weight])]
    faults += [*_missing_terms(evidence, model), *_misreadings(evidence)]
    if (least := min((fault.misfit for fault in faults), default=np.inf)) <= allowed:
        return [fault for fault in faults if fault.misfit <= min(allowed, max(TIE * least, NOISE * allowed))]
    several = _wrong_weights(evidence, model, weights) if len(weights) > 1 else []
    return [fault for fault in several if fault.misfit <= allowed / SEVERAL]


def _wrong_weights(evidence: Evidence, model: Linearised, weights: list[str]) -> Iterator[Fault]:
    """The best factors for these weights, unless they are all about 1."""
    groups = [[term.name for term in model.terms if term.weight == weight] for weight in weights]
    factors = [float(factor) if factor > NEGLIGIBLE else 0.0 for factor in model.implied(groups)]
    wrong = {weight: f for weight, f in zip(weights, factors, strict=True) if not 1 / NOTABLE < f < NOTABLE}
    if wrong:
        misfit = evidence.misfit(model, {name: f for group, f in zip(groups, factors, strict=True) for name in group})
        faults = " and ".join(_in_words(weight, factor) for weight, factor in wrong.items())
        yield Fault(f"with {faults}", misfit, wrong)


def _in_words(weight: str, factor: float) -> str:
    if not factor:
        return f"{weight} at or near 0, or with another term in the place of that weight's"
    return f"{weight} {factor:.1f} times too large" if factor > 1 else f"{weight} {1 / factor:.1f} times too small"


def _missing_terms(evidence: Evidence, model: Linearised) -> Iterator[Fault]:
    """Among terms that share a weight: each one, and all but the first, as when a Sobolev norm is taken for L2."""
    for weight in dict.fromkeys(term.weight for term in model.terms):
        names = [term.name for term in model.terms if term.weight == weight]
        if len(names) > 1:
            for missing in dict.fromkeys([*zip(names), tuple(names[1:])]):
                misfit = evidence.misfit(model, dict.fromkeys(missing, 0))
                yield Fault(f"without the {' and the '.join(missing)}", misfit)


def _misreadings(evidence: Evidence) -> Iterator[Fault]:
    tug = evidence.tug
    losses: dict[str, Loss] = {fault: partial(terms, tug.problem) for fault, terms in tug.misreadings.items()}
    if rules := equal_weights(tug.problem):
        means = {name: 1 / len(weights) for name, weights in rules.items()}
        losses["with equal quadrature weights"] = tug.loss(**rules)
        losses["with means in place of the quadrature weights"] = tug.loss(**means)
    if hasattr(tug.problem, "source"):
        losses["without the source"] = tug.loss(source=0 * tug.problem.source)
        losses["with the source's sign reversed"] = tug.loss(source=-tug.problem.source)
    if hasattr(tug.problem, "lower"):
        a = evidence.answer.coefficient
        if a.min() < tug.problem.lower or a.max() > tug.problem.upper:
            losses["without the cut-off at the box"] = tug.loss(lower=-np.inf, upper=np.inf)
    for fault, loss in losses.items():
        model = evidence.linearised(loss)
        if model.jacobians[0].any():  # else the data have no say, and that explains nothing
            yield Fault(fault, evidence.misfit(model, {}))


def _compare(trial: Trial, evidence: Evidence) -> None:
    minimiser = improved(evidence.tug.loss(), evidence.best, evidence.tug.changes(FINE_DEGREE))
    found, best = (sizes(evidence.tug.loss()(each)) for each in (evidence.answer, minimiser))
    pairs = "; ".join(f"the {name} is {found[name]:.3g} against {best[name]:.3g}" for name in found)
    trial.remark(f"Term by term, beside the checker's own minimiser: {pairs}.")

    name, points = next(iter(evidence.changes[0])), evidence.tug.problem.validation_points
    theirs, ours = (getattr(each, name).reshape(len(points), -1) for each in (evidence.answer, minimiser))
    row, column = np.unravel_index(np.abs(theirs - ours).argmax(), ours.shape)
    place = ", ".join(f"{coordinate:.3g}" for coordinate in points[row])
    values = f"{theirs[row, column]:.4g} against {ours[row, column]:.4g}"
    trial.remark(f"`{name}` is furthest from it at validation point {row}, which is ({place}): {values}.")
    trial.show(name, points, ours[:, column], theirs[:, column])
