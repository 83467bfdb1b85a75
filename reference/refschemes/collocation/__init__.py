"""Sparse Hermite collocation for lognormal diffusion, and ReLU networks that follow it (arXiv 2111.05504)."""

from refschemes.collocation.expansion import Expansion
from refschemes.collocation.index_sets import IndexSet, below_threshold, least_sigma
from refschemes.collocation.interpolation_schemes import (
    PointsProblem,
    SurrogateProblem,
    collocation_points,
    collocation_surrogate,
)
from refschemes.collocation.lognormal import LognormalInterval, LognormalSquare
from refschemes.collocation.network_schemes import (
    CollocationNetwork,
    MonomialProblem,
    NetworkProblem,
    collocation_network,
    monomial_network,
)
from refschemes.collocation.sparse_grid import SparseGrid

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
