"""How a loss responds when an answer changes in a few smooth directions. The checker needs no network for that."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

import numpy as np

from ratecheck.instances.loss_terms import Term, total
from ratecheck.instances.polynomials import Change
from refschemes.fields import Array

Answer = SimpleNamespace  # the fields of a solution
Loss = Callable[[Any], list[Term]]  # of an answer
STEP = 1e-6  # of the central differences; every field is of order 1
MOST_STEPS, LEAST_GAIN = 30, 1e-4  # of the descent
DRAG = 1e-6  # the share of the loss that a change of size 1 costs; it keeps the answer where the loss is flat
RANK = 1e-6  # directions that the loss feels less than this, beside the strongest, are left alone


def moved(answer: Answer, changes: Sequence[Change], amounts: Array) -> Answer:
    fields = dict(vars(answer))
    for change, part in zip(changes, np.split(amounts, np.cumsum(_counts(changes))), strict=False):
        for name, directions in change.items():
            fields[name] = fields[name] + directions @ part
    return Answer(**fields)


def improved(loss: Loss, answer: Answer, changes: Sequence[Change]) -> Answer:
    """The best answer that these changes lead to."""
    from scipy.optimize import least_squares  # slow to import

    drag = (DRAG * total(loss(answer))) ** 0.5

    def residuals(amounts: Array) -> Array:
        return np.concatenate([*(term.residual for term in loss(moved(answer, changes, amounts))), drag * amounts])

    start = np.zeros(sum(_counts(changes)))
    found = least_squares(residuals, start, ftol=LEAST_GAIN, gtol=None, max_nfev=MOST_STEPS)
    return moved(answer, changes, found.x)


@dataclass(frozen=True)
class Linearised:
    """A loss near an answer. Where a method takes `factors`, they multiply the terms of those names."""

    terms: list[Term]
    jacobians: list[Array]  # of each term's residual, in the amounts of the changes

    @classmethod
    def at(cls, loss: Loss, answer: Answer, changes: Sequence[Change]) -> Linearised:
        columns = []
        for step in STEP * np.eye(sum(_counts(changes))):
            pairs = zip(loss(moved(answer, changes, step)), loss(moved(answer, changes, -step)), strict=True)
            columns.append([(ahead.residual - behind.residual) / (2 * STEP) for ahead, behind in pairs])
        return cls(loss(answer), [np.array(its_columns).T for its_columns in zip(*columns, strict=True)])

    def value(self, factors: Mapping[str, float]) -> float:
        return float(np.sum(self._stacked(factors)[0] ** 2))

    def removable(self, factors: Mapping[str, float]) -> float:
        """What a Gauss-Newton step takes from the loss: g' H^-1 g."""
        r, J = self._stacked(factors)
        return float(np.sum((J @ np.linalg.lstsq(J, r, rcond=RANK)[0]) ** 2))

    def implied(self, groups: Sequence[Sequence[str]]) -> Array:
        """For each group of terms, the factor with which the gradients cancel best, in the norm of H^-1."""
        _, strengths, directions = np.linalg.svd(np.vstack(self.jacobians), full_matrices=False)
        felt = strengths > RANK * strengths[0]
        whiten = directions[felt] / strengths[felt, None]
        pairs = zip(self.terms, self.jacobians, strict=True)
        gradients = {term.name: whiten @ (term.residual @ J) for term, J in pairs}
        pulls = np.array([sum(gradients[name] for name in group) for group in groups]).T
        return 1 - np.linalg.lstsq(pulls, np.sum(list(gradients.values()), axis=0))[0]

    def _stacked(self, factors: Mapping[str, float]) -> tuple[Array, Array]:
        roots = [factors.get(term.name, 1) ** 0.5 for term in self.terms]
        r = np.concatenate([root * term.residual for root, term in zip(roots, self.terms, strict=True)])
        return r, np.vstack([root * J for root, J in zip(roots, self.jacobians, strict=True)])


def _counts(changes: Sequence[Change]) -> list[int]:
    return [next(iter(change.values())).shape[-1] for change in changes]
