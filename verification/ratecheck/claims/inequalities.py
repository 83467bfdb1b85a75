"""Inequalities with explicit constants, for which Hypothesis searches towards equality."""

from functools import partial

from ratecheck.claims import Mutant, PropertyClaim, restated

ONE = 1 + 1e-9  # the limit of a ratio that attains equality, with room for rounding
inequality = partial(PropertyClaim, quantity="ratio of the left side to the right", limit=ONE, steered=True)


def smaller_constant(factor: float) -> Mutant:
    return restated(f"the constant times {factor:g}", limit=factor)
