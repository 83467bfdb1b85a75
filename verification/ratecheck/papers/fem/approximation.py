"""The approximation orders (3.1) and (3.2) of the L2 projection and of Lagrange interpolation."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from sympy import Abs, Rational, pi, sin

from ratecheck.claims import RateClaim, Study, Trial, restated
from ratecheck.instances.diffusion_problems import SOLUTIONS
from ratecheck.instances.elements import Space
from ratecheck.instances.manufactured import Function, x
from ratecheck.instances.meshes import irregular_mesh, uniform_mesh
from refschemes.fields import Array

Operator = Callable[[Space, Function], Array]
OPERATORS: dict[str, tuple[str, Operator]] = {
    "projection": ("survey/(3.1)", lambda space, v: space.project(v, zero_boundary=True)),
    "interpolation": ("survey/(3.2)", lambda space, v: v(space.mesh.p)),
}
NORMS = {"L2": (0, 2), "H1": (1, 2), "Linf": (0, np.inf), "W1inf": (1, np.inf)}  # derivatives, exponent


def cusp(power: Rational) -> Function:
    """In H1 only if the power exceeds 1/2."""
    return Function(Abs(x - Rational(1, 4)) ** power * sin(pi * x), (x,))


def measure_smooth(trial: Trial, halvings: int, operator: Operator) -> dict[str, float]:
    coarse = irregular_mesh(2, 4, np.random.default_rng(0))  # the same on every level, so that they are nested
    space, v = Space(coarse.refined(halvings)), SOLUTIONS[2].u
    values = operator(space, v)
    errors = space.error(v, values), space.gradient_error(v, values)
    return {"h": space.mesh.param()} | {f"{name} error": space.norm(errors[k], p) for name, (k, p) in NORMS.items()}


def measure_rough(trial: Trial, n: int, operator: Operator, v: Function) -> dict[str, float]:
    space = Space(uniform_mesh(1, n))
    return {"h": 1 / n, "L2 error": space.norm(space.error(v, operator(space, v)))}


def claims_for(name: str) -> Iterator[RateClaim]:
    key, operator = OPERATORS[name]
    smooth = Study(
        f"fem.{name}.smooth",
        partial(measure_smooth, operator=operator),
        levels=range(7),
        instance=f"v = {SOLUTIONS[2].u.expression} on an irregular mesh of the square, refined uniformly",
    )
    for norm, (derivatives, _) in NORMS.items():
        yield RateClaim(
            id=f"{smooth.name}.{norm}",
            statement=f"With two derivatives of v, the {norm} error of the {name} has order {2 - derivatives}.",
            covers=[key],
            role="as_printed",
            study=smooth,
            error=f"{norm} error",
            order=2 - derivatives,
            sharp=True,
            mutants=[restated("half an order more", order=2.5 - derivatives)],
        )

    def rough(v: Function) -> Study:
        measure = partial(measure_rough, operator=operator, v=v)
        return Study(f"fem.{name}.rough", measure, [2**k for k in range(4, 12)], f"v = {v.expression} on (0, 1)")

    yield RateClaim(
        id=f"fem.{name}.rough.L2",
        statement=f"With one derivative of v in L2, the L2 error of the {name} is O(h).",
        covers=[key],
        role="as_printed",
        study=rough(cusp(Rational(11, 20))),
        error="L2 error",
        order=1,
        mutants=[
            restated("order 2 without two derivatives", order=2),
            restated("v not in H1", study=rough(cusp(Rational(1, 5)))),
        ],
    )


CLAIMS = [claim for name in OPERATORS for claim in claims_for(name)]
