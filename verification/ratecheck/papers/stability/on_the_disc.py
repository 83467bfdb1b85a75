"""Theorems 2.2 and 2.3, Lemma 2.1, and Remarks 2.5 and 3.2: perturbations of a = 1 on the unit disc."""

from functools import partial
from typing import Literal

import numpy as np
import skfem
from sympy import cos

from ratecheck.claims import Premise, RateClaim, Study, Trial, restated
from ratecheck.instances.elements import Space
from ratecheck.instances.manufactured import Function, x, y
from ratecheck.instances.meshes import disc
from ratecheck.papers.fem.premises import NON_VANISHING_GRADIENT

ERROR, GRADIENT, STATE = "|a - a'| in L2", "|grad(u - u')| in L2", "|u - u'| in L2"
ADMISSIBLE = Premise("1/4 <= a <= 2", lambda table: table["largest |a - 1|"].max() <= 3 / 4)
LIPSCHITZ = Premise("|grad a| <= 2, which bounds a in H1 too", lambda table: table["largest |grad a|"].max() <= 2)
Given = Literal["flux", "boundary values"]
SOLVES = {"flux": Space.solve_with_mean_zero, "boundary values": Space.solve}


def perturb(trial: Trial, k: int, given: Given, smoothness: int) -> dict[str, float]:
    """w = u(a) - u solves -div(a grad w) = div((a - 1) grad u). The mesh has six cells to a wave."""
    space, state = Space(disc(k), degree=2), Function(x, (x, y))
    b = Function((1 - x**2 - y**2) ** 2 * cos(k * y) / (k**smoothness if smoothness else 2), (x, y))
    points = space.quadrature_points
    w = SOLVES[given](space, space.stiffness(1 + b(points)), -space.gradient_load(state, b(points)))
    return {
        ERROR: space.norm(b(points)),
        "weighted L1 error": space.norm(b(points) * np.sum(state.gradient(points) ** 2, axis=0), p=1),
        GRADIENT: space.seminorm(w),
        STATE: space.nodal_norm(w),
        "largest |a - 1|": np.abs(b(points)).max(),
        "largest |grad a|": np.hypot(*b.gradient(points)).max(),
        "largest |a - 1| on the circle": np.abs(b(space.mesh.p[:, space.mesh.boundary_nodes()])).max(),
        "least du/dx": state.gradient(points)[0].min(),
    }


def laminate(name: str, given: Given, smoothness: int = 1) -> Study:
    """The coefficients are bounded in H^smoothness."""
    instance = (
        f"a' = 1 and u' = x on the disc, with its {given}; "
        f"a = 1 + (1 - r^2)^2 cos(k y) / {['2', 'k', 'k^2'][smoothness]}"
    )
    return Study(f"stability.{name}", partial(perturb, given=given, smoothness=smoothness), [8, 16, 32, 64], instance)


def perturb_by_spokes(trial: Trial, k: int, bounded: bool) -> dict[str, float]:
    """By symmetry one sector, of angle pi/k, stands for the disc. Near the centre w has no flux."""
    polar = skfem.MeshTri1.init_tensor(np.linspace(0.01, 1, 400), np.linspace(0, np.pi / k, 7))
    space = Space(skfem.MeshTri1(polar.p[0] * np.array([np.cos(polar.p[1]), np.sin(polar.p[1])]), polar.t), degree=2)
    (X, Y), state = space.quadrature_points, Function((1 - x**2 - y**2) / 4, (x, y))
    b = 3 * (X**2 + Y**2) * (1 - X**2 - Y**2) * np.cos(k * np.arctan2(Y, X)) / (k if bounded else 2)
    arc = space.basis.get_dofs(lambda middle: np.hypot(*middle) > 0.999).all()
    w = skfem.solve(*skfem.condense(space.stiffness(1 + b), -space.gradient_load(state, b), D=arc))
    gradient, error = (np.sqrt(2 * k) * norm for norm in (space.seminorm(w), space.norm(b)))
    return {"1 / k": 1 / k, "bound over error": gradient**0.5 / error, "largest |a - 1|": np.abs(b).max()}


def spokes(bounded: bool) -> Study:
    instance = f"a' = f = 1 on the disc; a = 1 + 3 r^2 (1 - r^2) cos(k theta) / {'k' if bounded else 2}"
    return Study("stability.spokes", partial(perturb_by_spokes, bounded=bounded), [16, 32, 64, 128, 256], instance)


