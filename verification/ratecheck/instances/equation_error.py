"""The checker's own objective (3.21), by scikit-fem's vector element."""

from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
import skfem
from scipy.sparse import block_array, vstack
from scipy.sparse.linalg import splu
from skfem.helpers import div, dot, grad

from ratecheck.instances.amplification import most_amplified
from ratecheck.instances.elements import Space
from ratecheck.instances.output_least_squares import Certifiable
from refschemes.fem import KohnLoweProblem
from refschemes.fields import Array


class EquationError:
    """`flux` is g at the quadrature points of the space's boundary."""

    def __init__(self, space: Space, problem: KohnLoweProblem, flux: Array) -> None:
        self.coefficients, self.problem, self.flux = space, problem, flux
        self.scalars = skfem.Basis(space.mesh, space.basis.elem, intorder=2)
        vector = skfem.ElementVector(space.basis.elem)
        self.vectors, self.rim = self.scalars.with_element(vector), space.rim.with_element(vector)
        self.z, self.f = self.scalars.interpolate(problem.data), self.scalars.interpolate(problem.source)

    def with_data(self, data: Array) -> EquationError:
        return EquationError(self.coefficients, replace(self.problem, data=data), self.flux)

    def at(self, a: Array) -> EquationErrorAt:
        return EquationErrorAt(self, a)

    @cached_property
    def blocks(self) -> tuple[Any, Any, Any]:
        """The Hessian in (s, a) is [[A, -B], [-B', D]]."""
        A = skfem.BilinearForm(lambda s, t, _: dot(s, t) + div(s) * div(t)).assemble(self.vectors)
        A += skfem.BilinearForm(lambda s, t, w: dot(s, w.n) * dot(t, w.n)).assemble(self.rim)
        B = skfem.BilinearForm(lambda a, t, _: a * dot(grad(self.z), t)).assemble(self.scalars, self.vectors)
        D = skfem.BilinearForm(lambda a, b, _: a * b * dot(grad(self.z), grad(self.z))).assemble(self.scalars)
        return A, B, D + self.problem.gamma * self.coefficients.laplace

    @cached_property
    def factors(self) -> Any:
        A, B, D = self.blocks
        return splu(block_array([[A, -B], [-B.T, D]], format="csc"), "MMD_AT_PLUS_A", diag_pivot_thresh=0)

    @cached_property
    def load(self) -> Array:
        inside = skfem.LinearForm(lambda t, _: -self.f * div(t)).assemble(self.vectors)
        return inside + skfem.LinearForm(lambda t, w: self.flux * dot(t, w.n)).assemble(self.rim)


class EquationErrorAt(Certifiable):
    def __init__(self, objective: EquationError, a: Array) -> None:
        self.objective, self.problem, self.a = objective, objective.problem, a
        self.coefficients, self.gamma = objective.coefficients, objective.problem.gamma

    @cached_property
    def s(self) -> Array:
        A, B, _ = self.objective.blocks
        return skfem.solve(A, B @ self.a + self.objective.load)

    @cached_property
    def value(self) -> float:  # type: ignore[override]
        of = self.objective
        s, normal = of.vectors.interpolate(self.s), dot(of.rim.interpolate(self.s), of.rim.normals)
        mismatch = s - of.scalars.interpolate(self.a) * grad(of.z)
        inside = np.sum((dot(mismatch, mismatch) + (div(s) + of.f) ** 2) * of.scalars.dx)
        return float(inside + np.sum((normal - of.flux) ** 2 * of.rim.dx)) / 2 + self.penalty()

    def gradient(self) -> Array:
        _, B, D = self.objective.blocks
        return D @ self.a - B.T @ self.s

    def inverse_hessian(self, load: Array) -> Array:
        return self.objective.factors.solve(np.r_[0 * self.s, load])[len(self.s) :]

    def worst_noise(self) -> Array:
        """Of the scheme linearised here, from H1 to L2."""
        of, a = self.objective, self.objective.scalars.interpolate(self.a)
        on_s = skfem.BilinearForm(lambda noise, t, _: a * dot(grad(noise), t)).assemble(of.scalars, of.vectors)
        on_a = skfem.BilinearForm(lambda noise, b, _: -a * b * dot(grad(noise), grad(of.z))).assemble(of.scalars)
        load, padding = vstack([on_s, on_a]), np.zeros(of.vectors.N)
        return most_amplified(
            lambda noise: of.factors.solve(load @ noise)[len(padding) :],
            lambda change: load.T @ of.factors.solve(np.r_[padding, change]),
            norms=(of.coefficients.laplace + of.coefficients.mass, of.coefficients.mass),
        )
