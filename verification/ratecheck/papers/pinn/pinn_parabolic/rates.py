"""The parabolic source problem: Theorem 5.5 and (5.16)."""

from functools import partial

import numpy as np
from hypothesis import strategies as st

from ratecheck.claims import BoundClaim, Trial, altered_problem, restated
from ratecheck.claims.inequalities import inequality, smaller_constant
from ratecheck.claims.trained_studies import UNTRAINED, any_points, misreported, settings, trained_rate, trained_study
from ratecheck.claims.training import validated
from ratecheck.instances.domains import GAUSS, Rule, Sampler
from ratecheck.instances.loss_terms import sizes
from ratecheck.instances.validation import Validation
from ratecheck.papers.pinn.pinn_parabolic.loss import cross_check, ends, terms
from refschemes.fields import Array
from refschemes.neural import ParabolicProblem

CYLINDER = [(0, np.pi), (0, 1)]
CONSTANT = 1 / (1 - np.exp(-1))  # of Theorem 5.5, for g >= 1, lambda_1 = 1 and T = 1
NOISE_NORM = (np.pi / 2 * (1 + 9 + 81)) ** 0.5  # of sin 3x in H^2


def gain(eigenvalue: float) -> float:
    """-Laplace u(1) over f for one mode, with g = 1 + t."""
    return float(2 - 1 / eigenvalue - (1 - 1 / eigenvalue) * np.exp(-eigenvalue))


def measure(trial: Trial, delta: float, kind: str = "gauss") -> dict[str, float]:
    def modes(x: Array) -> Array:
        return np.array([np.sin(x), np.sin(2 * x) / 2])

    def data_laplacian(x: Array) -> Array:
        return -np.array([gain(1), gain(4)]) @ modes(x) - 9 * delta / NOISE_NORM * np.sin(3 * x)

    def rules(sampler: Sampler, counts: list[int]) -> tuple[Rule, Rule, Rule]:
        return (
            sampler.box(CYLINDER, counts),
            sampler.faces(CYLINDER, counts, axes=1),
            sampler.box(CYLINDER[:1], [2 * counts[0]]),
        )

    def pose(domain: Rule, side: Rule, space: Rule) -> ParabolicProblem:
        return ParabolicProblem(
            **shared | domain.fields() | side.fields("boundary_") | space.fields("space_"),
            profile=1 + domain.x[1],
            profile_rate=np.ones_like(domain.weights),
            data_laplacian=data_laplacian(space.x[0]),
            final_time=1,
            gamma_d=1,
            gamma_b=1,
            gamma_i=1,
        )

    training_rules, (fine, rim, line) = rules(Sampler(kind, trial.rng), [22, 12]), rules(GAUSS, [29, 17])
    validation = Validation(trial.rng, fine, rim, *ends(line, 1))
    shared = settings(trial, [12, 12], validation.points, target=(0.02 * delta) ** 2)
    solution = trial.solve(pose(*training_rules))
    cross_check(validation, solution)
    inside, edge, first, last = validation.split(solution)
    loss = sizes(terms(pose(fine, rim, line), inside, edge, first, last))
    truth = modes(line.x[0]).sum(axis=0)
    trial.show("source", line.x, truth, last.source)
    error = line.norm(last.source - truth)
    exact = 9 * delta / NOISE_NORM * (np.pi / 2) ** 0.5 / gain(9)
    ratios = {
        "ratio of the error to its bound": error / (CONSTANT * delta),
        "departure from the exact error": abs(error / exact - 1),
    }
    return {"delta": delta, "source error": error, **ratios, **validated(loss, 10 * shared["target"])}


def stability_ratio(trial: Trial, f: list[float], g: list[float], T: float, length: float) -> float:
    """On an interval, for a sum of modes f and a piecewise constant g, where u(T) is known exactly."""
    eigenvalues = (np.pi / length * np.arange(1, len(f) + 1)) ** 2
    gains = np.diff(np.exp(-np.outer(eigenvalues, np.linspace(T, 0, len(g) + 1)))) @ g
    return float(np.linalg.norm(f) * min(g) * -np.expm1(-eigenvalues[0] * T) / np.linalg.norm(gains * f))


INSTANCE = "(0, pi), T = 1, g = 1 + t, f = sin x + sin(2x)/2; the noise sin 3x has size delta in H^2"
STUDY = trained_study(
    "pinn.parabolic",
    measure,
    [1, 0.4, 0.15, 0.06, 0.01, 1e-3],
    f"{INSTANCE}; training stops at the root loss delta/50, and the loss is bounded by ten times its target",
    replicates=lambda delta: 2 if delta > 0.01 else 1,
    short=4,
    scheme="pinn_parabolic",
)
COVERS = ["survey/(5.16)"]
CONSTANT_PROFILE = altered_problem(
    "g taken as 1", lambda p: {"profile": 0 * p.profile + 1, "profile_rate": 0 * p.profile}
)
CLAIMS = [
    inequality(
        id="pinn.parabolic.stability",
        statement="|f| is at most |Laplace u(T)| / (min g (1 - exp(-lambda_1 T))).",
        covers=["survey/Theorem 5.5"],
        role="as_printed",
        instance="sums of modes on an interval, and piecewise constant g",
        measure=stability_ratio,
        given={
            "f": st.lists(st.floats(0.01, 1), min_size=1, max_size=6),
            "g": st.lists(st.floats(0.1, 3), min_size=1, max_size=5),
            "T": st.floats(0.05, 3),
            "length": st.floats(0.5, 6),
        },
        examples=[{"f": [1.0], "g": [1.0], "T": 1.0, "length": 3.0}],
        mutants=[smaller_constant(0.99)],
    ),
    trained_rate(
        id="pinn.parabolic.source_error",
        statement="The L2 error of the source has order exactly 1 in delta.",
        covers=COVERS,
        role="as_printed",
        study=STUDY,
        x="delta",
        error="source error",
        order=1,
        sharp=True,
        margin=0.1,
        mutants=[UNTRAINED, CONSTANT_PROFILE, misreported("state_laplacian_t"), restated("order 1/2", order=0.5)],
    ),
    BoundClaim(
        id="pinn.parabolic.explicit_bound",
        statement="The error of the source is at most delta / (min g (1 - exp(-lambda_1 T))).",
        covers=COVERS,
        role="reconstructed",
        study=STUDY,
        quantity="ratio of the error to its bound",
        limit=1,
        mutants=[UNTRAINED, smaller_constant(0.25)],
    ),
    BoundClaim(
        id="pinn.parabolic.exact_constant",
        statement="The error is within 10% of 0.4995 delta, that of the source which fits the noisy data exactly.",
        covers=COVERS,
        study=STUDY,
        quantity="departure from the exact error",
        limit=0.1,
        mutants=[UNTRAINED, CONSTANT_PROFILE],
    ),
    any_points(
        "pinn.parabolic",
        "pinn_parabolic",
        COVERS,
        partial(measure, delta=0.4),
        "ratio of the error to its bound",
        1,
        f"{INSTANCE}; delta = 0.4",
    ),
]
