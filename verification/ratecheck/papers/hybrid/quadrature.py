"""(4.8) and Lemmas 4.4 and 4.5, on the reference's rule Q_h. h_n is the largest diameter of a sub-simplex."""

from functools import partial
from math import factorial
from typing import Any

import numpy as np
from hypothesis import strategies as st
from scipy.linalg import expm

from ratecheck.claims import Claim, RateClaim, Study, Trial, restated
from ratecheck.claims.inequalities import inequality, smaller_constant
from ratecheck.instances.domains import GAUSS
from ratecheck.instances.meshes import irregular_mesh, uniform_mesh
from ratecheck.papers.hybrid.network_bounds import ALIGNED, INSTANCE, NETWORKS, drawn
from refschemes.fields import Array
from refschemes.solvers.elements.vertex_rule import subdivide, vertex_rule
from refschemes.solvers.networks.start import as_tensor


class Simplices:
    def __init__(self, points: Array, cells: Any, n: int) -> None:
        self.corners, self.d = points[cells], points.shape[1]
        self.volumes = np.abs(np.linalg.det(self.corners[:, 1:] - self.corners[:, :1])) / factorial(self.d)
        self.nodes, _, self.means = vertex_rule(points, cells, n)
        barycentric, parts = subdivide(self.d, n)
        small = (barycentric @ self.corners)[:, parts]
        self.h = float(np.linalg.norm(small[:, :, None] - small[:, :, :, None], axis=-1).max())

    def wave_errors(self, k: Array, phase: float) -> Array:
        """Of the mean of cos(k.x + phase) on each cell. The exact one is a divided difference of exp."""
        bidiagonal = 1j * (self.corners @ k + phase)[:, None] * np.eye(self.d + 1) + np.eye(self.d + 1, k=1)
        return factorial(self.d) * expm(bidiagonal)[:, 0, -1].real - self.means @ np.cos(self.nodes @ k + phase)

    def bowl_errors(self) -> Array:
        """The same for |x|^2 / 2."""
        exact = (self.corners**2).sum(axis=(1, 2)) + (self.corners.sum(axis=1) ** 2).sum(axis=1)
        return (exact / ((self.d + 1) * (self.d + 2)) - self.means @ (self.nodes**2).sum(axis=1)) / 2


def mesh_of(trial: Trial, d: int, n: int, regular: bool = True, cells: int = 2) -> Simplices:
    mesh = uniform_mesh(d, cells) if regular else irregular_mesh(d, cells, trial.rng)
    return Simplices(mesh.p.T, mesh.t.T, n)


def rule_ratio(trial: Trial, d: int, n: int, skew: float, wave: float, frequency: float, phase: float) -> float:
    regular = np.linalg.svd(np.eye(d + 1) - 1 / (d + 1))[0][:, :d]
    K = Simplices(regular + skew * trial.common_rng.uniform(-0.3, 0.3, regular.shape), np.arange(d + 1)[None], n)
    error = (1 - wave) * K.bowl_errors() + wave * K.wave_errors(np.full(d, frequency / d**0.5), phase) / frequency**2
    return abs(error[0]) / (d / (4 * (d + 2)) * K.h**2)  # the Hessian's norm is at most 1


def h2_ratio(trial: Trial, n: int, wave: float, frequency: float, phase: float) -> float:
    K, rule = mesh_of(trial, 1, n, cells=1), GAUSS.box([(0, 1)], [60])
    error = (1 - wave) * K.bowl_errors() + wave * K.wave_errors(np.array([frequency]), phase) / frequency**2
    return abs(error[0]) / (K.h**2 * rule.norm(1 - wave - wave * np.cos(frequency * rule.x[0] + phase)) / 120**0.5)


def form_ratio(trial: Trial, k: int, d: int, n: int, regular: bool, resonance: float, phase: float) -> float:
    """Gradients are constant on cells, so the worst cell bounds the form for all v and w."""
    mesh = mesh_of(trial, d, n, regular, cells=1 if regular else 2)
    frequency, constant = resonance / mesh.h, [(d / (2 * (d + 2))) ** 0.5, d / (4 * (d + 2))][k - 1]
    errors = mesh.wave_errors(np.full(d, frequency / d**0.5), phase)
    return float(np.abs(errors).max() / (constant * resonance**k))


def penalty_ratio(trial: Trial, n: int, **shape: Any) -> float:
    d, L, W, R = shape["d"], shape["depth"], shape["width"], shape["RW"] / shape["width"]
    network, mesh, rule = (
        drawn(trial.common_rng, **shape),
        mesh_of(trial, d, n, cells=1),
        GAUSS.box([(0, 1)] * d, [24] * d),
    )
    at_nodes, fine = (network(as_tensor(points), order=1).gradient.numpy() for points in (mesh.nodes, rule.points))
    error = rule.square(fine) - mesh.volumes @ mesh.means @ (at_nodes**2).sum(axis=1)
    return abs(error) / (25 * d**3 / (27 * (d + 2)) * mesh.h**2 * (R**L * W ** (L - 1)) ** 4)


