"""The estimate for (3.21): an error of order (h + delta + gamma^(1/2))^(1/2), given a lower bound on gamma."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from ratecheck.claims import Claim, RateClaim, Study, Trial, altered_problem, restated
from ratecheck.instances.diffusion_problems import (
    ALIGNED,
    OBLIQUE,
    TIGHT,
    WIDE,
    Box,
    NoiseKind,
    kohn_lowe_problem,
    noise_of,
    white_noise,
    with_h1_noise,
)
from ratecheck.instances.elements import Space
from ratecheck.instances.equation_error import EquationError
from ratecheck.instances.manufactured import DiffusionSolution
from ratecheck.instances.meshes import irregular_mesh, uniform_mesh
from ratecheck.papers.fem import mutants as bugs
from ratecheck.papers.fem.optimality import compare_with_minimiser, gap_claim, minimiser_claim, solved
from ratecheck.papers.fem.premises import NON_VANISHING_GRADIENT

COVERS = ["survey/(3.21)"]
SIZE = "h + delta + gamma^(1/2)"
SOLVABLE = replace(NON_VANISHING_GRADIENT, statement="(2.6), and so (3.22), holds: du/dx > 1/2")
CONSTANT_GAMMA = altered_problem("gamma not scaled with h", lambda problem: {"gamma": 0.01})
Parameters = Callable[[float], tuple[float, float]]  # h -> (delta, gamma)


def measure(
    trial: Trial, n: int, exact: DiffusionSolution, parameters: Parameters, noise: NoiseKind
) -> dict[str, float]:
    space, (delta, gamma) = Space(uniform_mesh(2, n)), parameters(1 / n)
    clean = kohn_lowe_problem(space, exact, gamma)
    objective = with_h1_noise(clean, exact, delta, noise_of(noise, trial.rng))
    a, size = solved(trial, objective), 1 / n + delta + gamma**0.5
    trial.show("coefficient", space.nodes, exact.a(space.nodes), a)
    error = space.norm(space.error(exact.a, a))
    values = {SIZE: size, "coefficient error": error}
    values["least du/dx"] = exact.u.gradient(space.quadrature_points)[0].min()
    if noise == "worst":
        change = space.nodal_norm(a - solved(trial, clean))  # at most twice the bound, if that holds
        return values | {"change by the noise": change, "bound over change": size**0.5 / max(change, 1e-100)}
    return values | compare_with_minimiser(trial, objective, a)


def study(
    name: str, exact: DiffusionSolution, parameters: Parameters, words: str, noise: NoiseKind, **ladder: Any
) -> Study:
    instance = f"{exact} on the unit square; {noise} noise, measured in H1; {words}"
    measured = partial(measure, exact=exact, parameters=parameters, noise=noise)
    return Study(f"fem.kohn_lowe.{name}", measured, instance=instance, scheme="kohn_lowe", **ladder)


def optimality_claim(name: str, box: Box) -> Claim:
    def pose(trial: Trial, n: int) -> EquationError:
        clean = kohn_lowe_problem(Space(irregular_mesh(2, n, trial.rng)), OBLIQUE, 0.1 / n**2, box)
        return with_h1_noise(clean, OBLIQUE, 1 / n, white_noise(trial.rng))

    instance = f"{OBLIQUE}; irregular meshes; white noise; delta = h, gamma = 0.1 h^2; box {list(box)}"
    mutants = bugs.BOX_BUGS if box == TIGHT else [bugs.LARGER_GAMMA, bugs.AVERAGED_FLUX, bugs.UNWEIGHTED_RIM]
    return minimiser_claim("kohn_lowe", f"minimiser.{name}", COVERS, pose, [6, 13], instance, mutants, box)


WHITE = study(
    "white_noise",
    OBLIQUE,
    lambda h: (h / 2, h**2 / 100),
    "delta = h/2, gamma = h^2/100",
    noise="white",
    levels=[8, 12, 16, 24, 32, 48, 64, 128],
    short=6,
    replicates=lambda n: 3 if n <= 32 else 1,
)
WORST = study(
    "worst_noise",
    ALIGNED,
    lambda h: (h / 2, h**2),
    "delta = h/2, gamma = h^2",
    noise="worst",
    levels=[16, 32, 64, 128],
)
SMALL_GAMMA = study(
    "small_gamma",
    ALIGNED,
    lambda h: (h**0.5 / 4, h**4),
    "delta = h^(1/2)/4, gamma = h^4",
    noise="worst",
    levels=[32, 40, 50, 64, 96, 128],
    short=4,
)
rate = partial(RateClaim, covers=COVERS, role="corrected", x=SIZE, order=1 / 2, premises=[SOLVABLE], floor=0)

CLAIMS = [
    rate(
        id=f"{WHITE.name}.coefficient_error",
        statement=f"With gamma >= c (h + delta)^2, the L2 error of the coefficient is O(({SIZE})^(1/2)).",
        study=WHITE,
        error="coefficient error",
        mutants=[bugs.SOURCE_SIGN, CONSTANT_GAMMA],
    ),
    gap_claim(id=f"{WHITE.name}.minimiser", covers=COVERS, study=WHITE, mutants=[CONSTANT_GAMMA, bugs.EARLY_STOP]),
    rate(
        id=f"{WORST.name}.sharp_change",
        statement="That order is attained: the worst noise alone moves the coefficient by the square root of its size.",
        study=WORST,
        error="change by the noise",
        sharp=True,
        mutants=[CONSTANT_GAMMA],
    ),
    rate(
        id="fem.kohn_lowe.needs_lower_bound_on_gamma",
        statement="With h and gamma^(1/2) far below delta the noise moves the coefficient by ever more than the bound.",
        role="counterexample",
        study=SMALL_GAMMA,
        error="bound over change",
        order=1 / 4,  # any positive order refutes the bound; 1/2 is expected on far finer meshes
        mutants=[restated("the same search with gamma ~ (h + delta)^2", study=WORST)],
    ),
    optimality_claim("irregular_mesh", WIDE),
    optimality_claim("active_box", TIGHT),
]
