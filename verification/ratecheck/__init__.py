"""Convergence-rate checks that can fail. `ratecheck.claims` and `ratecheck.testing` hold the rest of the API."""

from ratecheck.rates.extrapolation import Extrapolation, extrapolate
from ratecheck.rates.verdict import Fit, assert_rate, fit_rate

__all__ = ["Extrapolation", "Fit", "assert_rate", "extrapolate", "fit_rate"]
