"""The physics-informed network (5.20) for point sources, enriched with the fundamental solution."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.linalg import lstsq
from scipy.linalg import hankel

from refschemes.fields import Array, integer, real, require
from refschemes.neural import backend as torch
from refschemes.neural.backend import Tensor
from refschemes.neural.loss import Loss
from refschemes.neural.network import constants
from refschemes.neural.problem import NormalsProblem
from refschemes.neural.solution import SmoothState, solution_of
from refschemes.neural.start import Workbench
from refschemes.neural.trainer import keep_best, train


@dataclass(frozen=True, eq=False)
class PointSourceProblem(NormalsProblem):
    """Minimise (5.20) over M strengths c and locations x, and a network v, where u = v + sum_j c[j] Phi(. - x[j]):

    |Laplace v|^2 + gamma_d |u - f|^2 + gamma_b |du/dn - g|^2, the last two on the boundary. Phi is the
    fundamental solution: -log(r) / (2 pi) for d = 2, and 1 / (4 pi r) for d = 3. The solution's state is v.
    """

    boundary_values: Array = real("f at the boundary points", "B")
    boundary_fluxes: Array = real("g at the boundary points", "B")
    gamma_d: float = real("the weight of f")
    gamma_b: float = real("the weight of g")
    guesses: Array = real("G guesses of the locations, inside the domain; the loss has local minima", "G", "M", "d")
    prony: int = integer("1 to start from Prony's method on the data instead, else 0")

    def __post_init__(self) -> None:
        super().__post_init__()
        require(self.points.shape[1] in (2, 3), f"`points` must be N x 2 or N x 3, but has shape {self.points.shape}")
        require(self.prony in (0, 1), f"`prony` must be 0 or 1, not {self.prony}")


@dataclass(frozen=True, eq=False)
class PointSourceSolution(SmoothState):
    strengths: Array = real("c, in any order", "M")
    locations: Array = real("x, in the same order", "M", "d")


def singular_part(sources: Tensor, points: Tensor, normals: Tensor) -> tuple[Tensor, Tensor]:
    """w and dw/dn. Each point has a copy of the sources, which are rows (c, x)."""
    c, offset = sources[..., 0], points[:, None] - sources[..., 1:]
    r, d = offset.norm(dim=2), points.shape[1]
    sphere = 2 * np.pi * (d - 1)
    w, flux = -r.log() if d == 2 else 1 / r, -(offset * normals[:, None]).sum(dim=2) / r**d
    return (c * w).sum(dim=1) / sphere, (c * flux).sum(dim=1) / sphere


def prony(problem: PointSourceProblem) -> Array:
    """For harmonic h, the integral of f dh/dn - g h is the sum of c h(x). Here h = z^m and x3 z^m, z = x1 + i x2."""
    Y, normals, M = problem.boundary_points, problem.boundary_normals, problem.guesses.shape[1]
    f, g = problem.boundary_weights * problem.boundary_values, problem.boundary_weights * problem.boundary_fluxes
    h = np.vander(Y[:, 0] + 1j * Y[:, 1], 2 * M, increasing=True)
    dh = np.roll(h, 1, axis=1) * np.arange(2 * M) * (normals[:, :1] + 1j * normals[:, 1:2])
    moments = f @ dh - g @ h
    z = np.roots([1, *lstsq(hankel(moments[:M], moments[M - 1 : -1]), -moments[M:])[0][::-1]])
    powers = np.vander(z, 2 * M, increasing=True).T
    c = lstsq(powers, moments)[0].real
    heights = lstsq(
        powers * c, dh.T @ (f[:, None] * Y[:, 2:]) + h.T @ (f[:, None] * normals[:, 2:] - g[:, None] * Y[:, 2:])
    )
    return np.c_[c, z.real, z.imag, heights[0].real]


def pinn_point_sources(problem: PointSourceProblem, device: str = "cpu") -> PointSourceSolution:
    bench, (_, M, d) = Workbench(problem.seed, device), problem.guesses.shape
    p, w, w_b = bench.fields(problem), bench.root(problem.weights), bench.root(problem.boundary_weights)
    strength = -problem.boundary_weights @ problem.boundary_fluxes / M
    starts = [prony(problem)] if problem.prony else np.insert(problem.guesses, 0, strength, axis=2)
    sources, no_inputs = constants(bench.tensor(starts[0].ravel())), p.boundary_points[:, :0]
    v_theta = bench.network(problem.points, problem.hidden, like=problem.boundary_values, steepness=0.3)

    def residuals() -> Iterator[Tensor]:
        v, copies = v_theta(p.boundary_points, order=1), sources(no_inputs).value.view(-1, M, d + 1)
        value, flux = singular_part(copies, p.boundary_points, p.boundary_normals)
        yield w * v_theta(p.points, order=2).laplacian
        yield p.gamma_d**0.5 * w_b * (v.value + value - p.boundary_values)
        yield p.gamma_b**0.5 * w_b * ((v.gradient * p.boundary_normals).sum(dim=1) + flux - p.boundary_fluxes)

    loss = Loss(residuals, v_theta, sources)
    if problem.prony:  # the network catches up first, or its error would throw the sources off
        train(Loss(residuals, v_theta), problem.target, steps=8)
    else:
        keep_best(loss, [torch.cat([v_theta.theta, bench.tensor(start.ravel())]) for start in starts], steps=20)
    training = train(loss, problem.target)
    v, found = v_theta(p.validation_points, order=2), sources.theta.view(M, d + 1)
    return solution_of(training, PointSourceSolution, v.value, v.gradient, v.laplacian, found[:, 0], found[:, 1:])
