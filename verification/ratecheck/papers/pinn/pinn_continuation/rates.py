"""Unique continuation: Theorem 5.10 and Proposition 5.1, on concentric discs of radii r < rho < 1."""

from functools import partial

import numpy as np
from hypothesis import strategies as st
from scipy.special import j0, jn_zeros

from ratecheck.claims import BoundClaim, Trial, restated
from ratecheck.claims.inequalities import inequality, smaller_constant
from ratecheck.claims.trained_studies import UNTRAINED, any_points, misreported, settings, trained_rate, trained_study
from ratecheck.claims.training import validated
from ratecheck.instances.domains import GAUSS, Rule, Sampler
from ratecheck.instances.loss_terms import sizes
from ratecheck.instances.validation import Validation
from ratecheck.papers.pinn.pinn_continuation.loss import terms
from refschemes.fields import Array
from refschemes.neural import ContinuationProblem

INNER, MIDDLE = 0.3, 0.6
TAU = np.log(MIDDLE) / np.log(INNER)
NEEDS_MORE = 5  # the degree of the noise from which it takes more neurons and points to fit it
BESSEL = jn_zeros(0, 1)[0]  # its square is the disc's first eigenvalue


def harmonic(n: int, on: Rule) -> Array:
    """Re z^n, with norm 1 on the unit disc and r^(n+1) on the disc of radius r."""
    return ((on.points @ [1, 1j]) ** n).real * ((1 + (n > 0)) * (n + 1) / np.pi) ** 0.5


def measure(trial: Trial, n: int, kind: str = "gauss") -> dict[str, float]:
    def truth(on: Rule) -> Array:
        return np.exp(on.x[0]) * np.cos(on.x[1]) + on.x[0] ** 2 / 2

    sampler, delta = Sampler(kind, trial.rng), INNER ** (n + 1)
    width, counts = (48, [10, 32]) if n < NEEDS_MORE else (96, [14, 44])
    domain, observed = sampler.ball(counts), sampler.ball([6, 20], INNER)
    whole, middle, inner = (GAUSS.ball([13, 41], radius) for radius in (1, MIDDLE, INNER))
    validation = Validation(trial.rng, whole, middle, inner)
    shared = settings(trial, [width], validation.points, target=(0.01 * delta) ** 2)

    def pose(domain: Rule, observed: Rule) -> ContinuationProblem:
        return ContinuationProblem(
            **shared | domain.fields() | observed.fields("data_"),
            source=-np.ones_like(domain.weights),
            data=truth(observed) + harmonic(n, observed),
            gamma=0.01,
        )

    solution = trial.solve(pose(domain, observed))
    validation.cross_check(solution, "state")
    everywhere, between, near = validation.split(solution)
    trial.show("state", whole.x, truth(whole), everywhere.state)
    return {
        "delta": delta,
        "interior error": middle.norm(between.state - truth(middle)),
        "ratio of the interior error to delta^tau": middle.norm(between.state - truth(middle)) / delta**TAU,
        "departure of the global error from 1": abs(whole.norm(everywhere.state - truth(whole)) - 1),
        **validated(sizes(terms(pose(whole, inner), everywhere, near)), 10 * shared["target"]),
    }


def harmonic_norms(modes: dict[int, float], *radii: float) -> list[float]:
    degrees, sizes = np.array(list(modes)), np.array(list(modes.values()))
    return [float(np.linalg.norm(sizes * radius ** (degrees + 1.0))) for radius in radii]


def three_circles(trial: Trial, modes: dict[int, float], r: float, tau: float, excess: float = 0) -> float:
    inner, middle, whole = harmonic_norms(modes, r, r**tau, 1)
    return middle / (whole ** (1 - tau - excess) * inner ** (tau + excess))


def with_a_source(trial: Trial, modes: dict[int, float], r: float, tau: float, source: float) -> float:
    """The first eigenfunction is added so as to cancel `source` times the harmonic part at the centre."""
    height = -source * modes.get(0, 1) / np.pi**0.5
    discs = [GAUSS.ball([14, 26], radius) for radius in (r, r**tau, 1)]
    bumps = [height * j0(BESSEL * np.hypot(*disc.x)) for disc in discs]
    inner, middle, whole = (
        disc.norm(bump + sum(size * harmonic(n, disc) for n, size in modes.items()))
        for disc, bump in zip(discs, bumps, strict=True)
    )
    F = discs[2].norm(bumps[2])  # |f| in H^-1 is BESSEL times this
    return middle / ((1 + 2 ** (1 - tau)) * whole ** (1 - tau) * (inner + F) ** tau)


