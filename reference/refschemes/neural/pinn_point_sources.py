"""The physics-informed network (5.20) for point sources, enriched with the fundamental solution."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from refschemes.fields import Array, integer, real, require
from refschemes.neural.prony import prony
from refschemes.neural.records import NormalsProblem, SmoothState
from refschemes.solvers.networks import Loss, Network, Square, Tensor, Workbench, train


@dataclass(frozen=True, eq=False)
class PointSourceProblem(NormalsProblem):
    """Minimise (5.20) over M strengths c and locations x, and a network v. With u = v + sum_j c[j] Phi(. - x[j]):

          |Laplace v|^2                                 in the domain
        + gamma_d |u - f|^2 + gamma_b |du/dn - g|^2     on the boundary

    Phi is the fundamental solution: -log(r) / (2 pi) for d = 2, and 1 / (4 pi r) for d = 3. The solution's `state` is
    the network v, not u. Each squared norm is the sum over the quadrature points, with their weights.
    """

    boundary_values: Array = real("f at the boundary points", "B")
    boundary_fluxes: Array = real("g at the boundary points", "B")
    gamma_d: float = real("the weight of the term with f")
    gamma_b: float = real("the weight of the term with g")
    guesses: Array = real("G guesses of the locations, inside the domain; the loss has local minima", "G", "M", "d")
    prony: int = integer("1 to start from Prony's method on the data instead, else 0")

    def __post_init__(self) -> None:
        if isinstance(self.prony, bool | np.bool_):
            object.__setattr__(self, "prony", int(self.prony))
        super().__post_init__()
        require(self.points.shape[1] in (2, 3), f"`points` must be N x 2 or N x 3, but has shape {self.points.shape}")
        require(self.prony in (0, 1), f"`prony` must be 0 or 1, not {self.prony}")


@dataclass(frozen=True, eq=False)
class PointSourceSolution(SmoothState):
    strengths: Array = real("the strengths c, in any order", "M")
    locations: Array = real("the locations x, in the same order", "M", "d")


def singular_part(sources: Tensor, points: Tensor, normals: Tensor) -> tuple[Tensor, Tensor]:
    """w = sum_j c[j] Phi(. - x[j]) and dw/dn. Each point has a copy of the sources, which are rows (c, x)."""
    c, offset = sources[..., 0], points[:, None] - sources[..., 1:]
    r, d = offset.norm(dim=2), points.shape[1]
    sphere = 2 * np.pi * (d - 1)
    phi = (-r.log() if d == 2 else 1 / r) / sphere
    phi_n = -(offset * normals[:, None]).sum(dim=2) / r**d / sphere
    return (c * phi).sum(dim=1), (c * phi_n).sum(dim=1)


def free_sources(problem: PointSourceProblem, bench: Workbench) -> Network:
    """The rows (c, x), one after the other. They start from Prony's, or from the guesses with equal strengths."""
    Y, w, g = problem.boundary_points, problem.boundary_weights, problem.boundary_fluxes
    M = problem.guesses.shape[1]
    if problem.prony:
        guesses = prony(Y, problem.boundary_normals, w, problem.boundary_values, g, M)[None]
    else:
        guesses = np.insert(problem.guesses, 0, -w @ g / M, axis=2)
    sizes = np.append(w @ np.abs(g) / M, np.ptp(Y, axis=0))
    return bench.constants(guesses.reshape(len(guesses), -1), like=np.tile(sizes, M))


def loss(problem: PointSourceProblem, bench: Workbench) -> Loss:
    p, (_, M, d) = bench.fields(problem), problem.guesses.shape
    sources, no_inputs = free_sources(problem, bench), p.boundary_points[:, :0]
    sizes = np.append(problem.boundary_values, problem.boundary_fluxes * problem.points.std(axis=0).max())
    v_theta = bench.network(problem.points, like=sizes, steepness=0.3)

    def terms() -> Iterator[Square]:
        v = v_theta(p.boundary_points, order=1)
        v_n = (v.gradient * p.boundary_normals).sum(dim=1)
        w, w_n = singular_part(sources(no_inputs).value.view(-1, M, d + 1), p.boundary_points, p.boundary_normals)
        yield Square(p.weights, v_theta(p.points, order=2).laplacian)  # (5.20)
        yield Square(p.gamma_d * p.boundary_weights, v.value + w - p.boundary_values)
        yield Square(p.gamma_b * p.boundary_weights, v_n + w_n - p.boundary_fluxes)

    return Loss(terms, [v_theta, sources])


def pinn_point_sources(problem: PointSourceProblem, device: str = "cpu") -> PointSourceSolution:
    trained = train(loss, problem, device)
    v_theta, sources = trained.networks
    v = v_theta(trained.validation_points, order=2)
    found = sources(trained.validation_points[:1, :0]).value.view(problem.guesses.shape[1], -1)
    return trained.solution(PointSourceSolution, v.value, v.gradient, v.laplacian, found[:, 0], found[:, 1:])
