"""(4.6) and (4.7), on the reference's cut-off."""

from functools import partial

import numpy as np
from hypothesis import strategies as st

from ratecheck.claims import Trial, restated
from ratecheck.claims.inequalities import inequality, smaller_constant
from refschemes.fields import Array
from refschemes.solvers.networks import Jet, cut_off
from refschemes.solvers.networks.start import as_tensor

X = np.linspace(0, 1, 400)
GIVEN = {
    "mean": st.floats(-2, 6),
    "amplitude": st.floats(0.1, 4),
    "lower": st.floats(0.1, 2),
    "height": st.floats(0, 3),
    "p": st.floats(1, 10) | st.just(np.inf),
}
EXAMPLES = [{"mean": mean, "amplitude": 0.5, "lower": 1.0, "height": 2.0, "p": 2.0} for mean in (2.0, 3.5)]


def cut_wave(mean: float, amplitude: float, lower: float, height: float) -> tuple[Jet, Jet]:
    wave = Jet({(): as_tensor(mean + amplitude * np.sin(9 * X)), (0,): as_tensor(9 * amplitude * np.cos(9 * X))})
    return wave, cut_off(wave, lower, lower + height)


def gradient_ratio(trial: Trial, p: float, **case: float) -> float:
    """By the reference's derivative, and by differences of its values."""
    wave, cut = cut_wave(**case)
    return max(_ratio(cut[0], wave[0], p), _ratio(cut.value.diff(), wave.value.diff(), p))


def distance_ratio(trial: Trial, p: float, overshoot: float = 0, **case: float) -> float:
    wave, cut = cut_wave(**case)
    v = as_tensor(case["lower"] + case["height"] * (1 + np.cos(5 * X)) / 2 + overshoot)
    return _ratio(cut.value - v, wave.value - v, p)


def _ratio(left: Array, right: Array, p: float) -> float:
    return float(np.linalg.norm(left, p) / np.linalg.norm(right, p))


lemma = partial(inequality, role="as_printed", instance="a sine wave on an interval", given=GIVEN, examples=EXAMPLES)
CLAIMS = [
    lemma(
        id="hybrid.cut_off.gradient",
        statement="The cut-off does not increase the Lp norm of the gradient.",
        covers=["survey/(4.6)"],
        measure=gradient_ratio,
        mutants=[smaller_constant(0.99)],
    ),
    lemma(
        id="hybrid.cut_off.distance",
        statement="The cut-off does not increase the Lp distance to any function within the box.",
        covers=["survey/(4.7)"],
        measure=distance_ratio,
        mutants=[
            smaller_constant(0.99),
            restated("a function outside the box", measure=partial(distance_ratio, overshoot=2)),
        ],
    ),
]
