"""Finite elements for a state equation whose form is linear in a coefficient."""

from refschemes.solvers.elements.mesh import boundary_of, check_mesh, lagrange_elements, linear_elements
from refschemes.solvers.elements.state import MeanFreeState, Operator, State

__all__ = ["MeanFreeState", "Operator", "State", "boundary_of", "check_mesh", "lagrange_elements", "linear_elements"]
