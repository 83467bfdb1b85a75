"""The checker's own objective (3.16), and its certificate that a coefficient minimises it."""

from collections.abc import Callable
from typing import Any

import numpy as np
import skfem
from scipy.sparse import block_array
from scipy.sparse.linalg import splu
from skfem.helpers import dot, grad

from ratecheck.errors import RefutedError
from ratecheck.instances.elements import Space
from refschemes.fem import TikhonovProblem
from refschemes.fields import Array

FEASIBILITY = 1e-7  # relative; interior-point codes relax their bounds by 1e-8


@skfem.BilinearForm
def coupling(a: Any, v: Any, w: Any) -> Any:
    return a * dot(grad(w.u), grad(v))


def feasible(problem: TikhonovProblem, a: Array) -> Array:
    clipped = np.clip(a, problem.lower, problem.upper)
    node = np.abs(a - clipped).argmax()
    if abs(a[node] - clipped[node]) > FEASIBILITY * clipped[node]:
        box = f"[{problem.lower:g}, {problem.upper:g}]"
        raise RefutedError(f"`coefficient` is {a[node]:.8g} at node {node}, outside the box {box}.")
    return clipped


class Evaluation:
    """The state and the objective at the coefficient a."""

    def __init__(self, space: Space, problem: TikhonovProblem, a: Array) -> None:
        self.space, self.problem, self.a = space, problem, a
        self.u = space.state(a, space.mass @ problem.source)
        misfit, roughness = space.nodal_norm(self.u - problem.data), space.seminorm(a)
        self.value = misfit**2 / 2 + problem.gamma * roughness**2 / 2

    def gradient(self) -> Array:
        adjoint = self.space.state(self.a, self.space.mass @ (self.u - self.problem.data))
        misfit_gradient = -coupling.assemble(self.space.basis, u=self.u).T @ adjoint
        return misfit_gradient + self.problem.gamma * (self.space.laplace @ self.a)

    def remaining_decrease(self) -> float:
        """A bound on what the Gauss-Newton model can still gain inside the box, relative to the objective.

        It is g' H^-1 g / 2, where g leaves out the parts of the gradient that press against a bound.
        """
        g = self.gradient()
        g[(self.a <= self.problem.lower) & (g > 0) | (self.a >= self.problem.upper) & (g < 0)] = 0
        _, step = self.linearisation()(np.zeros_like(g), g)
        return abs(float(g @ step)) / 2 / self.value

    def linearisation(self) -> Callable[[Array, Array], tuple[Array, Array]]:
        """(change of data, load on a) -> the Gauss-Newton changes of (u, a)."""
        space, inner = self.space, self.space.interior
        K, M = (matrix[inner][:, inner] for matrix in (space.stiffness(self.a), space.mass))
        C, R = coupling.assemble(space.basis, u=self.u)[inner], self.problem.gamma * space.laplace
        factors = splu(block_array([[K, None, C], [M, K, None], [None, C.T, R]], format="csc"))

        def respond(data_change: Array, load: Array) -> tuple[Array, Array]:
            solved = factors.solve(np.r_[np.zeros(len(inner)), (space.mass @ data_change)[inner], load])
            state_change = np.zeros_like(self.u)
            state_change[inner] = solved[: len(inner)]
            return state_change, solved[2 * len(inner) :]

        return respond
