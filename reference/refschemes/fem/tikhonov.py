"""The Jin-Zhou scheme (3.16)-(3.17): output least squares with an H1 seminorm penalty."""

from dataclasses import dataclass
from typing import Any

from skfem import TrilinearForm
from skfem.helpers import dot, grad
from skfem.models import laplace, mass

from refschemes.fem.identification import FittedSolution, ObservedState, check_box, fitted
from refschemes.fields import real, require
from refschemes.solvers.elements import State, linear_elements
from refschemes.solvers.gauss_newton import Misfit, Penalty


@dataclass(frozen=True, eq=False)
class TikhonovProblem(ObservedState):
    """Minimise J(a) = |u(a) - z|^2 / 2 + gamma |grad a|^2 / 2 over lower <= a <= upper (3.16).

    The state u(a) is 0 at the boundary nodes, and (a grad u, grad v) = (f, v) for every v that is 0 there (3.17). All
    of a, u, v, f and z are continuous and piecewise linear. The norms are L2, and every integral is exact.
    """

    gamma: float = real("the weight of the penalty")
    lower: float = real("the lower bound on a")
    upper: float = real("the upper bound on a")
    start: float = real("the constant coefficient to start from")

    def __post_init__(self) -> None:
        super().__post_init__()
        require(self.gamma > 0, f"`gamma` must be positive, not {self.gamma}")
        check_box(self.lower, self.upper, self.start)


@TrilinearForm
def diffusion(u: Any, v: Any, a: Any, _: Any) -> Any:
    return a * dot(grad(u), grad(v))  # (3.17)


def objective(problem: TikhonovProblem) -> Misfit:
    V = linear_elements(problem.points, problem.cells)
    M, L = mass.assemble(V), laplace.assemble(V)
    u = State(diffusion, V, load=M @ problem.source, zero_at=problem.boundary)  # (3.17)
    return Misfit(u, problem.data, norm=M) + Penalty(problem.gamma * L)  # (3.16)


def tikhonov(problem: TikhonovProblem, tolerance: float | None = None) -> FittedSolution:
    """A local minimiser, or NotConvergedError. The last step promises under `tolerance` of J, by default 1e-11.

    >>> import numpy as np
    >>> x = np.linspace(0, 1, 9)  # -(3 u')' = 6 has the solution u = x (1 - x)
    >>> cells, source = [[i, i + 1] for i in range(8)], np.full(9, 6)
    >>> problem = TikhonovProblem(x, cells, [0, 8], source, x * (1 - x), 1e-6, lower=1, upper=5, start=2)
    >>> set(tikhonov(problem).coefficient.round(6).tolist())
    {3.0}
    """
    return fitted(objective(problem), problem, tolerance)
