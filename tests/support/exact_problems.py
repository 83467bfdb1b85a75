"""For each trained scheme, a small problem with exact data in any units, and the answer that it must get."""

from dataclasses import dataclass

import numpy as np
from numpy.polynomial.legendre import leggauss

from refschemes import neural

LINE = np.linspace(0.1, 0.9, 5)


@dataclass(frozen=True)
class Case:
    length: float = 1
    size: float = 1  # of the unknown
    state: float = 1  # the size of the state, where that is free
    weight: float = 1  # multiplies every weight of the loss
    start: float = 0.7  # relative to the size
    wave: float = 0  # the coefficient is size (2 + wave sin(3 x / length))
    seed: int = 0

    def settings(self, points, hidden=(8,)):
        return {"hidden": hidden, "seed": self.seed, "target": 0, "validation_points": points}

    def a(self, s):
        return self.size * (2 + self.wave * np.sin(3 * s))

    def u(self, s):
        """The state, its derivative and -(a u')', at x = s length."""
        slope, bend = self.state * (1 - 2 * s) / self.length, -2 * self.state / self.length**2
        da = 3 * self.size * self.wave * np.cos(3 * s) / self.length
        return self.state * s * (1 - s), slope, -da * slope - self.a(s) * bend

    def box(self):
        start = self.start * self.size
        return {"lower": min(0.1 * self.size, start / 2), "upper": max(10 * self.size, 2 * start), "start": start}


def gauss(n):
    nodes, weights = leggauss(n)
    return (nodes + 1) / 2, weights / 2


def rod(case, n=32):
    s = np.linspace(0, 1, n + 1)
    u, _, f = case.u(s)
    return {"points": case.length * s, "cells": np.c_[:n, 1 : n + 1], "boundary": [0, n], "source": f, "data": u}


def interval(case):
    s, w = gauss(24)
    ends = {"boundary_points": [[0], [case.length]], "boundary_weights": [1, 1]}
    return s, {"points": case.length * s[:, None], "weights": case.length * w, **ends}


def berg_nystrom(case):
    given = rod(case) | case.settings(case.length * LINE)
    return neural.BergNystromProblem(**given, start=case.box()["start"], subdivisions=0), "coefficient", case.a(LINE)


def hybrid_fem(case):
    given = rod(case) | case.settings(case.length * LINE) | case.box()
    return neural.HybridProblem(**given, subdivisions=0, gamma=1e-9 * case.weight), "coefficient", case.a(LINE)


def badia_martin(case):
    given = rod(case) | case.settings(case.length * LINE) | {"start": case.box()["start"]}
    return neural.BadiaMartinProblem(**given, gamma=0.01 * case.weight), "coefficient", case.a(LINE)


def mitusch(case):
    """A steady state."""
    given, step = rod(case, 16), case.length**2 / case.size / 10
    given |= {name: np.tile(given[name], (3, 1)) for name in ("source", "data")}
    rows = np.c_[case.length * LINE, np.full(5, step), case.u(LINE)[0]]
    problem = neural.MituschProblem(**given, **case.settings(rows, [4]), step=step, start=case.box()["start"])
    return problem, "coefficient", case.a(LINE)


def huang(case):
    """A triangle under three constant strains."""
    corners = np.array([[0, 0], [1, 0], [0, 1]])
    C = case.size * np.array([[3, 1, 0.5], [1, 2, 0.4], [0.5, 0.4, 1]])
    (x, y), (n_x, n_y) = corners.T, np.array([[-1, 1, 0], [-1, 0, 1]]) / 2
    displacements = case.state * np.array([np.r_[x, 0 * x], np.r_[0 * x, y], np.r_[y, x] / 2])
    loads = [case.state * np.r_[xx * n_x + xy * n_y, xy * n_x + yy * n_y] for xx, yy, xy in C]
    given = case.settings([[case.length / 3] * 2]) | {"points": case.length * corners, "cells": [[0, 1, 2]]}
    problem = neural.HuangProblem(**given, displacements=displacements, loads=loads)
    return problem, "tensor", C[[0, 1, 2, 0, 0, 1], [0, 1, 2, 1, 2, 2]][None]


def ellipse(case, angles):
    """States and dynamics, whose components have the sizes `size` and `state`. The length is the unit of time."""
    sizes = np.array([case.size, case.state])
    cos, sin = np.cos(angles), np.sin(angles)
    return sizes * np.stack([cos, sin], axis=-1), sizes * np.stack([-sin, cos], axis=-1) / case.length


BDF2 = {"alpha": [1.5, -2, 0.5], "beta": [1, 0, 0]}


def multistep_network(case):
    states, (points, truth) = ellipse(case, np.linspace(0, 3, 61))[0], ellipse(case, 3 * LINE)
    problem = neural.TrajectoryProblem(states, 0.05 * case.length, **BDF2, order=2, **case.settings(points))
    return problem, "dynamics", truth


