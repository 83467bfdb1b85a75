"""Exact solutions, with every derivative taken by SymPy."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import sympy

from refschemes.fields import Array

x, y, z, t = sympy.symbols("x y z t", real=True)


@dataclass(frozen=True)
class Function:
    """An expression that takes arrays of points, one coordinate per entry of the first axis.

    >>> Function(x**2 * y, (x, y)).gradient(np.array([3.0, 1.0])).tolist()
    [6.0, 9.0]
    """

    expression: Any
    variables: Sequence[Any]

    def __call__(self, points: Array | Sequence[Any]) -> Array:
        return self._compiled(*points) + np.zeros(np.shape(points[0]))

    def gradient(self, points: Array | Sequence[Any]) -> Array:
        return np.array([derivative(points) for derivative in self._derivatives])

    @cached_property
    def laplacian(self) -> Function:
        return Function(sum(sympy.diff(self.expression, v, 2) for v in self.variables), self.variables)

    @cached_property
    def _compiled(self) -> Any:
        return sympy.lambdify(self.variables, self.expression, [np], cse=True, docstring_limit=0)

    @cached_property
    def _derivatives(self) -> list[Function]:
        return [Function(sympy.diff(self.expression, v), self.variables) for v in self.variables]


class DiffusionSolution:
    """A coefficient a and a state u, with the source f = -div(a grad u) that makes them a solution."""

    def __init__(self, a: Any, u: Any, dim: int) -> None:
        self.dim, self.variables = dim, (x, y, z)[:dim]
        self.a, self.u = Function(a, self.variables), Function(u, self.variables)

    def __str__(self) -> str:
        return f"a = {self.a.expression}, u = {self.u.expression}"

    @cached_property
    def f(self) -> Function:
        a, u = self.a.expression, self.u.expression
        return Function(-sum((a * u.diff(v)).diff(v) for v in self.variables), self.variables)

    def flux(self, points: Array, normals: Array) -> Array:
        return self.a(points) * np.sum(self.u.gradient(points) * normals, axis=0)

    def weight(self, points: Array) -> Array:
        """a |grad u|^2 + f u, of the positivity condition (2.13)."""
        return self.a(points) * np.sum(self.u.gradient(points) ** 2, axis=0) + self.f(points) * self.u(points)


class Trajectory:
    """A curve y(t). Along it, the dynamics of any system that it solves are y'(t)."""

    def __init__(self, *components: Any) -> None:
        self.components = [Function(component, (t,)) for component in components]

    def __str__(self) -> str:
        return f"y = ({', '.join(str(component.expression) for component in self.components)})"

    def states(self, times: Array) -> Array:
        return np.array([component(times[None]) for component in self.components]).T

    def dynamics(self, times: Array) -> Array:
        return np.array([component.gradient(times[None])[0] for component in self.components]).T
