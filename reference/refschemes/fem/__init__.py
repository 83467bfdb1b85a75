"""Finite element and difference schemes for the diffusion coefficient: survey Section 3."""

from refschemes.fem.falk import FalkProblem, falk
from refschemes.fem.identification import CoefficientSolution
from refschemes.fem.kohn_lowe import KohnLoweProblem, kohn_lowe
from refschemes.fem.richter import RichterProblem, RichterSolution, richter
from refschemes.fem.tikhonov import TikhonovProblem, tikhonov
from refschemes.fem.tikhonov_continuous import ContinuousProblem, tikhonov_continuous
from refschemes.fem.wang_zou import WangZouProblem, wang_zou

__all__ = [
    "CoefficientSolution",
    "ContinuousProblem",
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
    "tikhonov_continuous",
    "wang_zou",
]
