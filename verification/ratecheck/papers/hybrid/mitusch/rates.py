"""Recovery and its order for a heat equation on the unit interval."""

from collections.abc import Mapping
from functools import partial
from types import SimpleNamespace
from typing import Any

import numpy as np
from sympy import exp, pi, sin

from ratecheck.claims.trained_studies import scaled_field
from ratecheck.instances.domains import Rule, joined
from ratecheck.instances.elements import Space
from ratecheck.instances.manufactured import Function, t, x, y
from ratecheck.instances.meshes import uniform_mesh
from ratecheck.papers.hybrid.variants import claims, mesh_fields
from refschemes.fields import Array, Record
from refschemes.neural import MituschProblem
from refschemes.neural.mitusch import loss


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


LONG_STEP = scaled_field("the time step doubled", "step", 2)
CLAIMS = claims("mitusch", "Mitusch", Heat, loss, [8, 12, 16, 24, 32], 1, LONG_STEP)
