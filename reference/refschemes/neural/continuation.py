"""The physics-informed network (5.25) for unique continuation."""

from collections.abc import Iterator
from dataclasses import dataclass

from refschemes.fields import Array, real
from refschemes.neural.backend import Tensor
from refschemes.neural.loss import Loss
from refschemes.neural.problem import InteriorProblem
from refschemes.neural.solution import SmoothState, solution_of
from refschemes.neural.start import Workbench
from refschemes.neural.trainer import train


@dataclass(frozen=True, eq=False)
class ContinuationProblem(InteriorProblem):
    """Minimise (5.25) over networks u: |u - u_d|^2 on a subdomain + gamma |Laplace u + f|^2 on the domain.

    There is no boundary condition and no penalty, so only the `target` keeps u from growing with the noise.
    """

    source: Array = real("f at the points", "N")
    data_points: Array = real("quadrature points in the subdomain", "S", "d")
    data_weights: Array = real("their weights", "S")
    data: Array = real("u_d at these", "S")
    gamma: float = real("the weight of the equation")


def pinn_continuation(problem: ContinuationProblem, device: str = "cpu") -> SmoothState:
    bench = Workbench(problem.seed, device)
    p, w, w_d = bench.fields(problem), bench.root(problem.weights), bench.root(problem.data_weights)
    u_theta = bench.network(problem.points, problem.hidden, like=problem.data, steepness=0.4)

    def residuals() -> Iterator[Tensor]:
        yield w_d * (p.data - u_theta(p.data_points).value)
        yield p.gamma**0.5 * w * (u_theta(p.points, order=2).laplacian + p.source)

    training = train(Loss(residuals, u_theta), problem.target)
    u = u_theta(p.validation_points, order=2)
    return solution_of(training, SmoothState, u.value, u.gradient, u.laplacian)
