"""The physics-informed network (5.15) for the source f(x) g(t) of a heat equation."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from refschemes.fields import Array, real, require
from refschemes.neural.records import BoundaryProblem, TrainedSolution
from refschemes.solvers.networks import Jet, Loss, Network, Square, Tensor, Workbench, lowest_eigenvalue, train


@dataclass(frozen=True, eq=False)
class ParabolicProblem(BoundaryProblem):
    """Minimise (5.15) over networks for the source f(x) and the state u(x, t). With r = u_t - Laplace u - f g, it is

          |Laplace u - Laplace z|^2                         at t = T
        + gamma_d (|r|^2 + |r_t|^2)                         in the domain
        + gamma_b (|u|^2 + |u_t|^2 + |u_tt|^2)              on the boundary
        + gamma_i (|u|^2 + |grad u|^2 + |Laplace u|^2)      at t = 0

    A point is (x, t), with the time last, so d counts the time too. The domain is the space-time cylinder, and the
    boundary is its side. Both grad and Laplace act in space only.
    Each squared norm is the sum over the quadrature points, with their weights.
    """

    profile: Array = real("g at the points", "N")
    profile_rate: Array = real("its time derivative", "N")
    space_points: Array = real("quadrature points in space, for the times 0 and T", "S", "d-1")
    space_weights: Array = real("their weights", "S")
    data_laplacian: Array = real("Laplace z at the space points", "S")
    final_time: float = real("the time T at which z is observed")
    gamma_d: float = real("the weight of the equation")
    gamma_b: float = real("the weight of the boundary term")
    gamma_i: float = real("the weight of the initial value")

    def __post_init__(self) -> None:
        super().__post_init__()
        require(self.final_time > 0, f"`final_time` must be positive, not {self.final_time}")
        fits = self.space_points.shape[1] == self.points.shape[1] - 1
        require(fits, "`space_points` must have one column less than `points`, whose last is the time")


@dataclass(frozen=True, eq=False)
class ParabolicSolution(TrainedSolution):
    source: Array = real("f at the place of each validation point", "V")
    state: Array = real("u at the validation points", "V")
    state_gradient: Array = real("its derivatives in space, then in time", "V", "d")
    state_laplacian: Array = real("its Laplacian in space", "V")
    state_tt: Array = real("its second time derivative", "V")
    state_laplacian_t: Array = real("the time derivative of its Laplacian", "V")


def laplacian(u: Jet, t: int, *further: int) -> Tensor:
    """In space, whose axes come before the time axis t; differentiated along the `further` axes."""
    return sum(u[i, i, *further] for i in range(t))


def for_the_equation(u_kappa: Network, points: Tensor, t: int) -> Jet:
    """With u_tt and the time derivative of the Laplacian, and all of lower order."""
    return u_kappa.jet(points, (t, t), *((i, i, t) for i in range(t)))


def loss(problem: ParabolicProblem, bench: Workbench) -> Loss:
    p, space = bench.fields(problem), problem.space_points
    t, places = space.shape[1], p.points[:, :-1]
    at_0, at_T = (bench.tensor(np.insert(space, t, time, axis=1)) for time in (0, problem.final_time))
    mu = lowest_eigenvalue(space)
    response = (np.abs(problem.profile).mean() or 1) * min(1, mu * problem.final_time)  # about -Laplace u(T) / f
    f_theta = bench.network(space, like=problem.data_laplacian / response, depth=1)
    u_kappa = bench.network(problem.points, like=problem.data_laplacian / mu, steepness=0.6)

    def terms() -> Iterator[Square]:
        f = f_theta(places).value
        u = for_the_equation(u_kappa, p.points, t)
        rim = u_kappa.jet(p.boundary_points, (t, t))
        first, last = (u_kappa.jet(x, *((i, i) for i in range(t))) for x in (at_0, at_T))
        r = u[t] - laplacian(u, t) - f * p.profile
        r_t = u[t, t] - laplacian(u, t, t) - f * p.profile_rate
        yield Square(p.space_weights, laplacian(last, t) - p.data_laplacian)  # E_u of (5.15)
        yield Square(p.gamma_d * p.weights, r, r_t)  # E_d
        yield Square(p.gamma_b * p.boundary_weights, rim.value, rim[t], rim[t, t])  # E_b
        yield Square(p.gamma_i * p.space_weights, first.value, first.gradient, laplacian(first, t))  # E_i

    return Loss(terms, [f_theta, u_kappa])


def pinn_parabolic(problem: ParabolicProblem, device: str = "cpu") -> ParabolicSolution:
    trained, t = train(loss, problem, device), problem.space_points.shape[1]
    f_theta, u_kappa = trained.networks
    f = f_theta(trained.validation_points[:, :t]).value
    u = for_the_equation(u_kappa, trained.validation_points, t)
    return trained.solution(ParabolicSolution, f, u.value, u.gradient, laplacian(u, t), u[t, t], laplacian(u, t, t))
