"""Sparse Hermite collocation for lognormal diffusion, and ReLU networks that follow it (arXiv 2111.05504)."""

from refschemes.collocation.collocation_network import CollocationNetwork, NetworkProblem, collocation_network
from refschemes.collocation.collocation_points import PointsProblem, below_threshold, collocation_points, least_sigma
from refschemes.collocation.collocation_surrogate import SparseGrid, SurrogateProblem, collocation_surrogate
from refschemes.collocation.lognormal import LognormalInterval, LognormalSquare
from refschemes.collocation.monomial_network import MonomialProblem, monomial_network
from refschemes.solvers.polynomials.expansion import Expansion
from refschemes.solvers.polynomials.index_sets import IndexSet

__all__ = [
    "CollocationNetwork",
    "Expansion",
    "IndexSet",
    "LognormalInterval",
    "LognormalSquare",
    "MonomialProblem",
    "NetworkProblem",
    "PointsProblem",
    "SparseGrid",
    "SurrogateProblem",
    "below_threshold",
    "collocation_network",
    "collocation_points",
    "collocation_surrogate",
    "least_sigma",
    "monomial_network",
]