def bump_at_centre(trial: Trial, width: float, m: int) -> dict[str, float]:
    """With g = cos(m theta) and a radial, u = (r^m + w(r)) cos(m theta), and w solves an equation in r alone."""
    space = Space(skfem.MeshLine(np.r_[np.linspace(0, width, 200)[:-1], np.geomspace(width, 1, 600)]))
    (r,) = space.quadrature_points
    b = width * np.maximum(1 - (r / width) ** 2, 0) ** 2
    form = skfem.BilinearForm(lambda w, v, _: (1 + b) * (w.grad[0] * v.grad[0] + m**2 * w * v / r**2) * r)
    load = skfem.LinearForm(lambda v, _: -b * m * r ** (m - 1) * (v.grad[0] + m * v / r) * r)
    w = space.basis.interpolate(space.solve(form.assemble(space.basis), load.assemble(space.basis)))
    steepest = np.abs(np.diff(b.ravel()) / np.diff(r.ravel())).max()
    return {STATE: (np.pi * space.integral(w**2 * r)) ** 0.5, "largest |a - 1|": b.max(), "largest |grad a|": steepest}


def interior_claims(m: int) -> list[RateClaim]:
    instance = f"a' = 1 and g = cos({m} theta), which has N = {2 * m} extrema; a = 1 + a bump of height and radius rho"
    study = Study(f"stability.interior.m{m}", partial(bump_at_centre, m=m), [2.0**-k for k in range(2, 8)], instance)
    rate = partial(RateClaim, covers=["survey/Theorem 2.3"], study=study, x=STATE, error="largest |a - 1|")
    return [
        rate(
            id=f"{study.name}.bound",
            statement=f"Away from the boundary, the max error has order 1/{4 * (4 * m + 1)} in the state's L2 error.",
            role="as_printed",
            order=1 / (4 * (4 * m + 1)),
            premises=[ADMISSIBLE, LIPSCHITZ],
            mutants=[restated("the exponent 1/2, whatever N", order=1 / 2)],
        ),
        rate(
            id=f"{study.name}.sharp",
            statement=f"On this family the order is exactly 1/{m + 2}: it does fall with the number of extrema.",
            order=1 / (m + 2),
            sharp=True,
            margin=0.02,
            mutants=[restated("the order for one more pair of extrema", order=1 / (m + 3))],
        ),
    ]


def smoothness_claim(r: int, study: Study) -> RateClaim:
    return RateClaim(
        id=f"stability.non_vanishing_gradient.smoothness{r}",
        statement=f"For a bounded in H^{r}, its L2 error has order {r}/{r + 2} in the state's L2 error, and no more.",
        covers=["survey/Remark 3.2"],
        role="as_printed",
        study=study,
        x=STATE,
        error=ERROR,
        order=r / (r + 2),
        sharp=True,
        premises=[ADMISSIBLE, NON_VANISHING_GRADIENT],
        mutants=[restated("the order for one derivative more", order=(r + 1) / (r + 3))],
    )


WITH_FLUX = laminate("neumann", "flux")
CLAIMS = [
    smoothness_claim(1, WITH_FLUX),
    smoothness_claim(2, laminate("smoother", "flux", smoothness=2)),
    RateClaim(
        id="stability.non_vanishing_gradient.exponent",
        statement="Under (2.6) the coefficient's L2 error has order 1/2 in the error of grad u, and no more.",
        covers=["survey/Theorem 2.2"],
        role="as_printed",
        study=WITH_FLUX,
        x=GRADIENT,
        error=ERROR,
        order=1 / 2,
        sharp=True,
        premises=[ADMISSIBLE, LIPSCHITZ, NON_VANISHING_GRADIENT],
        mutants=[restated("the exponent 2/3", order=2 / 3)],
    ),
    RateClaim(
        id="stability.weighted.exponent",
        statement="The L1 error weighted by |grad u|^2 has order at least 1/4 in the state's L2 error.",
        covers=["survey/Lemma 2.1"],
        role="as_printed",
        study=laminate("dirichlet", "boundary values"),
        x=STATE,
        error="weighted L1 error",
        order=1 / 4,
        premises=[
            ADMISSIBLE,
            LIPSCHITZ,
            Premise("a = a' on the boundary", lambda table: table["largest |a - 1| on the circle"].max() < 1e-12),
        ],
        mutants=[
            restated("the exponent 1/2", order=1 / 2),
            restated("no bound on grad a", study=laminate("unbounded", "boundary values", smoothness=0), premises=[]),
        ],
    ),
    *interior_claims(2),
    *interior_claims(3),
    RateClaim(
        id="stability.positivity.needs_H1_bound",
        statement="Remark 2.5 lets the constant of (2.14) depend on L2 norms of a. It needs H1 norms: "
        "here PC(0) holds and a is bounded, yet the bound falls while the error stays.",
        covers=["survey/Remark 2.5"],
        role="counterexample",
        study=spokes(bounded=False),
        x="1 / k",
        error="bound over error",
        order=1 / 2,
        sharp=True,
        premises=[ADMISSIBLE],
        mutants=[restated("the same search with a bounded in H1", study=spokes(bounded=True))],
    ),
]
