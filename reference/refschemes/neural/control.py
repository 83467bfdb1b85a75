"""The physics-informed network for the optimality system (5.31) of elliptic optimal control."""

from collections.abc import Iterator
from dataclasses import dataclass

from refschemes.fields import Array, real, require
from refschemes.neural.backend import Tensor
from refschemes.neural.loss import Loss
from refschemes.neural.problem import BoundaryProblem
from refschemes.neural.solution import SmoothState, solution_of
from refschemes.neural.start import Workbench, lowest_eigenvalue
from refschemes.neural.trainer import train


@dataclass(frozen=True, eq=False)
class ControlProblem(BoundaryProblem):
    """Minimise the loss after (5.31) over networks u and p; the control is then -p / lambda:

    |Laplace u + f - p / lambda|^2 + gamma_i |Laplace p + u - u_d|^2 + gamma_u |u|^2 + gamma_p |p|^2, the last
    two on the boundary.
    """

    source: Array = real("f at the points", "N")
    desired: Array = real("u_d at the points", "N")
    cost: float = real("lambda, the cost of the control")
    gamma_i: float = real("the weight of the adjoint equation")
    gamma_u: float = real("the weight of u on the boundary")
    gamma_p: float = real("the weight of p on the boundary")

    def __post_init__(self) -> None:
        super().__post_init__()
        require(self.cost > 0, f"`cost` must be positive, not {self.cost}")


@dataclass(frozen=True, eq=False)
class ControlSolution(SmoothState):
    costate: Array = real("p", "V")
    costate_gradient: Array = real("its gradient", "V", "d")
    costate_laplacian: Array = real("its Laplacian", "V")


def pinn_control(problem: ControlProblem, device: str = "cpu") -> ControlSolution:
    bench = Workbench(problem.seed, device)
    given, w, w_b = bench.fields(problem), bench.root(problem.weights), bench.root(problem.boundary_weights)
    mu, cost = lowest_eigenvalue(problem.points), problem.cost
    # Their sizes, if the lowest mode prevails.
    u_size = (problem.desired + cost * mu * problem.source) / (1 + cost * mu**2)
    p_size = cost * (problem.source - mu * problem.desired) / (1 + cost * mu**2)
    u_theta = bench.network(problem.points, problem.hidden, like=u_size, steepness=0.5)
    p_kappa = bench.network(problem.points, problem.hidden, like=p_size, steepness=0.5)

    def residuals() -> Iterator[Tensor]:
        u, p = u_theta(given.points, order=2), p_kappa(given.points, order=2)
        yield w * (u.laplacian + given.source - p.value / given.cost)
        yield given.gamma_i**0.5 * w * (p.laplacian + u.value - given.desired)
        yield given.gamma_u**0.5 * w_b * u_theta(given.boundary_points).value
        yield given.gamma_p**0.5 * w_b * p_kappa(given.boundary_points).value

    training = train(Loss(residuals, u_theta, p_kappa), problem.target)
    u, p = u_theta(given.validation_points, order=2), p_kappa(given.validation_points, order=2)
    return solution_of(training, ControlSolution, u.value, u.gradient, u.laplacian, p.value, p.gradient, p.laplacian)
