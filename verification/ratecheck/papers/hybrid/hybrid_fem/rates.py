"""Lemma 4.3 and Theorem 4.2, with the parameters of Remark 4.1."""

from collections.abc import Sequence
from fractions import Fraction
from functools import partial

import numpy as np
import skfem

from ratecheck.claims import Claim, Trial, altered_problem, restated
from ratecheck.claims.own_loss import OWN_LOSS
from ratecheck.claims.trained_studies import UNTRAINED, fields_of, misreported, settings, trained_rate, trained_study
from ratecheck.claims.training import validated
from ratecheck.instances.diffusion_problems import SOLUTIONS, Noise, tikhonov_problem, white_noise, with_noise
from ratecheck.instances.domains import Rule
from ratecheck.instances.elements import Space
from ratecheck.instances.meshes import uniform_mesh
from ratecheck.instances.validation import Validation
from ratecheck.papers.fem.tikhonov.rates import positivity, positivity_constants
from refschemes.fields import Array
from refschemes.neural import HybridProblem

LINEAR_GAMMA = altered_problem("gamma ~ delta, not delta^2", lambda problem: {"gamma": problem.gamma**0.5})
CONSTANT_GAMMA = altered_problem("gamma not scaled with delta", lambda _: {"gamma": 1e-4})
RATIO = "ratio of the loss to the truth's"


def vertex_rule(mesh: skfem.Mesh, n: int) -> Space:
    """A space that integrates by Q_h."""
    parts = type(mesh).init_refdom().refined(n)
    weights = np.bincount(parts.t.ravel()) / parts.t.size / [1, 2, 6][mesh.dim() - 1]
    return Space(mesh, quadrature=(parts.p, weights))


def measure(
    trial: Trial, n: int, dim: int, subdivisions: int, hidden: Sequence[int] = (24,), noise: Noise | None = None
) -> dict[str, float]:
    """The noise is white unless another is given."""
    exact, space, delta = SOLUTIONS[dim], Space(uniform_mesh(dim, n)), 4 / n**2
    clean = tikhonov_problem(space, exact, 0.01 * delta**2)
    posed = with_noise(clean, exact, delta, noise or white_noise(trial.rng)).problem
    spaces = Space(space.mesh, intorder=2), vertex_rule(space.mesh, subdivisions)
    (gauss, vertices), load = (s.rule for s in spaces), space.mass @ posed.source
    validation = Validation(trial.rng, gauss, vertices)
    network = settings(trial, hidden, validation.points)
    solution = trial.solve(HybridProblem(**fields_of(posed), **network, subdivisions=subdivisions))
    validation.cross_check(solution, "coefficient")
    fresh, nodal = validation.split(solution)

    def state(on: Space, a: Array) -> Array:
        return on.solve(on.stiffness(a.clip(posed.lower, posed.upper).reshape(on.basis.dx.shape)), load)

    def loss(u: Array, rule: Rule, gradient: Array) -> dict[str, float]:
        return {"misfit": space.nodal_norm(u - posed.data) ** 2 / 2, "penalty": posed.gamma * rule.square(gradient) / 2}

    a, truth = fresh.coefficient.clip(posed.lower, posed.upper), exact.a(gauss.x)
    trial.show("coefficient", gauss.x, truth, a)
    u = state(spaces[1], nodal.coefficient)
    fresh_loss = loss(state(spaces[0], fresh.coefficient), gauss, fresh.coefficient_gradient)
    truths_loss = sum(loss(state(spaces[0], truth), gauss, exact.a.gradient(gauss.x).T).values())
    # A gradient below the truth's is bounded too, however it varies from level to level, and even if it is 0.
    gradient = max(vertices.norm(nodal.coefficient_gradient), gauss.norm(exact.a.gradient(gauss.x).T))
    own_loss = sum(loss(u, vertices, nodal.coefficient_gradient).values())
    return {
        "delta": delta,
        "coefficient error": gauss.norm(a - truth),
        "weighted error": float(gauss.weights @ ((a / truth - 1) ** 2 * exact.weight(gauss.x))),
        "state error": space.norm(space.error(exact.u, u)),
        "scaled gradient": posed.gamma**0.5 * gradient,
        **positivity_constants(exact, gauss.x, np.minimum(gauss.x, 1 - gauss.x).min(axis=0)),
        RATIO: sum(fresh_loss.values()) / truths_loss,
        OWN_LOSS: own_loss,
        **validated(fresh_loss, 2 * truths_loss),
    }


def claims(dim: int, beta: int, subdivisions: int, levels: list[int], replicates: int) -> list[Claim]:
    study = trained_study(
        f"hybrid.dnn_fem.{dim}d",
        partial(measure, dim=dim, subdivisions=subdivisions),
        levels,
        f"{SOLUTIONS[dim]}; white noise; h = 1/n, delta = 4 h^2, gamma = 0.01 delta^2; {subdivisions} subdivisions; "
        "24 neurons; the loss is bounded by twice the truth's",
        replicates,
        short=4,
        scheme="hybrid_fem",
    )
    rate, exponent = partial(trained_rate, study=study, x="delta", role="as_printed"), Fraction(1, 4 * (1 + beta))
    return [
        rate(
            id=f"{study.name}.coefficient_error",
            statement=f"Under PC({beta}) the L2 error of the cut-off network is O(delta^({exponent})).",
            covers=["survey/Theorem 4.2"],
            error="coefficient error",
            order=float(exponent),
            premises=[positivity(beta)],
            mutants=[UNTRAINED, restated("order 2", order=2)],
        ),
        rate(
            id=f"{study.name}.weighted_error",
            statement="The squared relative error, weighted by a |grad u|^2 + f u, integrates to O(delta^(1/2)).",
            covers=["survey/Theorem 4.2"],
            error="weighted error",
            order=1 / 2,
            mutants=[UNTRAINED, LINEAR_GAMMA],
        ),
        rate(
            id=f"{study.name}.state_error",
            statement="The L2 error of the trained network's discrete state is O(delta).",
            covers=["survey/Lemma 4.3"],
            error="state error",
            order=1,
            mutants=[UNTRAINED, LINEAR_GAMMA, restated("order 2", order=2)],
        ),
        rate(
            id=f"{study.name}.gradient_bound",
            statement="(gamma Q_h(|grad a|^2))^(1/2) is O(delta): the network's gradient stays bounded.",
            covers=["survey/Lemma 4.3"],
            error="scaled gradient",
            order=1,
            mutants=[UNTRAINED, misreported("coefficient_gradient")],
        ),
    ]


CLAIMS = [
    *claims(dim=1, beta=0, subdivisions=1, levels=[32, 64, 128, 256, 512, 1024], replicates=4),
    *claims(dim=2, beta=2, subdivisions=0, levels=[16, 22, 30, 42, 60], replicates=3),
]
