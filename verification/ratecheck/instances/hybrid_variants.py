"""Manufactured problems for the four hybrid variants, and their losses by plain assembly at Gauss points."""

from collections.abc import Mapping
from functools import partial
from types import SimpleNamespace
from typing import Any, Protocol

import numpy as np
import skfem
from scipy.sparse.linalg import spsolve
from sympy import cos, exp, pi, sin

from ratecheck.instances.diffusion_problems import SOLUTIONS
from ratecheck.instances.domains import Rule, joined
from ratecheck.instances.elements import Space
from ratecheck.instances.manufactured import Function, t, x, y
from ratecheck.instances.meshes import oriented_cells, uniform_mesh
from refschemes.fields import Array, Record
from refschemes.neural import BadiaMartinProblem, BergNystromProblem, HuangProblem, MituschProblem


class Variant(Protocol):
    """On a mesh of n cells a side. The validation `points` start with those of the `rule`."""

    hidden: list[int]
    stop: float  # the target, as a fraction of the truth's loss
    rule: Rule
    points: Array
    truth: SimpleNamespace  # a perfect solution, the coefficient first

    def problem(self, settings: Mapping[str, Any]) -> Record: ...

    def loss(self, solution: Any) -> dict[str, float]: ...


def mesh_fields(space: Space) -> dict[str, Any]:
    return {"points": space.mesh.p.T, "cells": oriented_cells(space.mesh), "boundary": space.boundary}


class Reduced:
    exact, stop = SOLUTIONS[1], 1.0
    instance = f"{exact} on the unit interval"

    def __init__(self, n: int) -> None:
        self.space, self.hidden = Space(uniform_mesh(1, n)), [16]
        self.rule, self.points = self.space.rule, self.space.rule.points
        self.truth = SimpleNamespace(coefficient=self.exact.a(self.rule.x))
        self.source, self.data = self.space.project(self.exact.f), self.space.project(self.exact.u, zero_boundary=True)

    def problem(self, settings: Mapping[str, Any]) -> Record:
        return BergNystromProblem(**self._fields(settings), subdivisions=2)

    def loss(self, solution: Any) -> dict[str, float]:
        space = self.space
        u = space.solve(space.stiffness(solution.coefficient.reshape(space.basis.dx.shape)), space.mass @ self.source)
        return {"misfit": space.nodal_norm(u - self.data) ** 2 / 2}

    def _fields(self, settings: Mapping[str, Any]) -> dict[str, Any]:
        return {**mesh_fields(self.space), **settings, "source": self.source, "data": self.data, "start": 2}


class Interpolated(Reduced):
    """This loss sees the networks at the nodes only, so they are validation points too."""

    gamma = 0.01

    def __init__(self, n: int) -> None:
        super().__init__(n)
        self.points = np.vstack([self.rule.points, self.space.nodes.T])
        self.truth = SimpleNamespace(coefficient=self.exact.a(self.points.T), state=self.exact.u(self.points.T))

    def problem(self, settings: Mapping[str, Any]) -> Record:
        return BadiaMartinProblem(**self._fields(settings), gamma=self.gamma)

    def loss(self, solution: Any) -> dict[str, float]:
        space, (a, u) = (
            self.space,
            (np.array(v[len(self.rule.points) :]) for v in (solution.coefficient, solution.state)),
        )
        u[space.boundary] = 0
        residual = space.mass @ self.source - space.stiffness(space.basis.interpolate(a)) @ u
        dual = space.seminorm(space.solve(space.laplace, residual))
        return {"misfit": space.nodal_norm(u - self.data) ** 2, "residual": self.gamma * dual**2}


