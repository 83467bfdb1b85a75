"""Recovery and its order for plane elasticity on the unit square."""

from collections.abc import Mapping
from types import SimpleNamespace
from typing import Any

import numpy as np
import skfem
from scipy.sparse.linalg import spsolve
from sympy import cos, sin

from ratecheck.claims.trained_studies import scaled_field
from ratecheck.instances.elements import Space
from ratecheck.instances.manufactured import Function, x, y
from ratecheck.instances.meshes import oriented_cells, uniform_mesh
from ratecheck.papers.hybrid.variants import claims
from refschemes.fields import Array, Record
from refschemes.neural import HuangProblem
from refschemes.neural.huang import loss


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


LOAD_SIGN = scaled_field("loads with the wrong sign", "loads", -1)
CLAIMS = claims("huang", "Huang", Elasticity, loss, [6, 8, 12, 16, 24], 1.5, LOAD_SIGN)
