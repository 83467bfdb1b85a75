"""What the studies that vary the number of random points, or the width, have in common.

Their error of statistics or of approximation is what is measured, so their loss on fresh points has one loose bound
on all levels, which only shows that the networks were trained.
"""

from dataclasses import fields
from functools import partial
from typing import Any

from ratecheck.claims import altered_problem
from ratecheck.claims.trained_studies import trained_rate

KEPT_POINTS = 32


def _first_points(problem: Any) -> dict[str, Any]:
    """Their weights still sum to the volume."""
    names = [field.name for field in fields(problem) if field.metadata["shape"][:1] == ("N",)]
    kept = {name: getattr(problem, name)[:KEPT_POINTS] for name in names}
    return kept | {"weights": kept["weights"] * problem.weights.sum() / kept["weights"].sum()}


FIRST_POINTS = altered_problem(f"only the first {KEPT_POINTS} points", _first_points)
NARROW = altered_problem("2 neurons, whatever the width", lambda _: {"hidden": [2]})
budget_rate = partial(trained_rate, demanding=True)
