"""Collocation networks of a given size."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from refschemes.collocation.index_sets import IndexSet, least_sigma
from refschemes.collocation.monomials import monomial_components
from refschemes.collocation.shared_network import shared_network
from refschemes.fields import Array, Record, integer, real, require
from refschemes.relu import Network

LARGEST_SIZE = 5_000_000


@dataclass(frozen=True, eq=False)
class NetworkProblem(Record):
    """Build a ReLU network phi of at most `size` non-zeros, so that sum_i u(points[i]) phi_i(y) is as close to u as
    the sparse operator of `collocation_points` on `count` indices. Outside a cube, phi must be exactly 0.
    """

    rho: Array = real("as in `collocation_points`", "J")
    eta: int = integer("as in `collocation_points`")
    size: int = integer("n, the most non-zero weights and biases")

    def __post_init__(self) -> None:
        super().__post_init__()
        require(self.size <= LARGEST_SIZE, f"`size` is {self.size}; the limit is {LARGEST_SIZE}")


@dataclass(frozen=True, eq=False)
class MonomialProblem(NetworkProblem):
    """As `collocation_network`, but each output reads only the variables of one index, and is exactly 0 outside a
    cube in those. Points may repeat.
    """

    q: float = real("the exponent of summability of 1/rho, between 0 and 2")

    def __post_init__(self) -> None:
        super().__post_init__()
        require(0 < self.q < 2, f"`q` must lie between 0 and 2, not {self.q}")


@dataclass(frozen=True, eq=False)
class CollocationNetwork(Network):
    points: Array = real("one per output; the network reads the first D variables", "m", "D")
    count: int = integer("the number of indices of the operator that it follows")
    half_width: float = real("T: an output is 0 once one of its variables has modulus T or more")


def collocation_network(problem: NetworkProblem) -> CollocationNetwork:
    return _largest_that_fits(problem, shared_network)


def monomial_network(problem: MonomialProblem) -> CollocationNetwork:
    return _largest_that_fits(problem, lambda indices: monomial_components(indices, problem.q))


def _largest_that_fits(
    problem: NetworkProblem, build: Callable[[IndexSet], tuple[Network, Array, float]]
) -> CollocationNetwork:
    """To within 2%. The size grows like a power of the count, so secants on logarithmic axes find it quickly."""
    best, fits, too_many, count, sizes = None, 0, math.inf, 1, {}
    while True:
        network, points, half_width = build(least_sigma(problem.rho, count, problem.eta))
        sizes[count] = network.size
        if network.size <= problem.size:
            best, fits = CollocationNetwork(**vars(network), points=points, count=count, half_width=half_width), count
        else:
            too_many = count
        require(best, f"`size` must be at least {network.size}")
        if best and (best.size >= 0.98 * problem.size or too_many <= max(fits + 1, 1.02 * fits)):
            return best
        other = min((c for c in sizes if c > fits), default=max((c for c in sizes if c < fits), default=0))
        power = max(math.log(sizes[other] / sizes[fits]) / math.log(other / fits), 1) if other else 1
        guess = fits * min((0.99 * problem.size / sizes[fits]) ** (1 / power), 3)
        count = int(min(max(guess, fits + 1), too_many - 1))
