"""Lemma 3.1: the state error at the interpolated coefficient. It needs H2 regularity, as on a convex domain."""

from collections.abc import Callable
from functools import partial

import skfem
from sympy import Rational, S, atan2, cos, pi

from ratecheck.claims import RateClaim, Study, Trial, restated
from ratecheck.instances.diffusion_problems import SOLUTIONS
from ratecheck.instances.elements import Space
from ratecheck.instances.manufactured import DiffusionSolution, x, y
from ratecheck.instances.meshes import l_shape, uniform_mesh

COVERS = ["survey/Lemma 3.1"]
# The corner's harmonic function times a cut-off that is flat at the corner, so f is bounded.
CORNER = (x**2 + y**2) ** Rational(1, 3) * cos(2 * atan2(y - x, x + y) / 3)
ON_THE_L = DiffusionSolution(S.One, CORNER * cos(pi * x / 2) * cos(pi * y / 2), dim=2)


def measure(
    trial: Trial, n: int, exact: DiffusionSolution, mesh: Callable[[int], skfem.Mesh], shift: float
) -> dict[str, float]:
    space = Space(mesh(n))
    u = space.solve(space.stiffness(exact.a(space.mesh.p + shift / n)), space.load(exact.f))
    return {"h": 1 / n, "state error": space.norm(space.error(exact.u, u))}


def on_unit_cube(dim: int, shift: float = 0) -> Study:
    return Study(
        f"fem.interpolated_coefficient.{dim}d",
        partial(measure, exact=SOLUTIONS[dim], mesh=partial(uniform_mesh, dim), shift=shift),
        levels=[8, 16, 32, 64, 128],
        instance=f"{SOLUTIONS[dim]} on (0, 1)^{dim}",
    )


CLAIMS = [
    *(
        RateClaim(
            id=f"fem.interpolated_coefficient.{dim}d.state_error",
            statement="On a convex domain, the state of the interpolated coefficient has an L2 error of order 2.",
            covers=COVERS,
            role="corrected",
            study=on_unit_cube(dim),
            error="state error",
            order=2,
            sharp=True,
            mutants=[
                restated("half an order more", order=2.5),
                restated("coefficient sampled half a cell off", study=on_unit_cube(dim, shift=0.5)),
            ],
        )
        for dim in (1, 2)
    ),
    RateClaim(
        id="fem.interpolated_coefficient.reentrant_corner",
        statement="On an L-shaped domain, with a = 1 and f bounded, that error has order 4/3 and not the stated 2.",
        covers=COVERS,
        role="counterexample",
        study=Study(
            "fem.interpolated_coefficient.l_shape",
            partial(measure, exact=ON_THE_L, mesh=l_shape, shift=0),
            levels=[8, 16, 32, 64, 128],
            instance=f"{ON_THE_L} on (-1, 1)^2 without its third quadrant",
        ),
        error="state error",
        order=4 / 3,
        sharp=True,
        mutants=[restated("the same search on a convex domain", study=on_unit_cube(2))],
    ),
]