def flow_network(case):
    windows = ellipse(case, np.linspace(0, 3, 40)[:, None] - [0, 0.05, 0.1])[0]
    points, truth = ellipse(case, 3 * LINE)
    problem = neural.FlowProblem(**case.settings(points), windows=windows, step=0.05 * case.length, **BDF2)
    return problem, "dynamics", truth


def for_a_coefficient(case):
    s, given = interval(case)
    z, dz, f = case.u(s)
    given |= case.settings(case.length * LINE[:, None], [6]) | case.box()
    return z, given | {"source": f, "data_gradient": dz, "gamma_a": 1e-7 * case.weight, "gamma_b": case.weight}


def pinn_diffusion(case):
    z, given = for_a_coefficient(case)
    problem = neural.PinnDiffusionProblem(**given, boundary_normals=[[-1], [1]], data=z, gamma_d=0.01 * case.weight)
    return problem, "coefficient", case.a(LINE)


def mixed_least_squares(case):
    ends = np.array([0, 1])
    flux = (case.a(ends) * case.u(ends)[1])[:, None]
    problem = neural.MixedProblem(**for_a_coefficient(case)[1], boundary_flux=flux, gamma_sigma=0.1 * case.weight)
    return problem, "coefficient", case.a(LINE)


def pinn_continuation(case):
    """u = size sin(2 x / length), observed on the left half."""
    s, w = gauss(24)
    problem = neural.ContinuationProblem(
        **case.settings(case.length * LINE[:, None]),
        points=case.length * s,
        weights=case.length * w,
        source=4 * case.size * np.sin(2 * s) / case.length**2,
        data_points=case.length * s / 2,
        data_weights=case.length * w / 2,
        data=case.size * np.sin(s),
        gamma=0.01 * case.weight,
    )
    return problem, "state", case.size * np.sin(2 * LINE)


def pinn_control(case):
    """u and p are multiples of the lowest mode, and the source is 0."""
    s, given = interval(case)
    mu = (np.pi / case.length) ** 2
    problem = neural.ControlProblem(
        **given | case.settings(case.length * LINE[:, None], [6]),
        source=0 * s,
        desired=2 * case.size * np.sin(np.pi * s),
        cost=mu**-2,
        gamma_i=case.weight,
        gamma_u=1,
        gamma_p=case.weight,
    )
    return problem, "state", case.size * np.sin(np.pi * LINE)


def pinn_parabolic(case):
    """f is the lowest mode and g the constant `state`, until the time in which that mode decays by e."""
    (s, w), (r, v), T = gauss(10), gauss(6), (case.length / np.pi) ** 2
    problem = neural.ParabolicProblem(
        **case.settings(np.c_[case.length * LINE, T * LINE], [6, 6]),
        points=np.c_[np.repeat(case.length * s, 6), np.tile(T * r, 10)],
        weights=np.kron(case.length * w, T * v),
        boundary_points=np.c_[np.repeat([0, case.length], 6), np.tile(T * r, 2)],
        boundary_weights=np.tile(T * v, 2),
        profile=np.full(60, case.state),
        profile_rate=np.zeros(60),
        space_points=case.length * s,
        space_weights=case.length * w,
        data_laplacian=case.size * case.state * np.expm1(-1) * np.sin(np.pi * s),
        final_time=T,
        gamma_d=case.weight,
        gamma_b=1,
        gamma_i=case.weight,
    )
    return problem, "source", case.size * np.sin(np.pi * LINE)


def pinn_point_sources(case):
    """One source in a disc away from the origin, with the regular part `size` x / length."""
    (r, w), angles = gauss(4), np.linspace(0, 2 * np.pi, 24, endpoint=False)
    centre, place, normals = np.array([3, 1]), np.array([0.3, 0.2]), np.c_[np.cos(angles), np.sin(angles)]
    distances = np.linalg.norm(normals - place, axis=1)
    flux = -np.sum((normals - place) * normals, axis=1) / distances**2 / (2 * np.pi) + normals[:, 0]
    problem = neural.PointSourceProblem(
        **case.settings(case.length * centre[None]),
        points=case.length * (centre + np.kron(r[:, None], normals[::2])),
        weights=case.length**2 * np.repeat(r * w, 12) * np.pi / 6,
        boundary_points=case.length * (centre + normals),
        boundary_weights=np.full(24, case.length * np.pi / 12),
        boundary_normals=normals,
        boundary_values=case.size * (normals[:, 0] - np.log(case.length * distances) / (2 * np.pi)),
        boundary_fluxes=case.size * flux / case.length,
        gamma_d=case.weight,
        gamma_b=1,
        guesses=case.length * (centre + np.array([[[0, 0]], [[-0.3, 0.3]]])),
        prony=case.seed % 2,
    )
    return problem, "locations", case.length * (centre + place)[None]


WITH_A_START = [berg_nystrom, hybrid_fem, badia_martin, mitusch, pinn_diffusion, mixed_least_squares]
OTHERS = [huang, multistep_network, flow_network, pinn_continuation, pinn_control, pinn_parabolic, pinn_point_sources]
EXACT = {pose.__name__: pose for pose in WITH_A_START + OTHERS}
