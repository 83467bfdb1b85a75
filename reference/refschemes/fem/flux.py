"""Problems with a given boundary flux g = a du/dn, as in (2.4)."""

from dataclasses import dataclass

import numpy as np
import skfem

from refschemes.fem.identification import check_box
from refschemes.fields import Array, Indices, Record, integer, real, require
from refschemes.solvers.elements.mesh import check_mesh, simplex_mesh

IMBALANCE = 0.05  # more than quadrature explains: a wrong sign, or a missing part of the boundary


@dataclass(frozen=True, eq=False)
class FluxProblem(Record):
    points: Array = real("the coordinates of the nodes; d is 1, 2 or 3", "N", "d")
    cells: Indices = integer("the nodes of each simplex, counted from 0", "E", "d+1")
    facets: Indices = integer("the nodes of each facet of the boundary, counted from 0", "F", "d")
    flux: Array = real("g = a du/dn, outward, at those nodes; linear on each facet", "F", "d")
    source: Array = real("f at the nodes", "N")
    data: Array = real("z at the nodes", "N")
    gamma: float = real("the weight of the penalty")
    lower: float = real("the lower bound on a")
    upper: float = real("the upper bound on a")
    start: float = real("the constant coefficient to start from")

    def __post_init__(self) -> None:
        super().__post_init__()
        require(self.gamma > 0, f"`gamma` must be positive, not {self.gamma}")
        check_box(self.lower, self.upper, self.start)
        check_mesh(self.points, self.cells)
        mesh = simplex_mesh(self.points, self.cells)
        given = np.unique(np.sort(self.facets), axis=0)
        actual = np.unique(np.sort(mesh.facets.T[mesh.boundary_facets()]), axis=0)
        whole = len(self.facets) == len(actual) and np.array_equal(given, actual)
        require(whole, f"`facets` must list each of the mesh's {len(actual)} boundary facets once, and no other")

    def flux_on(self, boundary: skfem.FacetBasis) -> Array:
        """g at the quadrature points."""
        ours = np.lexsort(np.sort(boundary.mesh.facets.T[boundary.find]).T)
        given = np.lexsort(np.sort(self.facets).T)
        match = given[np.argsort(ours)]  # the row of `facets` for each of the boundary's
        # g at each node of the cell behind a facet; 0 at the one node that is not on the facet
        nodal = np.einsum("ifk,fk->if", boundary.element_dofs[..., None] == self.facets[match], self.flux[match])
        return np.einsum("if,ifq->fq", nodal, [np.asarray(shape) for (shape,) in boundary.basis])


def check_balance(load: Array) -> None:
    total, size = load.sum(), np.abs(load).sum()
    message = (
        f"the source and the flux do not balance: (f, 1) + (g, 1) must be 0, but is {total:.3g}, "
        f"where the absolute loads add up to {size:.3g}"
    )
    require(abs(total) <= IMBALANCE * size, message)
