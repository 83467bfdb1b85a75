"""Least squares in a coefficient that must stay within bounds."""

from refschemes.solvers.gauss_newton.iteration import minimise
from refschemes.solvers.gauss_newton.linear_residuals import LinearResiduals, Residual
from refschemes.solvers.gauss_newton.misfit import Misfit
from refschemes.solvers.gauss_newton.objective import Objective, Penalty

__all__ = ["LinearResiduals", "Misfit", "Objective", "Penalty", "Residual", "minimise"]
