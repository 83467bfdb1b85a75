"""The certificate, on experiments that no one material explains."""

from functools import partial
from typing import Any

import numpy as np
import skfem
from scipy.linalg import cholesky, solve_triangular
from scipy.sparse import eye_array

from ratecheck.claims import Trial, edited
from ratecheck.claims.stationarity import Certificate
from ratecheck.claims.trained_studies import settings
from ratecheck.instances.elements import Space
from ratecheck.instances.loss_terms import Term, square
from ratecheck.instances.meshes import oriented_cells
from ratecheck.instances.polynomials import Polynomials
from ratecheck.instances.tug_of_war import TugOfWar, varied
from refschemes.fields import Array
from refschemes.neural import HuangProblem

EXPERIMENTS, SIDE = 8, np.array([0, 1, 3])  # on so large a square, both parts of the H1 norm count
TENSOR = np.array([3, 2, 1, 1, 0.3, 0.2])
VOIGT = [[0, 3, 4], [3, 1, 5], [4, 5, 2]]  # where each entry of the matrix stands in a row of the tensor


def pose(trial: Trial) -> TugOfWar:
    space, rng = Space(skfem.MeshTri.init_tensor(SIDE, SIDE), intorder=2), trial.rng
    mesh, areas = space.mesh, space.basis.dx.sum(axis=1)
    centres, h1 = mesh.p[:, mesh.t].mean(axis=1).T, (space.mass + space.laplace).toarray()
    dx, dy = np.array([space.basis.interpolate(v).grad[..., 0] for v in np.eye(space.basis.N)]).transpose(1, 2, 0)
    strain = np.block([[[dx, 0 * dy]], [[0 * dx, dy]], [[dy, dx]]])  # by component, cell and degree of freedom
    displacements = rng.standard_normal((EXPERIMENTS, strain.shape[2]))

    def forces(tensor: Array) -> Array:
        stress = np.einsum("eij,jek->iek", tensor[:, VOIGT], strain @ displacements.T)
        return np.einsum("e,iek,ien->kn", areas, stress, strain)

    material = np.outer(1 + centres[:, 0] / 6, varied(rng, *TENSOR))
    problem = HuangProblem(
        **settings(trial, [12], centres),
        points=mesh.p.T,
        cells=oriented_cells(mesh),
        displacements=displacements,
        loads=forces(material) + 0.5 * rng.standard_normal(displacements.shape),
    )

    def terms(p: Any, answer: Any, norm: Array = h1) -> list[Term]:
        R = (forces(answer.tensor) - p.loads).reshape(-1, space.basis.N).T
        return [square("imbalance", 1, solve_triangular(cholesky(norm, lower=True), R, lower=True))]

    return TugOfWar(
        problem,
        terms,
        lambda degree: [Polynomials(centres, degree // 2).columns("tensor", len(TENSOR))],
        misreadings={"with the Euclidean norm of the nodal forces": partial(terms, norm=np.eye(space.basis.N))},
    )


INSTANCE = f"8 triangles of unequal sizes; {EXPERIMENTS} random displacements, and their loads with noise"
H1 = "mass.assemble(V) + laplace.assemble(V)"
FAULTS = [
    edited("the Euclidean norm of the nodal forces", {H1: "eye_array(V.N)"}, eye_array=eye_array),
    edited("the dual norm of L2", {H1: "mass.assemble(V)"}),
    edited("the shear strain without its factor 2", {"(dy, dx)]": "(dy / 2, dx / 2)]"}),
]
CERTIFICATE = Certificate("hybrid.huang", "huang", ["survey/Huang"])
CLAIMS = [CERTIFICATE.claim(pose, INSTANCE, FAULTS)]
