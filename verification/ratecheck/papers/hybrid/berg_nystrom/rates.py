"""Recovery and its order on the unit interval."""

from collections.abc import Mapping
from types import SimpleNamespace
from typing import Any

from ratecheck.instances.diffusion_problems import SOLUTIONS
from ratecheck.instances.elements import Space
from ratecheck.instances.meshes import uniform_mesh
from ratecheck.papers.hybrid.variants import HALF_SOURCE, claims, mesh_fields
from refschemes.fields import Record
from refschemes.neural import BergNystromProblem
from refschemes.neural.berg_nystrom import loss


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


CLAIMS = claims("berg_nystrom", "Berg-Nystrom", Reduced, loss, [16, 32, 64, 128, 256], 1.5, HALF_SOURCE)