def logarithmic(trial: Trial, modes: dict[int, float], r: float, as_printed: bool) -> float:
    inner, whole = harmonic_norms(modes, r, 1)
    h1 = sum(size**2 * (1 + 2 * n * (n + 1)) for n, size in modes.items()) ** 0.5
    if as_printed:  # for any tau, say 1/2, and any constant, say 100: u is scaled until the data's norm is near 1
        scale = (1 + 1e-9) / inner
        return float(scale * whole / (100 * (scale * h1 * abs(np.log(scale * inner))) ** 0.5))
    return float(whole * np.log(whole / inner) / (np.log(1 / r) * h1))


INSTANCE = (
    f"u = exp(x) cos(y) + x^2/2 on the unit disc, observed for r < {INNER}; the noise Re z^n has norm 1 on the disc"
)
STUDY = trained_study(
    "pinn.continuation",
    measure,
    range(5),
    f"{INSTANCE}; training stops at the root loss delta/100, and the loss is bounded by ten times its target",
    replicates=2,
    short=4,
    scheme="pinn_continuation",
    finest=5,
    why_finest="At the next level the target is 5e-12. The reference's training does not reach it on enough points, "
    "with 48, 96 or 160 neurons, so the claims would be inconclusive or fail.",
)
COVERS = ["survey/Proposition 5.1"]
HARMONIC = {
    "modes": st.dictionaries(st.integers(0, 10), st.floats(0.01, 1), min_size=1, max_size=4),
    "r": st.floats(0.05, 0.9),
}
theorem = partial(
    inequality, covers=["survey/Theorem 5.10"], instance="sums of Re z^n on discs of radii r, r^tau and 1"
)
PRINTED, CORRECTED = (partial(logarithmic, as_printed=flag) for flag in (True, False))
CLAIMS = [
    theorem(
        id="pinn.continuation.three_circles",
        statement="For harmonic u, the norm on the middle disc is at most |u|^(1-tau) times the inner norm^tau.",
        role="as_printed",
        measure=three_circles,
        given=HARMONIC | {"tau": st.floats(0.05, 0.95)},
        examples=[{"modes": {3: 1.0}, "r": 0.5, "tau": 0.4}],
        mutants=[smaller_constant(0.99), restated("tau larger by 0.01", measure=partial(three_circles, excess=0.01))],
    ),
    theorem(
        id="pinn.continuation.with_a_source",
        statement="With a source, the constant is 1 + 2^(1-tau), and |f| in H^-1 over 2.405 joins the inner norm.",
        role="as_printed",
        measure=with_a_source,
        given=HARMONIC | {"tau": st.floats(0.05, 0.95), "source": st.floats(-2, 2)},
        examples=[{"modes": {0: 1.0}, "r": 0.05, "tau": 0.5, "source": source} for source in (0.0, 1.0)],
        draws=60,
        mutants=[
            smaller_constant(0.4),
        ],
    ),
    theorem(
        id="pinn.continuation.logarithmic",
        statement="For harmonic u, |u| log(|u| / inner norm) is at most log(1/r) times the H1 norm of u.",
        role="corrected",
        measure=CORRECTED,
        given=HARMONIC,
        examples=[{"modes": {0: 1.0}, "r": 0.5}],
        mutants=[smaller_constant(0.99)],
    ),
    theorem(
        id="pinn.continuation.logarithmic_as_printed",
        statement="With the printed sign of its exponent, the logarithm vanishes as the data's norm tends to 1.",
        role="counterexample",
        measure=PRINTED,
        given=HARMONIC,
        examples=[{"modes": {0: 1.0}, "r": 0.5}],
        mutants=[restated("the corrected estimate", measure=CORRECTED)],
    ),
    trained_rate(
        id="pinn.continuation.interior_error",
        statement=f"For r < {MIDDLE} the error has order exactly tau = log {MIDDLE} / log {INNER} = {TAU:.3f}.",
        covers=COVERS,
        role="as_printed",
        study=STUDY,
        x="delta",
        error="interior error",
        order=TAU,
        sharp=True,
        margin=0.05,
        mutants=[
            UNTRAINED,
            misreported("state_laplacian"),
            restated("order 1/2", order=0.5),
            restated("order 1/3", order=1 / 3),
        ],
    ),
    BoundClaim(
        id="pinn.continuation.no_global_rate",
        statement="On the whole disc the error stays within 25% of 1 as delta falls: there is no global Hoelder rate.",
        covers=COVERS,
        study=STUDY,
        quantity="departure of the global error from 1",
        limit=0.25,
        mutants=[UNTRAINED],
    ),
    any_points(
        "pinn.continuation",
        "pinn_continuation",
        COVERS,
        partial(measure, n=1),
        "ratio of the interior error to delta^tau",
        1.1,
        f"{INSTANCE}; n = 1",
    ),
]
