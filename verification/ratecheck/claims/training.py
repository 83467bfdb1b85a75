"""Trained networks have no certificate. Instead their loss, on fresh points, must meet a stated bound."""

from collections.abc import Mapping

LOSS, BOUND, TERM = "validated loss", "loss bound", "loss term: "
COARSEST = 2  # levels, on which missing the bound is a failure
CAVEAT = "A comparison of losses is weaker evidence than a certificate."


def validated(terms: Mapping[str, float], bound: float) -> dict[str, float]:
    """What every measurement of a trained study includes."""
    return {LOSS: sum(terms.values()), BOUND: bound} | {TERM + name: value for name, value in terms.items()}


def stalled(values: Mapping[str, float]) -> bool:
    return not values[LOSS] <= values[BOUND]


def missed_on_a_coarse_level(values: Mapping[str, float], label: str) -> str:
    return (
        f"{_missed(values, label)} On so coarse a level, that suggests another loss or no training, "
        f"rather than an optimiser that stalled. {CAVEAT}"
    )


def missed_on_a_fine_level(values: Mapping[str, float], label: str) -> str:
    return (
        f"A stall from optimisation error, on the finer levels only. {_missed(values, label)} The coarsest levels "
        f"meet theirs, which suggests the right loss. Train longer, or use fewer levels. {CAVEAT}"
    )


def _missed(values: Mapping[str, float], label: str) -> str:
    largest = max((name for name in values if name.startswith(TERM)), key=values.__getitem__).removeprefix(TERM)
    return (
        f"At {label} the loss on fresh points is {values[LOSS]:.3g}, above its bound {values[BOUND]:.3g}; "
        f"its largest term is the {largest}."
    )
