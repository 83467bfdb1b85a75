"""Finite element functions at quadrature points, as sparse matrices."""

from collections.abc import Callable
from typing import Any

import numpy as np
import skfem

from refschemes.fields import Array
from refschemes.solvers.factors import Matrix


def sampled(expression: Callable[[Any], Any], basis: skfem.AbstractBasis) -> Matrix:
    """Nodal values -> a linear expression of the function at each point, cell by cell, one component after another."""
    samples = np.array([expression(shape) for (shape,) in basis.basis])
    samples = samples.reshape(len(samples), -1, *basis.dx.shape)  # shape function, component, cell, point
    rows = np.arange(samples[0].size).reshape(samples.shape[1:])
    rows, columns = np.broadcast_arrays(rows, basis.element_dofs[:, None, :, None])
    kept = samples != 0
    return Matrix((samples[kept], (rows[kept], columns[kept])), (samples[0].size, basis.N))


def values(basis: skfem.AbstractBasis) -> Matrix:
    return sampled(np.asarray, basis)


def projection(basis: skfem.Basis, function: Callable[[Array], Array]) -> Array:
    """The nodal values of the L2 projection of a function, which takes points along its last axis."""
    return basis.project(function(np.moveaxis(basis.global_coordinates(), 0, -1)))


def at_centres(linear: skfem.Basis) -> Matrix:
    """Nodal values of linear elements -> the value at the centre of each cell."""
    return values(_with_centre_rule(linear))


def cell_gradients(linear: skfem.Basis) -> Matrix:
    """Nodal values of linear elements -> the derivative along x on each cell, then along y, then along z."""
    return sampled(lambda shape: shape.grad, _with_centre_rule(linear))


def _with_centre_rule(linear: skfem.Basis) -> skfem.Basis:
    d = linear.mesh.dim()
    return skfem.Basis(linear.mesh, linear.elem, quadrature=(np.full((d, 1), 1 / (d + 1)), linear.W.sum(keepdims=True)))
