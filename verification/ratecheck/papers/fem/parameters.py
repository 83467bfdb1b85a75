"""Theorems 3.2 and 3.4 away from the recommended h ~ delta^(1/2) and gamma ~ delta^2, on the unit interval."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial

import numpy as np
from sympy import sin

from ratecheck.claims import BoundClaim, Claim, Premise, RateClaim, Study, Trial, restated
from ratecheck.claims.claim import Role
from ratecheck.instances.diffusion_problems import SOLUTIONS, WAVE_1D, tikhonov_problem, wang_zou_problem, worst_noise
from ratecheck.instances.elements import Space
from ratecheck.instances.manufactured import DiffusionSolution, x
from ratecheck.instances.meshes import uniform_mesh
from ratecheck.instances.output_least_squares import Inversion
from ratecheck.papers.fem import mutants as bugs
from ratecheck.papers.fem.optimality import solved
from refschemes.fields import Array

NONLINEARITY = "relative departure from the linear response"


@dataclass(frozen=True)
class Coupling:
    """h ~ delta^h and gamma ~ delta^gamma."""

    name: str
    h: Fraction
    gamma: Fraction

    @property
    def eta(self) -> Fraction:
        """The order of h^2 + delta + gamma^(1/2)."""
        return min(2 * self.h, Fraction(1), self.gamma / 2)


COUPLINGS = [
    Coupling("coarser_mesh", h=Fraction(9, 20), gamma=Fraction(2)),
    Coupling("finer_mesh", h=Fraction(2, 3), gamma=Fraction(2)),
    Coupling("larger_gamma", h=Fraction(1, 2), gamma=Fraction(3, 2)),
    Coupling("smaller_gamma", h=Fraction(1, 2), gamma=Fraction(9, 4)),
]


def order_in_theorem_3_2(of: Coupling) -> Fraction:
    """Of the square of (3.15)."""
    return 2 * (min(of.h / 2 - of.gamma / 2, -of.h / 2 - of.gamma / 4) + of.eta)


def order_in_theorem_3_4(of: Coupling) -> Fraction:
    gradient = of.eta - of.gamma / 2  # the order of Lemma 3.2's bound on grad a
    return min(of.h + gradient, of.eta - of.h) + gradient


@dataclass(frozen=True)
class Estimate:
    """A scheme, and its theorem's bound on the integral of a weight times the squared error."""

    scheme: str
    theorem: str
    role: Role
    pose: Callable[[Space, DiffusionSolution, float], Inversion]
    exact: DiffusionSolution
    weight: Callable[[DiffusionSolution, Array], Array]
    order: Callable[[Coupling], Fraction]
    amplification: Fraction  # the worst noise is amplified by gamma to minus this power
    premises: tuple[Premise, ...] = ()


TIKHONOV = Estimate(
    scheme="tikhonov",
    theorem="survey/Theorem 3.4",
    role="as_printed",
    pose=tikhonov_problem,
    exact=SOLUTIONS[1],
    weight=lambda exact, points: exact.weight(points) / exact.a(points) ** 2,
    order=order_in_theorem_3_4,
    amplification=Fraction(1, 3),  # at the state's critical point
)
WANG_ZOU = Estimate(
    scheme="wang_zou",
    theorem="survey/Theorem 3.2",
    role="corrected",
    pose=wang_zou_problem,
    exact=DiffusionSolution(WAVE_1D, x + sin(2 * x) / 8, dim=1),
    weight=lambda exact, points: exact.u.gradient(points)[0] ** 2,
    order=order_in_theorem_3_2,
    amplification=Fraction(1, 4),
    premises=(
        Premise("the weight is at least 1/2, so (3.14) holds", lambda table: table["least weight"].min() >= 0.5),
    ),
)


def with_worst_noise(clean: Inversion, exact: DiffusionSolution, delta: float) -> Inversion:
    """The data are the state plus a noise of norm delta. A scheme sees only their projection, however coarse."""
    noise = worst_noise(clean, exact)
    data = clean.problem.data + delta * noise / clean.states.nodal_norm(noise)
    return replace(clean, problem=replace(clean.problem, data=data))


