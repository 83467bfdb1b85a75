"""Claims: a statement, an experiment that could refute it, and mutants that show that it would."""

from ratecheck.claims.claim import Claim, Premise
from ratecheck.claims.lab import Study, Trial
from ratecheck.claims.mutant import Mutant, altered_problem, altered_solution, edited, restated, swapped
from ratecheck.claims.properties import BoundClaim, PropertyClaim
from ratecheck.claims.rate import LimitClaim, RateClaim
from ratecheck.instances.manufactured import Function, t, x, y, z

__all__ = [
    "BoundClaim",
    "Claim",
    "Function",
    "LimitClaim",
    "Mutant",
    "Premise",
    "PropertyClaim",
    "RateClaim",
    "Study",
    "Trial",
    "altered_problem",
    "altered_solution",
    "edited",
    "restated",
    "swapped",
    "t",
    "x",
    "y",
    "z",
]