class Heat:
    """One trajectory shows a only along its own states, so it is validated there."""

    stop = 0.001  # the lag of u in a has order 1 and the network can absorb it, so the truth is easily beaten
    u = (1 + t) * sin(pi * x) * exp(x / 3) / 2
    a = 1 + sin(2 * x + t) / 4 + y**2 / 2  # y stands for u
    instance = f"a = 1 + sin(2 x + t)/4 + u^2/2, u = {u} on the unit interval until t = 1/2; the time step is h"
    state, coefficient = Function(u, (x, t)), Function(a, (x, t, y))

    def __init__(self, n: int) -> None:
        self.space, self.hidden = Space(uniform_mesh(1, n), intorder=3), [12]
        self.times, line = np.arange(n // 2 + 1) / n, self.space.rule
        self.rule = joined(
            [Rule(np.insert(line.points, 1, s, 1), line.weights / n, line.normals) for s in self.times[1:]]
        )
        self.points = np.c_[self.rule.points, self.state(self.rule.x - [[0], [1 / n]])]
        self.truth = SimpleNamespace(coefficient=self.coefficient(self.points.T))
        self.source = np.array([self.space.project(partial(_heat_source, time=s)) for s in self.times])
        self.data = np.array([self.state([self.space.nodes[0], s]) for s in self.times])

    def problem(self, settings: Mapping[str, Any]) -> Record:
        return MituschProblem(
            **mesh_fields(self.space), **settings, step=self.times[1], source=self.source, data=self.data, start=1.5
        )

    def loss(self, solution: Any) -> dict[str, float]:
        space, step, u, misfit = self.space, self.times[1], self.data[0], 0.0
        for a, f, z in zip(
            solution.coefficient.reshape(-1, *space.basis.dx.shape), self.source[1:], self.data[1:], strict=True
        ):
            u = space.solve(space.mass / step + space.stiffness(a), space.mass @ (f + u / step))
            misfit += step * space.nodal_norm(u - z) ** 2
        return {"misfit": misfit}


def _heat_source(points: Array, time: float) -> Array:
    return _HEAT_SOURCE([points[0], time])


_HEAT_SOURCE = Function(Heat.u.diff(t) - (Heat.a.subs(y, Heat.u) * Heat.u.diff(x)).diff(x), (x, t))


class Elasticity:
    stop = 1.0
    tensor = (3 + sin(2 * x + y), 2 + cos(x - 2 * y) / 2, 1 + x * y / 2, 1 + sin(x) / 3, x / 4, cos(2 * y) / 5)
    displacements = (
        (x, 0 * x), (0 * x, y), (y, x), (sin(2 * x + y), cos(x - y)), (x * y, sin(x - 2 * y)), (cos(2 * y), x**2 + y**2)
    )  # fmt: skip
    instance = f"(C11, C22, C33, C12, C13, C23) = {tensor} on the unit square; six experiments"
    entries, moves = [Function(c, (x, y)) for c in tensor], [[Function(c, (x, y)) for c in u] for u in displacements]

    def __init__(self, n: int) -> None:
        self.space, self.hidden = Space(uniform_mesh(2, n), intorder=2), [12]
        self.rule, self.points = self.space.rule, self.space.rule.points
        self.truth = SimpleNamespace(tensor=np.array([entry(self.rule.x) for entry in self.entries]).T)
        self.nodal = np.array([[component(self.space.nodes) for component in u] for u in self.moves])
        exact = [[component.gradient(self.space.quadrature_points) for component in u] for u in self.moves]
        self.loads = np.array([self._forces(self.truth.tensor, *gradients) for gradients in exact])

    def problem(self, settings: Mapping[str, Any]) -> Record:
        mesh, count = self.space.mesh, len(self.nodal)
        observed: dict[str, Any] = {
            "displacements": self.nodal.reshape(count, -1),
            "loads": self.loads.reshape(count, -1),
        }
        return HuangProblem(**settings, points=mesh.p.T, cells=oriented_cells(mesh), **observed)

    def loss(self, solution: Any) -> dict[str, float]:
        space = self.space
        forces = [self._forces(solution.tensor, *(space.basis.interpolate(c).grad for c in u)) for u in self.nodal]
        imbalance = (forces - self.loads).reshape(-1, space.basis.N).T
        return {"imbalance": float(np.sum(imbalance * spsolve(space.laplace + space.mass, imbalance)))}

    def _forces(self, tensor: Array, du: Array, dv: Array) -> Array:
        C = tensor.T[[[0, 3, 4], [3, 1, 5], [4, 5, 2]]].reshape(3, 3, *du[0].shape)
        xx, yy, xy = np.einsum("ij...,j...->i...", C, [du[0], dv[1], du[1] + dv[0]])
        form = skfem.LinearForm(lambda v, w: w.first * v.grad[0] + w.second * v.grad[1])
        return np.array([form.assemble(self.space.basis, first=a, second=b) for a, b in [(xx, xy), (xy, yy)]])
