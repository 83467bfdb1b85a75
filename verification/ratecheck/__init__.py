"""Convergence-rate checks that can fail. `ratecheck.claims` and `ratecheck.testing` hold the rest of the API."""

from ratecheck.gradients.check import GradientCheck, assert_gradient, check_gradient
from ratecheck.rates.extrapolation import Extrapolation, extrapolate
from ratecheck.rates.verdict import Fit, assert_rate, fit_rate

__all__ = [
    "Extrapolation",
    "Fit",
    "GradientCheck",
    "assert_gradient",
    "assert_rate",
    "check_gradient",
    "extrapolate",
    "fit_rate",
]
