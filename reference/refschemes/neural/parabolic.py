"""The physics-informed network (5.15) for the source f(x) g(t) of a heat equation."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from refschemes.fields import Array, Record, real, require
from refschemes.neural.backend import Tensor
from refschemes.neural.loss import Loss
from refschemes.neural.network import Jet
from refschemes.neural.problem import BoundaryProblem
from refschemes.neural.solution import solution_of
from refschemes.neural.start import Workbench, lowest_eigenvalue
from refschemes.neural.trainer import train


@dataclass(frozen=True, eq=False)
class ParabolicProblem(BoundaryProblem):
    """Minimise (5.15) over networks f(x) and u(x, t). With r = u_t - Laplace u - f g, and all norms in L2:

    |Laplace (u(T) - z)|^2 + gamma_d (|r|^2 + |r_t|^2) + gamma_b (|u|^2 + |u_t|^2 + |u_tt|^2 on the boundary)
    + gamma_i (|u|^2 + |grad u|^2 + |Laplace u|^2 at t = 0). A point is (x, t), with the time last; the domain
    is the space-time cylinder and the boundary its side.
    """

    profile: Array = real("g at the points", "N")
    profile_rate: Array = real("its time derivative", "N")
    space_points: Array = real("quadrature points in space, for the times 0 and T", "S", "d-1")
    space_weights: Array = real("their weights", "S")
    data_laplacian: Array = real("Laplace z at these", "S")
    final_time: float = real("T")
    gamma_d: float = real("the weight of the equation")
    gamma_b: float = real("the weight of the boundary")
    gamma_i: float = real("the weight of the initial value")

    def __post_init__(self) -> None:
        super().__post_init__()
        require(self.final_time > 0, f"`final_time` must be positive, not {self.final_time}")
        fits = self.space_points.shape[1] == self.points.shape[1] - 1
        require(fits, "`space_points` must have one column less than `points`, whose last is the time")


@dataclass(frozen=True, eq=False)
class ParabolicSolution(Record):
    source: Array = real("f at the place of each validation point", "V")
    state: Array = real("u at the validation points", "V")
    state_gradient: Array = real("its derivatives in space, then in time", "V", "d")
    state_laplacian: Array = real("its Laplacian in space", "V")
    state_tt: Array = real("its second time derivative", "V")
    state_laplacian_t: Array = real("the time derivative of its Laplacian", "V")


def pinn_parabolic(problem: ParabolicProblem, device: str = "cpu") -> ParabolicSolution:
    bench, t = Workbench(problem.seed, device), problem.space_points.shape[1]
    p, w, w_b = bench.fields(problem), bench.root(problem.weights), bench.root(problem.boundary_weights)
    w_s, space = bench.root(problem.space_weights), problem.space_points
    first, last = (bench.tensor(np.c_[space, np.full(len(space), time)]) for time in (0, problem.final_time))
    state = problem.data_laplacian / lowest_eigenvalue(space)
    f_theta = bench.network(space, problem.hidden[:1], like=problem.data_laplacian)
    u_kappa = bench.network(problem.points, problem.hidden, like=state, steepness=0.6)
    places = p.points[:, :t]
    in_space, in_both = [(i, i) for i in range(t)], [(t, t), *((i, i, t) for i in range(t))]

    def laplacian(u: Jet, *time: int) -> Tensor:
        return sum(u[i, i, *time] for i in range(t))

    def residuals() -> Iterator[Tensor]:
        f, u = f_theta(places).value, u_kappa.jet(p.points, *in_both)
        rim, initial = u_kappa.jet(p.boundary_points, (t, t)), u_kappa.jet(first, *in_space)
        yield w_s * (laplacian(u_kappa.jet(last, *in_space)) - p.data_laplacian)
        yield p.gamma_d**0.5 * w * (u[t] - laplacian(u) - f * p.profile)
        yield p.gamma_d**0.5 * w * (u[t, t] - laplacian(u, t) - f * p.profile_rate)
        for term in (rim.value, rim[t], rim[t, t]):
            yield p.gamma_b**0.5 * w_b * term
        for term in (initial.value, *initial.gradient.T, laplacian(initial)):
            yield p.gamma_i**0.5 * w_s * term

    training = train(Loss(residuals, f_theta, u_kappa), problem.target)
    f, u = f_theta(p.validation_points[:, :t]).value, u_kappa.jet(p.validation_points, *in_both)
    return solution_of(training, ParabolicSolution, f, u.value, u.gradient, laplacian(u), u[t, t], laplacian(u, t))
