"""Theorem 5.3 and (5.12), with the bounds on their losses: Lemma 5.4 and Theorem 5.4."""

from functools import partial

from ratecheck.claims import BoundClaim, Claim, Mutant, Trial, altered_problem, restated, swapped
from ratecheck.claims.inequalities import smaller_constant
from ratecheck.claims.trained_studies import (
    UNTRAINED,
    any_points,
    misreported,
    scaled_field,
    trained_rate,
    trained_study,
)
from ratecheck.instances.diffusion_data import ROD, SQUARE, Bumped, Rippled
from ratecheck.papers.fem.tikhonov.rates import positivity
from ratecheck.papers.pinn.diffusion_studies import measure
from refschemes.neural import diffusion

NORMS = {True: 1.5, False: 1}  # of the noise, (5.2) and (5.10), by whether the loss is the mixed one
HEAVY_PENALTY = altered_problem("gamma_a taken as 1", lambda problem: {"gamma_a": 1})
WHOLE_GRADIENT = swapped("the whole gradient on the boundary", diffusion, tangential=lambda gradient, _: gradient)
SOURCE_SIGN = scaled_field("the source with the wrong sign", "source", -1)


def on_the_square(trial: Trial, delta: float, mixed: bool, kind: str = "gauss") -> dict[str, float]:
    return measure(
        trial, Rippled(delta, NORMS[mixed]), mixed, delta**2 / 10, [24] if mixed else [10, 10], kind, slack=1
    )


def with_a_bump(trial: Trial, width: float, mixed: bool) -> dict[str, float]:
    data = Bumped(width, NORMS[mixed])
    return measure(trial, data, mixed, Bumped(width, 1).delta ** 2 / 20, [16, 6])


def claims(scheme: str, name: str, key: str, loss_key: str, order: float, faults: list[Mutant]) -> list[Claim]:
    mixed, covers = scheme == "mixed_least_squares", [f"survey/{key}"]
    norm = f"H^{NORMS[mixed]:g}"
    instance = f"{SQUARE} on the unit square; smooth noise of size delta in {norm}; gamma_a = delta^2/10"
    square = trained_study(
        f"pinn.{name}.2d",
        partial(on_the_square, mixed=mixed),
        [0.1, 0.04, 0.015, 5e-3, 1e-3] if mixed else [0.2, 0.1, 0.06, 0.036, 0.01, 2e-3, 2e-4],
        f"{instance}; the loss is bounded by the truth's",
        # Draws tell an optimiser's scatter from a drifting order. The mixed loss scatters most.
        replicates=lambda delta: (2 if delta > 0.01 else 1) + mixed,
        finest=1e-3 if mixed else 2e-5,
        short=4,
        scheme=scheme,
    )
    rod = trained_study(
        f"pinn.{name}.1d",
        partial(with_a_bump, mixed=mixed),
        [0.2 / 2**k for k in range(6)],
        f"-(a u')' = 1 on (-1, 1), a = {ROD}; the data belong to a + sqrt(l) sech(x/l)^2; delta in {norm}; "
        "gamma_a is 1/20 of the squared H^1 noise; the loss is bounded by twice that of this second coefficient",
        replicates=2,
        finest=0.2 / 32,
        scheme=scheme,
    )
    rate = partial(trained_rate, covers=covers, role="as_printed" if mixed else "corrected", study=square, x="delta")
    return [
        rate(
            id=f"{square.name}.coefficient_error",
            statement="Under PC(2) the L2 error of the coefficient is O(delta^(1/6)).",
            error="coefficient error",
            order=1 / 6,
            premises=[positivity(2)],
            mutants=[UNTRAINED, SOURCE_SIGN, *faults],
        ),
        rate(
            id=f"{square.name}.weighted_error",
            statement="The squared relative error, weighted by a |grad u|^2 + f u, integrates to O(delta).",
            error="weighted error",
            order=1,
            mutants=[UNTRAINED, HEAVY_PENALTY, restated("order 3", order=3)],
        ),
        BoundClaim(
            id=f"{square.name}.beats_truth",
            statement="On fresh points the loss is at most the truth's, which is O(delta^2 + gamma_a).",
            covers=[f"survey/{loss_key}"],
            role="corrected",
            study=square,
            quantity="loss over the truth's",
            limit=1,
            mutants=[UNTRAINED, HEAVY_PENALTY, smaller_constant(0.1)],
        ),
        any_points(
            f"pinn.{name}",
            scheme,
            covers,
            partial(on_the_square, delta=0.1, mixed=mixed),
            "relative coefficient error",
            0.03 if mixed else 0.13,
            f"{instance}; delta = 0.1",
        ),
        rate(
            id=f"{rod.name}.sharp_coefficient_error",
            statement=f"With a narrow bump where u' = 0, the coefficient error has order exactly {order:.3g} in the "
            f"{norm} noise" + (", where 1/2 is proven." if mixed else ", the proven exponent under PC(0)."),
            role="observed" if mixed else "corrected",
            study=rod,
            error="coefficient error",
            order=order,
            sharp=True,
            margin=0.08,
            demanding=True,
            mutants=[UNTRAINED, restated("order 1", order=1), restated("order 1/3", order=1 / 3)],
        ),
    ]


CLAIMS = [
    *claims("mixed_least_squares", "mixed", "Theorem 5.3", "Lemma 5.4", 2 / 3, [misreported("flux_divergence")]),
    *claims(
        "pinn_diffusion", "diffusion", "(5.12)", "Theorem 5.4", 1 / 2, [misreported("state_laplacian"), WHOLE_GRADIENT]
    ),
]
