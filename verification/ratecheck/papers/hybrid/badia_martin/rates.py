"""Recovery and its order on the unit interval."""

from collections.abc import Mapping
from types import SimpleNamespace
from typing import Any

import numpy as np

from ratecheck.papers.hybrid.berg_nystrom.rates import Reduced
from ratecheck.papers.hybrid.variants import HALF_SOURCE, claims
from refschemes.fields import Record
from refschemes.neural import BadiaMartinProblem
from refschemes.neural.badia_martin import loss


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


CLAIMS = claims("badia_martin", "Badia-Martin", Interpolated, loss, [16, 32, 64, 128, 256], 1.5, HALF_SOURCE)
