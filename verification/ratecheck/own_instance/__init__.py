"""A study of your own coefficient and domain, in which several schemes get the same data."""

from ratecheck.own_instance.comparison import compare_schemes

__all__ = ["compare_schemes"]
