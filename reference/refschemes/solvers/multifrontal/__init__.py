"""Sparse symmetric systems, definite or not, solved by dense products along a nested dissection."""

from refschemes.solvers.multifrontal.elimination import Elimination

__all__ = ["Elimination"]
