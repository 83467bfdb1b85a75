"""Theorem 3.1 and Remark 3.2, with the coefficient of degree r and the state of degree r+1."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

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

COVERS = ["survey/Theorem 3.1"]
LOAD_OFF = altered_problem("load 1% too large", lambda problem: {"load": 1.01 * problem.load})


def measure(trial: Trial, n: int, exact: DiffusionSolution, degree: int, noisy: bool) -> dict[str, float]:
    clean = falk_problem(uniform_mesh(2, n), exact, degree)
    space, a = clean.coefficients, solved(trial, clean)
    trial.show("coefficient", space.nodes, exact.a(space.nodes), a)
    values = {"h": 1 / n, "least du/dx": exact.u.gradient(space.quadrature_points)[0].min()}
    if not noisy:
        return values | {"coefficient error": space.norm(space.error(exact.a, a))}
    delta = 0.05 / n ** (degree + 2)
    objective = with_noise(clean, exact, delta, worst_noise)
    moved, noise = solved(trial, objective), objective.problem.data - clean.problem.data
    return values | {
        "delta": delta,
        "coefficient error": space.norm(space.error(exact.a, moved)),
        "1 / amplification": clean.states.nodal_norm(noise) / max(space.nodal_norm(moved - a), 1e-100),
    }


def study(name: str, exact: DiffusionSolution, degree: int, levels: list[int], noisy: bool = False) -> Study:
    data = "the worst noise, with delta = 0.05 h^(r+2)" if noisy else "exact data"
    measured = partial(measure, exact=exact, degree=degree, noisy=noisy)
    return Study(f"fem.falk.r{degree}.{name}", measured, levels, f"{exact} on the unit square; {data}", scheme="falk")


def pose(trial: Trial, n: int, degree: int, box: Box) -> Inversion:
    clean = falk_problem(irregular_mesh(2, n, trial.rng), OBLIQUE, degree, box)
    return with_noise(clean, OBLIQUE, 0.1 / n ** (degree + 1), white_noise(trial.rng))


rate = partial(RateClaim, role="corrected", covers=COVERS, premises=[NON_VANISHING_GRADIENT], floor=0)


def claims_for(degree: int, levels: list[int]) -> Iterator[Claim]:
    exact, noisy = study("exact_data", OBLIQUE, degree, levels), study("worst_noise", ALIGNED, degree, levels, True)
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
        claim = minimiser_claim(
            "falk", f"r{degree}.minimiser.{name}", COVERS, posed, [4, 7], instance, mutants, active=box == TIGHT
        )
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
    *claims_for(1, [8, 12, 16, 24, 32]),
    *claims_for(2, [4, 6, 8, 12, 16]),
    rate(
        id="fem.falk.r2.aligned.sharp_coefficient_error",
        statement="Where grad u runs along the mesh's lines, exact data give the order r = 2 and no more.",
        study=study("aligned", ALIGNED, 2, [12, 16, 24, 32]),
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
