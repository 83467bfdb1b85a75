"""Theorem 3.1 and Remark 3.2, with the coefficient of degree r and the state of degree r+1."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from ratecheck.claims import BoundClaim, Claim, RateClaim, Study, Trial, altered_problem, restated
from ratecheck.instances.diffusion_problems import (
    ALIGNED,
    OBLIQUE,
    TIGHT,
    WIDE,
    Box,
    falk_problem,
    white_noise,
    with_noise,
    worst_noise,
)
from ratecheck.instances.elements import Space
from ratecheck.instances.manufactured import DiffusionSolution
from ratecheck.instances.meshes import irregular_mesh, uniform_mesh
from ratecheck.instances.output_least_squares import Inversion, coupling
from ratecheck.papers.fem import mutants as bugs
from ratecheck.papers.fem.optimality import minimiser_claim, solved
from ratecheck.papers.fem.premises import NON_VANISHING_GRADIENT
from refschemes.fields import Array

COVERS = ["survey/Theorem 3.1"]
TINY = 1e-100  # in place of a change of exactly 0
LOAD_OFF = altered_problem("load 1% too large", lambda problem: {"load": 1.01 * problem.load})


def from_exact_data(trial: Trial, n: int, exact: DiffusionSolution, degree: int) -> dict[str, float]:
    clean = falk_problem(uniform_mesh(2, n), exact, degree)
    return errors(trial, n, exact, clean.coefficients, solved(trial, clean))


def under_the_worst_noise(trial: Trial, n: int, exact: DiffusionSolution, degree: int) -> dict[str, float]:
    clean, delta = falk_problem(uniform_mesh(2, n), exact, degree), 0.05 / n ** (degree + 2)
    space, noisy = clean.coefficients, with_noise(clean, exact, delta, worst_noise)
    unmoved, moved = solved(trial, clean), solved(trial, noisy)
    noise = clean.states.nodal_norm(noisy.problem.data - clean.problem.data)
    change = max(space.nodal_norm(moved - unmoved), TINY)
    return errors(trial, n, exact, space, moved) | {"delta": delta, "1 / amplification": noise / change}


def errors(trial: Trial, n: int, exact: DiffusionSolution, space: Space, a: Array) -> dict[str, float]:
    trial.show("coefficient", space.nodes, exact.a(space.nodes), a)
    return {
        "h": 1 / n,
        "least du/dx": exact.u.gradient(space.quadrature_points)[0].min(),
        "coefficient error": space.norm(space.error(exact.a, a)),
    }


DATA = {from_exact_data: "exact data", under_the_worst_noise: "the worst noise, with delta = 0.05 h^(r+2)"}


def study(name: str, measure: Any, exact: DiffusionSolution, degree: int, levels: list[int]) -> Study:
    measured, instance = partial(measure, exact=exact, degree=degree), f"{exact} on the unit square; {DATA[measure]}"
    return Study(f"fem.falk.r{degree}.{name}", measured, levels, instance, short=5, scheme="falk")


def pose(trial: Trial, n: int, degree: int, box: Box) -> Inversion:
    clean = falk_problem(irregular_mesh(2, n, trial.rng), OBLIQUE, degree, box)
    return with_noise(clean, OBLIQUE, 0.1 / n ** (degree + 1), white_noise(trial.rng))


rate = partial(RateClaim, role="corrected", covers=COVERS, premises=[NON_VANISHING_GRADIENT], floor=0)


def claims_for(degree: int, levels: list[int], more_for_noise: Sequence[int] = ()) -> Iterator[Claim]:
    exact = study("exact_data", from_exact_data, OBLIQUE, degree, levels)
    noisy = study("worst_noise", under_the_worst_noise, ALIGNED, degree, [*levels, *more_for_noise])
    yield rate(
        id=f"{exact.name}.coefficient_error",
        statement=f"With exact data the L2 error of the coefficient is O(h^{degree}).",
        study=exact,
        error="coefficient error",
        order=degree,
        mutants=[bugs.ADJOINT_SIGN, bugs.EARLY_STOP],
    )
    yield rate(
        id=f"{noisy.name}.amplification",
        statement="Noise is amplified by h^-2, and no less.",
        study=noisy,
        error="1 / amplification",
        order=2,
        sharp=True,
        mutants=[bugs.ADJOINT_SIGN, restated("amplification h^-1", order=1)],
    )
    yield rate(
        id=f"{noisy.name}.coefficient_error",
        statement=f"With h ~ delta^(1/{degree + 2}) the error has order exactly {degree}/{degree + 2} in delta.",
        covers=["survey/Remark 3.2"],
        study=noisy,
        x="delta",
        error="coefficient error",
        order=degree / (degree + 2),
        sharp=True,
        mutants=[bugs.ADJOINT_SIGN, bugs.EARLY_STOP],
    )
    for name, box, mutants in [
        ("irregular_mesh", WIDE, [LOAD_OFF, bugs.EUCLIDEAN_MISFIT, bugs.EARLY_STOP]),
        ("active_box", TIGHT, bugs.BOX_BUGS),
    ]:
        instance = f"{OBLIQUE}; irregular meshes; white noise of norm 0.1 h^(r+1); box {list(box)}"
        posed = partial(pose, degree=degree, box=box)
        claim = minimiser_claim("falk", f"r{degree}.minimiser.{name}", COVERS, posed, [4, 7], instance, mutants, box)
        yield replace(claim, role="corrected")  # for the swapped degrees


def kernel(trial: Trial, degree: int, printed: bool) -> dict[str, float]:
    """The changes of a that leave the discrete state exactly as it is: K(a + b) u = K(a) u."""
    mesh = uniform_mesh(2, 4)
    states, coefficients = (Space(mesh, k, intorder=8) for k in (degree + (not printed), degree + printed))
    u = states.basis.interpolate(OBLIQUE.u(states.nodes))
    matrix = coupling.assemble(coefficients.basis, states.basis, u=u).toarray()
    return {"number of invisible directions": float(matrix.shape[1] - np.linalg.matrix_rank(matrix))}


PRINTED, SWAPPED = (
    Study(
        f"fem.falk.{name}", partial(kernel, printed=name == "printed"), [1, 2], f"u = {OBLIQUE.u.expression}; r = 1, 2"
    )
    for name in ("printed", "swapped")
)
identifiable = partial(BoundClaim, covers=COVERS, quantity="number of invisible directions", limit=0)

CLAIMS = [
    # Under noise the slopes dip near n = 20, and it takes these levels to show them rising to 1/3.
    *claims_for(1, [8, 12, 16, 24, 32], more_for_noise=[40, 48]),
    *claims_for(2, [4, 6, 8, 12, 16]),
    rate(
        id="fem.falk.r2.aligned.sharp_coefficient_error",
        statement="Where grad u runs along the mesh's lines, exact data give the order r = 2 and no more.",
        study=study("aligned", from_exact_data, ALIGNED, 2, [12, 16, 24, 32]),
        error="coefficient error",
        order=2,
        sharp=True,
        mutants=[bugs.ADJOINT_SIGN, restated("order r + 1", order=3)],
    ),
    identifiable(
        id="fem.falk.printed_spaces_not_identifiable",
        statement="With the printed degrees, r+1 for the coefficient and r for the state, many coefficients have "
        "the same state, so no error bound can hold.",
        role="counterexample",
        study=PRINTED,
        mutants=[restated("the same search with the degrees swapped", study=SWAPPED)],
    ),
    identifiable(
        id="fem.falk.swapped_spaces_identifiable",
        statement="With degree r for the coefficient and r+1 for the state, the state determines the coefficient.",
        role="corrected",
        study=SWAPPED,
        mutants=[restated("the degrees as printed", study=PRINTED)],
    ),
]
