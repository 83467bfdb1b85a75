"""Finite element and difference schemes for the diffusion coefficient: survey Section 3."""

from refschemes.fem.equation_error import KohnLoweProblem, kohn_lowe
from refschemes.fem.identification import CoefficientSolution
from refschemes.fem.jin_zhou import TikhonovProblem, tikhonov
from refschemes.fem.neumann_tikhonov import WangZouProblem, wang_zou
from refschemes.fem.unpenalised import FalkProblem, falk
from refschemes.fem.upwind import RichterProblem, RichterSolution, richter

__all__ = [
    "CoefficientSolution",
    "FalkProblem",
    "KohnLoweProblem",
    "RichterProblem",
    "RichterSolution",
    "TikhonovProblem",
    "WangZouProblem",
    "falk",
    "kohn_lowe",
    "richter",
    "tikhonov",
    "wang_zou",
]
