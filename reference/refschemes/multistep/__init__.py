"""Dynamics discovery with linear multistep methods: survey Section 4.3."""

from refschemes.multistep.methods import Method, adams_bashforth, adams_moulton, bdf
from refschemes.multistep.multistep import MultistepProblem, MultistepSolution, multistep

__all__ = [
    "Method",
    "MultistepProblem",
    "MultistepSolution",
    "adams_bashforth",
    "adams_moulton",
    "bdf",
    "multistep",
]
