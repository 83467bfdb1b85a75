"""Theorem 2.1 on a diagonal operator, and the interpolation inequality (3.8)."""

from functools import partial

import numpy as np
from hypothesis import strategies

from ratecheck.claims import Premise, PropertyClaim, RateClaim, Study, Trial, restated

# The worst mode is up to 1/delta. Beyond the first 100,000, a sample of modes that are 1% apart is enough to find it.
MODES = np.r_[np.arange(1.0, 1e5), np.geomspace(1e5, 1e14, 2000).round()]
STABLE = Premise("(2.2) holds with omega(eta) = eta^(1/2)", lambda table: table["ratio in (2.2)"].max() <= 1 + 1e-12)


def worst_error(trial: Trial, delta: float, power: int) -> dict[str, float]:
    """Over all truths e_j/j, which have norm 1 in Z, each with the noise -delta e_j."""
    truth, singular_values = 1 / MODES, 1 / MODES
    data = singular_values * truth - delta
    errors = truth - singular_values * data / (singular_values**2 + delta**power * MODES**2)  # minimises (2.3)
    stability = errors @ errors / (np.linalg.norm(singular_values * errors) * np.linalg.norm(MODES * errors))
    worst = np.abs(errors).max()
    return {"delta": delta, "error": worst, "omega(delta) / error": delta**0.5 / worst, "ratio in (2.2)": stability}


def tikhonov(power: int) -> Study:
    instance = f"K e_j = e_j/j, |e_j| = j in Z, the worst truth and noise among the e_j; gamma = delta^{power}"
    levels = [10 ** (-k / 2) for k in range(4, 10)]
    return Study(f"stability.tikhonov.power{power}", partial(worst_error, power=power), levels, instance)


def interpolation_ratio(
    trial: Trial, modes: dict[int, float], s: float, constant: float = 1, shift: float = 0
) -> float:
    """v is a sum of sines on (0, 1). H1 and L2 are integrated; H^s has the weights (1 + (k pi)^2)^s."""
    k, c = np.pi * np.array(list(modes)), np.array(list(modes.values()))
    phases = np.outer((np.arange(256) + 0.5) / 256, k)
    l2, slope = np.mean((np.sin(phases) @ c) ** 2) ** 0.5, np.mean((np.cos(phases) @ (k * c)) ** 2) ** 0.5
    hs, theta = np.sum((1 + k**2) ** s * c**2 / 2) ** 0.5, 1 / s - shift
    return np.hypot(l2, slope) / (constant * l2 ** (1 - theta) * hs**theta)


theorem = partial(RateClaim, covers=["survey/Theorem 2.1"], x="delta", order=1 / 2, sharp=True, premises=[STABLE])
CLAIMS = [
    theorem(
        id="stability.tikhonov.attains_modulus",
        statement="With gamma proportional to delta^2, Tikhonov's error has the order of the modulus omega(delta).",
        role="as_printed",
        study=tikhonov(2),
        mutants=[restated("gamma = delta^4", study=tikhonov(4)), restated("gamma = delta", study=tikhonov(1))],
    ),
    theorem(
        id="stability.tikhonov.needs_lower_bound_on_gamma",
        statement="It matters that gamma is proportional to delta^2: with delta^4 the error does not fall at all.",
        study=tikhonov(4),
        error="omega(delta) / error",
        mutants=[restated("the same search with gamma = delta^2", study=tikhonov(2))],
    ),
    PropertyClaim(
        id="stability.interpolation_inequality",
        statement="The H1 norm is at most the L2 norm to the power 1 - 1/s times the H^s norm to the power 1/s.",
        covers=["survey/(3.8)"],
        role="as_printed",
        instance="sums of up to 6 sines; 1 < s <= 6; the constant is 1, and a single sine attains it",
        quantity="ratio of the two sides",
        measure=interpolation_ratio,
        limit=1 + 1e-12,
        given={
            "modes": strategies.dictionaries(
                strategies.integers(1, 60), strategies.floats(1e-3, 1), min_size=1, max_size=6
            ),
            "s": strategies.floats(1.01, 6),
        },
        examples=[{"modes": {7: 1.0}, "s": 2.0}],
        mutants=[
            restated("the constant 0.99", measure=partial(interpolation_ratio, constant=0.99)),
            restated("less of the H^s norm", measure=partial(interpolation_ratio, shift=0.01)),
        ],
    ),
]
