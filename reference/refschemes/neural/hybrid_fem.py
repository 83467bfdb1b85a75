"""The hybrid DNN-FEM scheme (4.9)-(4.10): Berg and Nystrom's, with a box and a penalty."""

from collections.abc import Iterator
from dataclasses import dataclass

from refschemes.fem.identification import check_box
from refschemes.fields import real
from refschemes.neural.berg_nystrom import BergNystromProblem, state_misfit
from refschemes.neural.records import SmoothCoefficient
from refschemes.solvers.elements.vertex_rule import vertex_rule
from refschemes.solvers.networks import Coupled, Loss, Penalty, Workbench, cut_off, train


@dataclass(frozen=True, eq=False)
class HybridProblem(BergNystromProblem):
    """Minimise |u(P a) - z|^2 / 2 + gamma Q_h(|grad a|^2) / 2 over networks a (4.9). P clips a to [lower, upper].

    The state u(a) is piecewise linear and 0 at the boundary nodes, and Q_h(a grad u . grad v) = (f, v) for every such
    v (4.10). The rule Q_h halves the edges of each cell n times, and adds up each part's volume times the mean at its
    vertices. In 3D the parts are those of Freudenthal's subdivision. Both f and z are piecewise linear. The norm is
    L2, and it and (f, v) are integrated exactly.
    """

    gamma: float = real("the weight of the penalty")
    lower: float = real("the lower bound on a")
    upper: float = real("the upper bound on a")

    def __post_init__(self) -> None:
        super().__post_init__()
        check_box(self.lower, self.upper, self.start)


def loss(problem: HybridProblem, bench: Workbench) -> Loss:
    Q_h = vertex_rule(problem.points, problem.cells, problem.subdivisions)  # (4.8)
    misfit, nodes, weights = state_misfit(problem, Q_h), bench.tensor(Q_h.nodes), bench.tensor(Q_h.weights)
    a_theta = bench.coefficient(Q_h.nodes, problem.start, problem.lower, problem.upper)

    def terms() -> Iterator[Coupled | Penalty]:
        a = a_theta(nodes, order=1)
        yield misfit(cut_off(a, problem.lower, problem.upper).value)  # (4.9), with the state (4.10)
        yield Penalty(problem.gamma / 2 * weights, a.gradient)

    return Loss(terms, [a_theta])


def hybrid_fem(problem: HybridProblem, device: str = "cpu") -> SmoothCoefficient:
    trained = train(loss, problem, device)
    a = trained.networks[0](trained.validation_points, order=1)
    return trained.solution(SmoothCoefficient, a.value, a.gradient)