def along_a_coupling(trial: Trial, n: int, estimate: Estimate, coupling: Coupling) -> dict[str, float]:
    exact, space, delta = estimate.exact, Space(uniform_mesh(1, n)), (1 / n) ** float(1 / coupling.h)
    clean = estimate.pose(space, exact, 0.01 * delta ** float(coupling.gamma))
    error = space.error(exact.a, solved(trial, with_worst_noise(clean, exact, delta)))
    weight = estimate.weight(exact, space.quadrature_points)
    return {"delta": delta, "weighted error": space.integral(weight * error**2), "least weight": weight.min()}


def with_gamma_alone(trial: Trial, gamma: float, estimate: Estimate) -> dict[str, float]:
    space, delta = Space(uniform_mesh(1, 1024)), 1e-7
    clean = estimate.pose(space, estimate.exact, gamma)
    noisy, a = with_worst_noise(clean, estimate.exact, delta), solved(trial, clean)
    change = solved(trial, noisy) - a
    _, linear = clean.at(a).linearisation()(noisy.problem.data - clean.problem.data, 0 * a)
    return {
        "gamma": gamma,
        "1 / amplification": delta / max(space.nodal_norm(change), 1e-100),
        NONLINEARITY: space.nodal_norm(change - linear) / space.nodal_norm(linear),
    }


def with_h_alone(trial: Trial, n: int, estimate: Estimate) -> dict[str, float]:
    coarse, fine = (Space(uniform_mesh(1, cells)) for cells in (n, 2 * n))
    on_coarse, on_fine = (solved(trial, estimate.pose(space, estimate.exact, 1e-6)) for space in (coarse, fine))
    change = on_fine - np.interp(fine.nodes[0], coarse.nodes[0], on_coarse)
    return {"h": 1 / n, "change from h to h/2": fine.nodal_norm(change)}


def claims(estimate: Estimate) -> Iterator[Claim]:
    prefix = f"fem.{estimate.scheme}.1d.parameters"
    rate = partial(RateClaim, covers=[estimate.theorem], floor=0, demanding=True)
    study = partial(Study, scheme=estimate.scheme)
    for coupling in COUPLINGS:
        name, order = f"{prefix}.{coupling.name}", estimate.order(coupling)
        choice = f"h = delta^({coupling.h}) and gamma = 0.01 delta^({coupling.gamma})"
        measure = partial(along_a_coupling, estimate=estimate, coupling=coupling)
        yield rate(
            id=name,
            statement=f"With {choice}, the weighted squared error is O(delta^({order})), as the full bound says.",
            role=estimate.role,
            study=study(name, measure, [2**k for k in range(5, 11)], f"{estimate.exact}; the worst noise"),
            x="delta",
            error="weighted error",
            order=float(order),
            premises=estimate.premises,
            mutants=[bugs.ADJOINT_SIGN],
        )
    gamma_alone = study(
        f"{prefix}.gamma_alone",
        partial(with_gamma_alone, estimate=estimate),
        [1e-6 / 4**k for k in range(6)],
        f"{estimate.exact}; h = 1/1024 and delta = 1e-7",
    )
    yield BoundClaim(
        id=f"{prefix}.linear_response",
        statement="For every gamma, a small noise moves the coefficient as the linearised scheme says, within 10%.",
        covers=[estimate.theorem],
        study=gamma_alone,
        quantity=NONLINEARITY,
        limit=0.1,
        demanding=True,
        mutants=[bugs.MASS_PENALTY, bugs.LINEAR_GAMMA],
    )
    yield rate(
        id=f"{prefix}.gamma_alone",
        statement=f"With h and delta fixed, the worst noise is amplified by exactly gamma^(-{estimate.amplification}).",
        study=gamma_alone,
        x="gamma",
        error="1 / amplification",
        order=float(estimate.amplification),
        sharp=True,
        margin=0.04,
        mutants=[bugs.LINEAR_GAMMA, restated("gamma^(-1/2)", order=1 / 2)],
    )
    yield rate(
        id=f"{prefix}.h_alone",
        statement="With gamma and the data fixed, the minimiser settles with order exactly 2 in h. "
        "So the bound's negative power of h is not attained.",
        study=study(
            f"{prefix}.h_alone",
            partial(with_h_alone, estimate=estimate),
            [2**k for k in range(5, 10)],
            f"{estimate.exact}; exact data and gamma = 1e-6",
        ),
        error="change from h to h/2",
        order=2,
        sharp=True,
        mutants=[bugs.EUCLIDEAN_MISFIT, restated("order 1", order=1)],
    )


CLAIMS = [*claims(TIKHONOV), *claims(WANG_ZOU)]