def refinement(trial: Trial, n: int, d: int) -> dict[str, float]:
    """The rough coefficient has Lipschitz constant 1, and a crest on every node."""
    mesh, width = mesh_of(trial, d, n, cells=1), 2.0**-n
    smooth, rough = (
        mesh.wave_errors(np.arange(1.0, d + 1) / d, 0.3),
        mesh.wave_errors(2 * np.pi / width * np.eye(d)[0], 0),
    )
    return {
        "h": width,
        "error of the integral": abs(mesh.volumes @ smooth),
        "error of the form, smooth": np.abs(smooth).max(),
        "error of the form, rough": np.abs(rough).max() * width / (2 * np.pi),
    }


def rates(d: int) -> list[Claim]:
    name = f"hybrid.quadrature.{d}d"
    study = Study(name, partial(refinement, d=d), range(1, [8, 7, 5][d - 1]), "cosine waves on the unit cube; h = 2^-n")
    rate = partial(RateClaim, study=study, role="as_printed", sharp=True, margin=0.2, floor=0)
    return [
        rate(
            id=f"{name}.{suffix}",
            statement=f"{what} has order exactly {order} in the size of the sub-simplices.",
            covers=[f"survey/{key}"],
            error=error,
            order=order,
            mutants=[restated("one order more", order=order + 1)],
        )
        for suffix, what, key, error, order in [
            ("order", "The error of Q_h", "(4.8)", "error of the integral", 2),
            (
                "smooth_form_order",
                "For a smooth coefficient the form's error",
                "Lemma 4.4",
                "error of the form, smooth",
                2,
            ),
            (
                "rough_form_order",
                "For the worst Lipschitz one the form's error",
                "Lemma 4.4",
                "error of the form, rough",
                1,
            ),
        ]
    ]


SUBDIVISIONS, PHASE = st.integers(0, 2), st.floats(0, 2 * np.pi)
WAVES = {"n": SUBDIVISIONS, "wave": st.floats(0, 1), "frequency": st.floats(0.5, 20), "phase": PHASE}
BOWL = {"n": 0, "wave": 0.0, "frequency": 1.0, "phase": 0.0}
lemma = partial(inequality, role="as_printed", draws=60)
CLAIMS = [
    *(
        lemma(
            id=f"hybrid.quadrature.{d}d.bound",
            statement="The error of Q_h is at most d/(4(d+2)) h_n^2 sup |D^2 v| times the volume.",
            covers=["survey/(4.8)"],
            instance="a paraboloid plus a plane wave, on regular and skewed simplices",
            measure=partial(rule_ratio, d=d),
            given=WAVES | {"skew": st.floats(0, 1)},
            examples=[BOWL | {"skew": 0.0}],
            mutants=[smaller_constant(0.95)],
        )
        for d in (1, 2, 3)
    ),
    lemma(
        id="hybrid.quadrature.1d.h2_bound",
        statement="On the unit interval the error of Q_h is at most h_n^2 |v''| / sqrt(120), in the L2 norm.",
        covers=["survey/(4.8)"],
        instance="a parabola plus a wave",
        measure=h2_ratio,
        given=WAVES,
        examples=[BOWL],
        mutants=[smaller_constant(0.9)],
    ),
    *(
        lemma(
            id=f"hybrid.quadrature.form_bound.k{k}",
            statement=f"The error of the bilinear form is at most {bound} |grad v| |grad w|.",
            covers=["survey/Lemma 4.4"],
            instance="plane waves, from smooth to resonant with the nodes, on regular and irregular meshes",
            measure=partial(form_ratio, k=k),
            given={
                "d": st.integers(1, 3),
                "n": SUBDIVISIONS,
                "regular": st.booleans(),
                "resonance": st.floats(0.1, 8),
                "phase": PHASE,
            },
            examples=[{"d": 1, "n": 0, "regular": True, "resonance": resonance, "phase": -resonance / 2}],
            mutants=[smaller_constant(reached)],
        )
        for k, bound, resonance, reached in [
            (1, "sqrt(d/(2(d+2))) h_n Lip(a)", 4.0, 0.5),
            (2, "d/(4(d+2)) h_n^2 sup |D^2 a|", 0.1, 0.95),
        ]
    ),
    lemma(
        id="hybrid.quadrature.penalty_bound",
        statement="On the unit cube, Q_h(|grad v|^2) is within 25 d^3/(27(d+2)) h_n^2 (R^L W^(L-1))^4 of the integral.",
        covers=["survey/Lemma 4.5"],
        instance=INSTANCE.replace("[-1, 1]", "[0, 1]"),
        measure=penalty_ratio,
        given=NETWORKS | {"n": SUBDIVISIONS, "d": st.integers(1, 2), "RW": st.floats(2, 5), "width": st.integers(2, 4)},
        examples=[ALIGNED | {"n": 0, "RW": 2.0, "width": 2, "bias": -0.5}],
        mutants=[smaller_constant(0.05)],
    ),
    *(claim for d in (1, 2, 3) for claim in rates(d)),
]
