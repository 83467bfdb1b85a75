"""The physics-informed network for the optimality system (5.31) of elliptic optimal control."""

from collections.abc import Iterator
from dataclasses import dataclass

from refschemes.fields import Array, real, require
from refschemes.neural.records import BoundaryProblem, SmoothState
from refschemes.solvers.networks import Loss, Square, Workbench, lowest_eigenvalue, train


@dataclass(frozen=True, eq=False)
class ControlProblem(BoundaryProblem):
    """Minimise the loss after (5.31) over networks for the state u and the costate p. The control is -p / lambda.

          |Laplace u + f - p / lambda|^2 + gamma_i |Laplace p + u - u_d|^2     in the domain
        + gamma_u |u|^2 + gamma_p |p|^2                                        on the boundary

    Each squared norm is the sum over the quadrature points, with their weights.
    """

    source: Array = real("f at the points", "N")
    desired: Array = real("the desired state u_d at the points", "N")
    cost: float = real("lambda, the cost of the control")
    gamma_i: float = real("the weight of the adjoint equation")
    gamma_u: float = real("the weight of u on the boundary")
    gamma_p: float = real("the weight of p on the boundary")

    def __post_init__(self) -> None:
        super().__post_init__()
        require(self.cost > 0, f"`cost` must be positive, not {self.cost}")


@dataclass(frozen=True, eq=False)
class ControlSolution(SmoothState):
    costate: Array = real("p at the validation points", "V")
    costate_gradient: Array = real("its gradient", "V", "d")
    costate_laplacian: Array = real("its Laplacian", "V")


def lowest_mode(problem: ControlProblem) -> tuple[Array, Array]:
    """u and p, if -Laplace were its lowest eigenvalue. They tell the networks' sizes."""
    mu, cost = lowest_eigenvalue(problem.points), problem.cost
    u = (problem.desired + cost * mu * problem.source) / (1 + cost * mu**2)
    p = cost * (problem.source - mu * problem.desired) / (1 + cost * mu**2)
    return u, p


def loss(problem: ControlProblem, bench: Workbench) -> Loss:
    given = bench.fields(problem)
    u_theta, p_kappa = (bench.network(problem.points, like, steepness=0.5) for like in lowest_mode(problem))

    def terms() -> Iterator[Square]:
        u = u_theta(given.points, order=2)
        p = p_kappa(given.points, order=2)
        yield Square(given.weights, u.laplacian + given.source - p.value / given.cost)  # (5.31), lines 1 and 5
        yield Square(given.gamma_i * given.weights, p.laplacian + u.value - given.desired)  # line 3
        yield Square(given.gamma_u * given.boundary_weights, u_theta(given.boundary_points).value)  # line 2
        yield Square(given.gamma_p * given.boundary_weights, p_kappa(given.boundary_points).value)  # line 4

    return Loss(terms, [u_theta, p_kappa])


def pinn_control(problem: ControlProblem, device: str = "cpu") -> ControlSolution:
    trained = train(loss, problem, device)
    u, p = (network(trained.validation_points, order=2) for network in trained.networks)
    return trained.solution(ControlSolution, u.value, u.gradient, u.laplacian, p.value, p.gradient, p.laplacian)
