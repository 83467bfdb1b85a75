"""A ReLU network for the cardinal functions of I_Lambda, with one product per index. It is not the paper's.

A signal h_s approximates H_s / M_s on [-R, R]^d by the Hermite recurrence, and vanishes once any |y_j| >= 2R.
"""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from refschemes.collocation.collocation_points import least_sigma
from refschemes.collocation.collocation_surrogate import SparseGrid
from refschemes.fields import Array, Record, integer, real, require
from refschemes.relu.product_network import excess, gate, multiply, teeth_for
from refschemes.solvers.circuits.budget import largest_within
from refschemes.solvers.circuits.circuit import Circuit, Signal
from refschemes.solvers.circuits.network import Network
from refschemes.solvers.polynomials.hermite import peaks
from refschemes.solvers.polynomials.index_sets import IndexSet, lowered

KAPPA = 0.01  # the products' share of the error
TAIL = 0.01  # the share of the Gaussian's tails beyond R
LARGEST_SIZE = 5_000_000


@dataclass(frozen=True, eq=False)
class NetworkProblem(Record):
    """Build a ReLU network phi with one output per point of a sparse grid, which is exactly 0 outside a cube.

    The sum of u(points[i]) phi_i(y) must approximate u(y) as well as sparse Hermite interpolation does on the `count`
    multi-indices s of least sigma_s; you choose `count`. Here y is standard Gaussian, and sigma_s^2 is the product over
    j of the sum over l <= min(s_j, eta) of binom(s_j, l) rho_j^(2l).

    Exact zeros depend on the order of summation: a neuron adds up what it reads by increasing number, and its bias
    last. The sums are taken in double precision, and the weights need that precision too.
    """

    rho: Array = real("a positive weight per variable; a variable with a larger one matters less", "J")
    eta: int = integer("the highest power of rho_j^2 in sigma_s^2")
    size: int = integer("n: the network may have this many non-zero weights and biases")

    def __post_init__(self) -> None:
        super().__post_init__()
        require(self.size <= LARGEST_SIZE, f"`size` is {self.size}; the limit is {LARGEST_SIZE}")


@dataclass(frozen=True, eq=False)
class CollocationNetwork(Network):
    points: Array = real("the point of each output; the network reads the first D variables", "m", "D")
    count: int = integer("the number of multi-indices of the interpolation that the network follows")
    half_width: float = real("T: an output is 0 once one of its variables has modulus T or more")


def collocation_network(problem: NetworkProblem) -> CollocationNetwork:
    return largest_within(problem.size, lambda count: network_for(least_sigma(problem.rho, count, problem.eta)))


def network_for(Lambda: IndexSet) -> CollocationNetwork:
    assert Lambda.log_sigma is not None
    log_sigma, d = Lambda.log_sigma, Lambda.active
    R = 2 * np.sqrt(np.log(d**0.5 / TAIL) + log_sigma.max())
    tolerance = KAPPA * np.exp(log_sigma - log_sigma.max())  # for H_s: a small coefficient needs fewer digits
    circuit, grid = Circuit(d), SparseGrid(Lambda)
    H = hermite_signals(circuit, Lambda, R, tolerance)
    network = circuit.network(H.mapped(grid.operator.T))
    points = grid.sparse_points[:, :d].toarray()
    return CollocationNetwork(**vars(network), points=points, count=len(Lambda), half_width=2 * R)


def hermite_signals(circuit: Circuit, Lambda: IndexSet, R: float, tolerance: Array) -> Signal:
    """Every H_s, built up by total degree."""
    peak = peaks(R, Lambda.degree)
    M = np.array([np.prod([peak[k] for _, k in s]) for s in Lambda.indices])
    by_degree = defaultdict(list)
    for s in Lambda.indices:
        by_degree[sum(k for _, k in s)].append(s)
    built = [s for degree in sorted(by_degree) for s in by_degree[degree]]
    place = np.argsort([Lambda.row[s] for s in built])  # in h, by the row in Lambda

    x = circuit.inputs / R
    outside = circuit.relu(excess(circuit, x).sum())
    linear_variables = [j for ((j, _),) in by_degree[1]]
    h = Signal.stack([circuit.relu(1 - outside), gate(circuit, x[linear_variables], 2 * outside)])
    for degree in range(2, max(by_degree) + 1):
        # H_s = (y_j H_(s - e_j) - sqrt(k - 1) H_(s - 2 e_j)) / sqrt(k), for the last entry (j, k) of s
        group = by_degree[degree]
        k = np.array([s[-1][1] for s in group])
        rows = [Lambda.row[s] for s in group]
        linear = [Lambda.row[((s[-1][0], 1),)] for s in group]
        once, twice = ([Lambda.row[lowered(s, -1, by)] for s in group] for by in (1, 2))
        amplitude = R * M[once] / np.sqrt(k)
        product = multiply(circuit, h[place[linear]], h[place[once]], teeth_for(tolerance[rows] / amplitude))
        recurrence = product * amplitude - h[place[twice]] * (np.sqrt((k - 1) / k) * M[twice])
        h = Signal.stack([h, gate(circuit, recurrence / M[rows], 4 * outside)])
    return h[place] * M
