"""The error decomposition of Lemma 5.1, and the statistical error of Theorem 5.2."""

from functools import cache, partial

import numpy as np
from hypothesis import strategies as st

from ratecheck.claims import RateClaim, Study, Trial, restated
from ratecheck.claims.inequalities import inequality, smaller_constant
from ratecheck.instances.diffusion_data import BOX, Rippled, boundary_flux
from ratecheck.instances.domains import GAUSS, Rule, Sampler
from refschemes.fields import Array

DATA, CLASS_SIZE, NEURONS = Rippled(0.1, 1.5), 32, 4
NETWORKS = np.random.default_rng(0).uniform(-2, 2, (3, CLASS_SIZE, NEURONS, 4))  # the instance, whatever the seed
TERMS = {"data_misfit": "E_d", "divergence": "E_sigma", "penalty": "E_a", "boundary": "E_b"}


def decomposition_ratio(
    trial: Trial, losses: list[tuple[float, float]], chosen: int, gain: float, factor: float = 2
) -> float:
    """Rows (J, empirical J). The hypothesis space does better than every row by `gain`."""
    (J, empirical), k = np.array(losses).T, chosen % len(losses)
    best = J.min() - gain
    return float((J[k] - best) / (factor * np.abs(J - empirical).max() + empirical[k] - empirical.min() + gain))


def terms(domain: Rule, boundary: Rule) -> Array:
    """The four terms of (5.3) for each pair (a, sigma) of a finite class of networks with one hidden layer."""
    A, b, c = np.split(NETWORKS, [2, 3], axis=-1)
    hidden, last = np.tanh(A @ domain.x + b), c.swapaxes(-1, -2)
    a, *sigma = (last @ hidden)[:, :, 0]
    gradients = (c * A).swapaxes(-1, -2) @ (1 - hidden**2)
    on_the_rim = (last[1:] @ np.tanh(A[1:] @ boundary.x + b[1:]))[:, :, 0]
    misfit = sigma - a.clip(BOX["lower"], BOX["upper"]) * DATA.data(domain.x)[1].T[:, None]
    inside = [
        (misfit**2).sum(axis=0),
        (gradients[1, :, 0] + gradients[2, :, 1] + DATA.f(domain.x)) ** 2,
        (gradients[0] ** 2).sum(axis=1),
    ]
    rim = ((on_the_rim - boundary_flux(DATA, boundary).T[:, None]) ** 2).sum(axis=0)
    return np.array([*(term @ domain.weights for term in inside), rim @ boundary.weights])


@cache
def expectations() -> Array:
    return terms(GAUSS.box(DATA.sides, [96, 96]), GAUSS.faces(DATA.sides, [96, 96]))


def statistical_error(trial: Trial, n: int, kind: str, warp: float) -> dict[str, float]:
    sampler = Sampler(kind, trial.rng)
    domain, boundary = sampler.box(DATA.sides, [n // 2, 1]), sampler.faces(DATA.sides, [n // 8] * 2)
    rules = (Rule(rule.points**warp, rule.weights, rule.normals) for rule in (domain, boundary))
    gaps = np.abs(terms(*rules) - expectations()).max(axis=1)
    return {
        "points": n,
        **{f"largest error of {symbol}": gap for symbol, gap in zip(TERMS.values(), gaps, strict=True)},
    }


def study(kind: str = "random", warp: float = 1) -> Study:
    instance = (
        f"{CLASS_SIZE} pairs of networks with {NEURONS} neurons and parameters in [-2, 2]; {kind} points on the square"
    )
    return Study(
        "pinn.statistical_error",
        partial(statistical_error, kind=kind, warp=warp),
        [16, 64, 256, 1024, 4096],
        instance,
        40,
    )


STUDY = study()
OTHER_SAMPLERS = [restated("a biased sampler", study=study(warp=1.5)), restated("Sobol points", study=study("sobol"))]
LOSS = st.floats(0, 1)
CLAIMS = [
    inequality(
        id="pinn.error_decomposition",
        statement="The excess loss is at most twice the statistical, plus the optimisation and approximation errors.",
        covers=["survey/Lemma 5.1"],
        role="as_printed",
        instance="finite tables of losses",
        measure=decomposition_ratio,
        given={
            "losses": st.lists(st.tuples(LOSS, LOSS), min_size=1, max_size=6),
            "chosen": st.integers(0, 5),
            "gain": st.floats(1e-3, 1),
        },
        examples=[{"losses": [(1.0, 0.5), (0.0, 0.5)], "chosen": 0, "gain": 0.01}],
        mutants=[
            smaller_constant(0.99),
            restated("the statistical error once", measure=partial(decomposition_ratio, factor=1)),
        ],
    ),
    *(
        RateClaim(
            id=f"pinn.statistical_error.{name}",
            statement=f"Over {CLASS_SIZE} fixed networks, the largest Monte Carlo error of {symbol} has order 1/2.",
            covers=["survey/Theorem 5.2"],
            study=STUDY,
            x="points",
            error=f"largest error of {symbol}",
            variable="n",
            order=1 / 2,
            sharp=True,
            margin=0.2,
            floor=0,
            mutants=OTHER_SAMPLERS,
        )
        for name, symbol in TERMS.items()
    ),
]
