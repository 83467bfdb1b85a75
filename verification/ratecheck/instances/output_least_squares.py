"""The checker's own objectives (3.5), (3.12) and (3.16), and its certificate that a coefficient minimises one."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import skfem
from scipy.sparse import block_array
from scipy.sparse.linalg import splu
from skfem.helpers import dot, grad

from ratecheck.errors import RefutedError
from ratecheck.instances.amplification import most_amplified
from ratecheck.instances.elements import Space
from refschemes.fields import Array

FEASIBILITY = 1e-7  # relative; interior-point codes relax their bounds by 1e-8
Response = Callable[[Array, Array], tuple[Array, Array]]


@skfem.BilinearForm
def coupling(a: Any, v: Any, w: Any) -> Any:
    return a * dot(grad(w.u), grad(v))


def feasible(problem: Any, a: Array) -> Array:
    clipped = np.clip(a, problem.lower, problem.upper)
    node = np.abs(a - clipped).argmax()
    if abs(a[node] - clipped[node]) > FEASIBILITY * clipped[node]:
        box = f"[{problem.lower:g}, {problem.upper:g}]"
        raise RefutedError(f"`coefficient` is {a[node]:.8g} at node {node}, outside the box {box}.")
    return clipped


class Certifiable(ABC):
    """An objective at the coefficient a."""

    problem: Any
    coefficients: Space
    gamma: float
    a: Array
    value: float

    @abstractmethod
    def gradient(self) -> Array: ...

    @abstractmethod
    def inverse_hessian(self, load: Array) -> Array: ...

    def penalty(self) -> float:
        return self.gamma * self.coefficients.seminorm(self.a) ** 2 / 2

    def penalty_gradient(self) -> Array:
        return self.gamma * (self.coefficients.laplace @ self.a)

    def terms(self) -> dict[str, float]:
        return {"misfit": self.value - self.penalty(), "penalty": self.penalty()}

    def remaining_decrease(self) -> float:
        """A bound on what the Gauss-Newton model can still gain inside the box, relative to the objective.

        It is g' H^-1 g / 2, where g leaves out the parts of the gradient that press against a bound.
        """
        g = self.gradient()
        g[(self.a <= self.problem.lower) & (g > 0) | (self.a >= self.problem.upper) & (g < 0)] = 0
        return abs(float(g @ self.inverse_hessian(g))) / 2 / self.value


@dataclass(frozen=True)
class Inversion:
    """A problem with `data`, `lower` and `upper`, and its forward model, with u = 0 on the boundary."""

    problem: Any
    states: Space
    coefficients: Space
    load: Array
    gamma: float
    norm: Any = None  # the misfit's matrix, if it is not the mass matrix

    def at(self, a: Array) -> Evaluation:
        return Evaluation(self, a)

    def solve(self, stiffness: Any, load: Array) -> Array:
        return self.states.solve(stiffness, load)

    def as_a_state(self, samples: Array) -> Array:
        """A solution of the equation, at the quadrature points, normalised as the states are."""
        return samples


class MeanFreeInversion(Inversion):
    """The flux is given in place of the boundary values, and a state has mean 0."""

    def at(self, a: Array) -> MeanFreeEvaluation:
        return MeanFreeEvaluation(self, a)

    def solve(self, stiffness: Any, load: Array) -> Array:
        return self.states.solve_with_mean_zero(stiffness, load)

    def as_a_state(self, samples: Array) -> Array:
        return samples - self.states.integral(samples) / self.states.basis.dx.sum()


class Evaluation(Certifiable):
    def __init__(self, inversion: Inversion, a: Array) -> None:
        self.inversion, self.problem, self.a = inversion, inversion.problem, a
        self.space, self.coefficients = inversion.states, inversion.coefficients
        self.stiffness = self.space.stiffness(self.coefficients.basis.interpolate(a))
        self.u = inversion.solve(self.stiffness, inversion.load)
        self.gamma, self.residual = inversion.gamma, self.u - self.problem.data
        self.norm = self.space.mass if inversion.norm is None else inversion.norm
        self.value = float(self.residual @ self.norm @ self.residual) / 2 + self.penalty()

    def coupling(self) -> Any:
        return coupling.assemble(self.coefficients.basis, self.space.basis, u=self.space.basis.interpolate(self.u))

    def gradient(self) -> Array:
        adjoint = self.inversion.solve(self.stiffness, self.norm @ self.residual)
        return self.penalty_gradient() - self.coupling().T @ adjoint

    def inverse_hessian(self, load: Array) -> Array:
        return self.linearisation()(np.zeros_like(self.u), load)[1]

    def linearisation(self) -> Response:
        """(change of data, load on a) -> the Gauss-Newton changes of (u, a)."""
        return self._response(free=self.space.interior)

    def _response(self, free: Any) -> Response:
        space = self.space
        K, M = (matrix[free][:, free] for matrix in (self.stiffness, space.mass))
        C, R = self.coupling()[free], self.inversion.gamma * self.coefficients.laplace
        factors = splu(block_array([[K, None, C], [M, K, None], [None, C.T, R]], format="csc"))

        def solve(data_change: Array, load: Array) -> tuple[Array, Array]:
            solved = factors.solve(np.r_[np.zeros(len(free)), (space.mass @ data_change)[free], load])
            state_change = np.zeros_like(self.u)
            state_change[free] = solved[: len(free)]
            return state_change, solved[2 * len(free) :]

        return solve

    def worst_noise(self) -> Array:
        """Of the scheme linearised here, in L2."""
        respond, M = self.linearisation(), self.space.mass
        return most_amplified(
            lambda noise: respond(noise, 0 * self.a)[1],
            lambda load: M @ respond(0 * self.u, load)[0],
            norms=(M, self.coefficients.mass),
        )


class MeanFreeEvaluation(Evaluation):
    def linearisation(self) -> Response:
        space, solve = self.space, self._response(free=np.arange(1, len(self.u)))
        shifted_u, shifted_a = solve(np.ones_like(self.u), np.zeros_like(self.a))

        def with_mean_zero(data_change: Array, load: Array) -> tuple[Array, Array]:
            """The state above is 0 at node 0, so it is fitted to the data plus its own mean."""
            u, a = solve(data_change - space.mean(data_change), load)
            mean = space.mean(u) / (1 - space.mean(shifted_u))
            return u + mean * (shifted_u - 1), a + mean * shifted_a

        return with_mean_zero
