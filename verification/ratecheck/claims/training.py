"""In a study of trained networks, each loss must meet a stated bound on fresh points, or its level proves nothing."""

from collections.abc import Mapping

LOSS, BOUND, TERM = "validated loss", "loss bound", "loss term: "
COARSEST = 2  # levels, on which missing the bound is a failure
CAUSES = (
    "A wrong loss, an early stop and a network that overfits its points can each cause that; "
    "the scheme's claim `stationary` tests the loss itself."
)


def validated(terms: Mapping[str, float], bound: float) -> dict[str, float]:
    """What every measurement of a trained study includes."""
    return {LOSS: sum(terms.values()), BOUND: bound} | {TERM + name: value for name, value in terms.items()}


def stalled(values: Mapping[str, float]) -> bool:
    return not values[LOSS] <= values[BOUND]


def missed_on_a_coarse_level(values: Mapping[str, float], label: str) -> str:
    return f"{_missed(values, label)} {CAUSES}"


def missed_on_a_fine_level(values: Mapping[str, float], label: str) -> str:
    return f"The loss stalls on the finer levels only, so they prove nothing. {_missed(values, label)} {CAUSES}"


def _missed(values: Mapping[str, float], label: str) -> str:
    largest = max((name for name in values if name.startswith(TERM)), key=values.__getitem__).removeprefix(TERM)
    return (
        f"At {label} the loss on fresh points is {values[LOSS]:.3g}, above its bound {values[BOUND]:.3g}; "
        f"its largest term is the {largest}."
    )
