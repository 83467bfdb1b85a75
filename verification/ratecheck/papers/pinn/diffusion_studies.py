"""Experiments with the mixed loss (5.3) and the physics-informed loss (5.11)."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ratecheck.claims import Trial
from ratecheck.claims.trained_studies import settings
from ratecheck.claims.training import LOSS, validated
from ratecheck.instances.diffusion_data import BOX, SQUARE, Data, boundary_flux, mixed_terms, pinn_terms
from ratecheck.instances.domains import GAUSS, Sampler
from ratecheck.instances.validation import Validation
from ratecheck.papers.fem.tikhonov.rates import positivity_constants
from refschemes.neural import MixedProblem, PinnDiffusionProblem


def measure(
    trial: Trial,
    data: Data,
    mixed: bool,
    gamma_a: float,
    hidden: Sequence[int],
    kind: str = "gauss",
    slack: float = 2,
    solve: Callable[[Any], Any] | None = None,
    whole_gradient: bool = False,
) -> dict[str, float]:
    """A minimiser's loss is at most a rival's. Where that is nearly minimal, `slack` allows for approximation."""
    (domain, boundary), rules = data.rules(Sampler(kind, trial.rng)), data.rules(GAUSS, fine=True)
    validation, (z, dz) = Validation(trial.rng, *rules, step=2e-4 if data.dim == 1 else 1e-3), data.data(domain.x)
    shared = settings(trial, hidden, validation.points) | domain.fields() | boundary.fields("boundary_") | BOX
    shared |= {"source": data.f(domain.x), "data_gradient": dz, "gamma_a": gamma_a, "gamma_b": 1}
    problem: Any
    if mixed:
        problem = MixedProblem(**shared, boundary_flux=boundary_flux(data, boundary), gamma_sigma=0.1)
    else:
        problem = PinnDiffusionProblem(
            **shared, boundary_normals=boundary.normals, data=z, gamma_d=0.01 if data.dim == 2 else 0.05
        )
    solution = (solve or trial.solve)(problem)
    validation.cross_check(solution, "coefficient", *([] if mixed else ["state"]))
    if mixed:
        validation.compare("flux_divergence", solution.flux_divergence, solution.flux)
    terms, (inside, rim), fine = mixed_terms if mixed else pinn_terms, validation.split(solution), rules[0]
    if whole_gradient:  # a normal of length 0 takes nothing from the gradient
        rules = fine, replace(rules[1], normals=0 * rules[1].normals)
    rival = sum(terms(problem, data, rules, *(data.rival(rule.x) for rule in rules)).values())
    values = validated(terms(problem, data, rules, inside, rim), slack * rival)

    a, truth = inside.coefficient.clip(problem.lower, problem.upper), data.a(fine.x)
    trial.show("coefficient", fine.x, truth, a)
    if data.dim == 2:
        values["weighted error"] = float(fine.weights @ ((a / truth - 1) ** 2 * SQUARE.weight(fine.x)))
        values |= positivity_constants(SQUARE, fine.x, np.minimum(fine.x, 1 - fine.x).min(axis=0))
    return values | {
        "delta": data.delta,
        "gamma_a": gamma_a,
        "coefficient error": fine.norm(a - truth),
        "relative coefficient error": fine.norm(a - truth) / fine.norm(truth),
        "loss over the truth's": values[LOSS] / rival,
    }
