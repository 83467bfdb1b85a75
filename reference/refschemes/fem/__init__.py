"""Finite element schemes for the diffusion coefficient: survey Section 3."""

from refschemes.fem.jin_zhou import TikhonovProblem, TikhonovSolution, tikhonov

__all__ = ["TikhonovProblem", "TikhonovSolution", "tikhonov"]
