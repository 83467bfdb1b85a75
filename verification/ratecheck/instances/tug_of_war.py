"""A problem whose loss cannot vanish, so that its minimiser depends on how every term is weighed and measured."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from types import SimpleNamespace
from typing import Any

import numpy as np

from ratecheck.instances.loss_terms import Term
from ratecheck.instances.polynomials import Change
from ratecheck.instances.smooth_changes import Answer, Loss
from refschemes.fields import Array

Terms = Callable[[Any, Any], list[Term]]  # (problem, answer) -> the loss on the problem's own points
SPREAD = 0.15  # by which the seed varies each figure of an instance


@dataclass(frozen=True)
class TugOfWar:
    problem: Any  # its validation points include the points that it is trained on
    terms: Terms
    changes: Callable[[int], list[Change]]  # of a degree: one per unknown, with the unknown's own field first
    start: Mapping[str, Any] = field(default_factory=dict)  # the fields that do not start at 0
    cross_check: Callable[[Any], None] = lambda solution: None  # of its derivatives against its values
    misreadings: Mapping[str, Terms] = field(default_factory=dict)  # other losses, each by what it does wrong

    def loss(self, **changed: Any) -> Loss:
        """As documented, or for a problem with some fields changed."""
        return partial(self.terms, SimpleNamespace(**vars(self.problem) | changed))

    def start_answer(self) -> Answer:
        shapes = {name: directions.shape[:-1] for change in self.changes(0) for name, directions in change.items()}
        return Answer(**{name: np.full(shape, self.start.get(name, 0), float) for name, shape in shapes.items()})


def varied(rng: np.random.Generator, *figures: float) -> Array:
    """So that no answer can be known without reading the problem."""
    return np.array(figures) * rng.uniform(1 - SPREAD, 1 + SPREAD, len(figures))


def equal_weights(problem: Any) -> dict[str, Array]:
    """Each of its quadrature rules' weights, made equal but with the same sum."""
    return {name: np.full_like(w, w.mean()) for name, w in vars(problem).items() if name.endswith("weights")}
