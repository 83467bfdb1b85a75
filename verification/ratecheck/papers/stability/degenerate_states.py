"""How Theorem 2.4 depends on beta, on states that are ever flatter at the boundary of the unit ball.

The truth is a = 1 with u = (1 - r^2)^k, which satisfies PC(2k - 2). The other coefficient has 1/a = 1 + b, where b is
a bump of width rho and height rho^(1/2) along the boundary. A radial flux a u' does not depend on a, so the state's
slope changes by b u'. The bump is balanced so that the state does not change beyond it.
"""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial

import numpy as np
from numpy.polynomial import Chebyshev

from ratecheck.claims import Premise, RateClaim, Study, Trial, restated
from ratecheck.instances.domains import GAUSS
from ratecheck.instances.manufactured import Function, x

ERROR, GRADIENT, STATE = "|a - a'| in L2", "|grad(u - u')| in L2", "|u - u'| in L2"
WIDTHS = [2.0**-k for k in range(5, 15)]
BOUNDED = Premise("|grad a| <= 1 in L2", lambda table: table["|grad a| in L2"].max() <= 1)


def measure(trial: Trial, rho: float, u: Function, beta: int, dim: int) -> dict[str, float]:
    """Functions of the distance t from the boundary. The norms leave out the area of the unit sphere."""
    t = Chebyshev.identity(domain=[0, rho])
    slope = Chebyshev.interpolate(lambda distance: u.gradient([distance])[0], beta + 1, domain=[0, rho])
    hump = 16 * (t / rho) ** 2 * (1 - t / rho) ** 2
    centre = (t * hump * slope).integ(lbnd=0)(rho) / (hump * slope).integ(lbnd=0)(rho)
    b = rho**0.5 * hump * (t - centre) / rho / 2

    layer = GAUSS.box([(0, rho)], [40])
    (points,) = layer.x

    def norm(values: np.ndarray) -> float:
        return layer.norm(values * (1 - points) ** ((dim - 1) / 2))

    return {
        ERROR: norm(1 - 1 / (1 + b(points))),
        GRADIENT: norm((b * slope)(points)),
        STATE: norm((b * slope).integ(lbnd=0)(points)),
        "|grad a| in L2": norm(b.deriv()(points) / (1 + b(points)) ** 2),
        "c0": positivity_constant(u, beta, dim),
    }


def positivity_constant(u: Function, beta: int, dim: int) -> float:
    t = np.geomspace(1e-6, 0.999, 200)
    (slope,) = u.gradient([t])
    source = (dim - 1) * slope / (1 - t) - u.laplacian([t])
    return float(np.min((slope**2 + source * u([t])) / t**beta))


def claims(beta: int, dim: int) -> Iterator[RateClaim]:
    power = beta // 2 + 1
    u = Function((x * (2 - x)) ** power, (x,))  # of the distance from the boundary
    instance = (
        f"a' = 1 and u' = (1 - r^2)^{power} on the unit ball in {dim}D; "
        "a balanced bump of width rho and height rho^(1/2) along the boundary"
    )
    study = Study(
        f"stability.flat_state.{dim}d.beta{beta}", partial(measure, u=u, beta=beta, dim=dim), WIDTHS, instance
    )
    positive = Premise(f"PC({beta}) holds with c0 = 1", lambda table: table["c0"].min() >= 1)
    rate = partial(RateClaim, covers=["survey/Theorem 2.4"], study=study, error=ERROR, premises=[positive, BOUNDED])
    proven = Fraction(1, 2 * (1 + beta))
    yield rate(
        id=f"{study.name}.bound",
        statement=f"Under PC({beta}) the coefficient's L2 error has order at least {proven} in the error of grad u.",
        role="as_printed",
        x=GRADIENT,
        order=float(proven),
        mutants=[
            restated("the exponent for beta = 0", order=1 / 2) if beta > 2 else restated("order 2/3", order=2 / 3)
        ],
    )
    for name, data, offset in [("gradient_data", GRADIENT, 2), ("state_data", STATE, 4)]:
        attained = Fraction(2, beta + offset)
        yield rate(
            id=f"{study.name}.sharp_{name}",
            statement=f"On this family the order in {data} is exactly 2/(beta + {offset}) = {attained}.",
            x=data,
            order=float(attained),
            sharp=True,
            margin=0.01,
            mutants=[
                restated("the order for the next smaller beta", order=2 / (beta - 2 + offset)),
                restated("the order for the next larger beta", order=2 / (beta + 2 + offset)),
            ],
        )


CLAIMS = [*(claim for beta in (2, 4, 6, 8) for claim in claims(beta, dim=1)), *claims(4, dim=3)]
