"""Richter's upwind scheme has order 1 under (3.20)."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from sympy import Rational

from ratecheck.claims import BoundClaim, Claim, Premise, RateClaim, Study, Trial, altered_problem, edited
from ratecheck.instances.diffusion_problems import OBLIQUE, WAVE_2D
from ratecheck.instances.manufactured import DiffusionSolution, x, y
from ratecheck.papers.fem import mutants as bugs
from refschemes.fem import RichterProblem
from refschemes.fields import Array

COVERS = ["survey/(3.20)"]
HALF = Rational(1, 2)
CROSS_FLOW = DiffusionSolution(WAVE_2D + x * y, OBLIQUE.u.expression, dim=2)
SPRING = DiffusionSolution(WAVE_2D + x * y, ((x - HALF) ** 2 + (y - HALF) ** 2) / 2 + x**3 / 20, dim=2)
CONDITION = Premise("(3.20) holds with the infimum above 1/2", lambda table: table["(3.20)"].min() > 1 / 2)

HALF_LAPLACIAN = edited("half the Laplacian", {"gradient / h, laplacian,": "gradient / h, laplacian / 2,"})
FORWARD = edited(
    "forward differences of u", {"[east - west, north - south]) / (2 * h)": "[east - middle, north - middle]) / h"}
)
STEP_OFF = altered_problem("step taken as 1/(n+1)", lambda problem: {"step": problem.step / (1 + problem.step)})


def measure(trial: Trial, n: int, exact: DiffusionSolution) -> dict[str, float]:
    padded = np.mgrid[-1 : n + 2, -1 : n + 2] / n
    grid, u = padded[:, 1:-1, 1:-1], exact.u(padded)
    gradient = exact.u.gradient(grid)
    entering = np.any((grid == 0) & (gradient > 0) | (grid == 1) & (gradient < 0), axis=0)
    problem = RichterProblem(u, exact.f(grid), np.where(entering, exact.a(grid), 0), 1 / n)
    a = trial.solve(problem).coefficient
    trial.show("coefficient", grid, exact.a(grid), a)
    return {
        "h": 1 / n,
        "error": np.abs(a - exact.a(grid)).max(),
        "root mean square error": np.sqrt(np.mean((a - exact.a(grid)) ** 2)),
        "(3.20)": np.maximum(np.hypot(*gradient), exact.u.laplacian(grid)).min(),
        "residual": residual(trial, problem, a),
    }


def residual(trial: Trial, problem: RichterProblem, a: Array) -> float:
    is_given = problem.inflow > 0
    sizes = np.abs(np.where(is_given, a - problem.inflow, transport(problem.state, a, problem.step) + problem.source))
    node = np.unravel_index(sizes.argmax(), sizes.shape)
    rule = "a = inflow" if is_given[node] else "the difference equation"
    trial.remark(f"The residual is largest at node {list(map(int, node))}, where {rule} must hold.", about="residual")
    return float(sizes.max())


def on_any_grid(trial: Trial, shape: tuple[int, int]) -> dict[str, float]:
    """The flow spreads in all directions from near the middle, and some nodes inside have any given value."""
    step = trial.rng.uniform(0.05, 0.2)
    middle = trial.rng.uniform(0.4, 0.6, 2) * shape
    s, t = step * (np.mgrid[: shape[0] + 2, : shape[1] + 2] - middle[:, None, None])
    inflow = np.where(trial.rng.random(shape) < 0.1, trial.rng.uniform(0.5, 3, shape), 0)
    problem = RichterProblem(s**2 + 2 * t**2 + s**3 / 20, -trial.rng.uniform(5, 10, shape), inflow, step)
    return {"residual": residual(trial, problem, trial.solve(problem).coefficient)}


def without_inner_inflow(problem: RichterProblem) -> dict[str, Array]:
    inflow = problem.inflow.copy()
    inflow[1:-1, 1:-1] = 0
    return {"inflow": inflow}


def transport(u: Array, a: Array, h: float) -> Array:
    total = np.zeros_like(a)
    for axis in (0, 1):
        speed = np.gradient(u, h, axis=axis)[1:-1, 1:-1]
        curvature = (np.roll(u, 1, axis) - 2 * u + np.roll(u, -1, axis))[1:-1, 1:-1] / h**2
        total += speed * np.where(speed > 0, a - np.roll(a, 1, axis), np.roll(a, -1, axis) - a) / h + curvature * a
    return total


def claims_for(name: str, exact: DiffusionSolution) -> Iterator[Claim]:
    instance = f"{exact} on the unit square; a given where grad u points inward"
    levels = [16, 32, 64, 128, 256, 512]
    study = Study(f"fem.richter.{name}", partial(measure, exact=exact), levels, instance, short=4, scheme="richter")
    first_order = partial(
        RateClaim,
        covers=COVERS,
        role="reconstructed",
        study=study,
        order=1,
        sharp=True,
        premises=[CONDITION],
        mutants=[bugs.SOURCE_SIGN, HALF_LAPLACIAN],
    )
    yield first_order(
        id=f"{study.name}.coefficient_error",
        statement="With a given on the inflow boundary, where du/dn < 0, the largest error has order 1.",
        demanding=exact is CROSS_FLOW,  # its slopes stay near 0.86 up to n = 128, the end of the short ladder
    )
    yield first_order(
        id=f"{study.name}.rms_coefficient_error",
        statement="With a given on the inflow boundary, the root mean square error has order 1.",
        error="root mean square error",
    )
    yield BoundClaim(
        id=f"{study.name}.solves_the_system",
        statement="The coefficient satisfies the difference equations and the inflow condition.",
        covers=COVERS,
        role="reconstructed",
        study=study,
        quantity="residual",
        limit=1e-7,
        mutants=[FORWARD, STEP_OFF],
    )


ANY_GRID = Study(
    "fem.richter.any_grid",
    on_any_grid,
    [(9, 14), (17, 11)],
    "oblong grids, with a random source, step and inflow nodes",
    scheme="richter",
)

CLAIMS = [
    *claims_for("cross_flow", CROSS_FLOW),
    *claims_for("critical_point", SPRING),
    BoundClaim(
        id=f"{ANY_GRID.name}.solves_the_system",
        statement="The coefficient satisfies the difference equations, and takes its given values inside the grid too.",
        covers=COVERS,
        role="reconstructed",
        study=ANY_GRID,
        quantity="residual",
        limit=1e-7,
        mutants=[altered_problem("inflow only on the boundary", without_inner_inflow), FORWARD],
    ),
]
