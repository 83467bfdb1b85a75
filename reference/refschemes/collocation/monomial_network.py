"""The paper's network, as far as it can be reconstructed: each term of I_Lambda expanded in monomials.

It has one output for each s in Lambda, e in {0, 1}^supp(s) and node of the grid of s - e, so points repeat.
"""

from collections import defaultdict
from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy import sparse

from refschemes.collocation.collocation_network import CollocationNetwork, NetworkProblem
from refschemes.collocation.collocation_points import least_sigma
from refschemes.fields import Array, Indices, real, require
from refschemes.relu.product_network import cut_offs, multiply_all, teeth_for
from refschemes.solvers.circuits.budget import largest_within
from refschemes.solvers.circuits.circuit import Circuit, Signal
from refschemes.solvers.polynomials import hermite
from refschemes.solvers.polynomials.grid_sum import kronecker
from refschemes.solvers.polynomials.index_sets import IndexSet
from refschemes.solvers.polynomials.tensor_grids import box


@dataclass(frozen=True, eq=False)
class MonomialProblem(NetworkProblem):
    """Build a ReLU network phi in which each output belongs to a point of a sparse grid, and reads few variables.

    The sum of u(points[i]) phi_i(y) must approximate u(y) as well as sparse Hermite interpolation does on the `count`
    multi-indices s of least sigma_s; you choose `count`. Here y is standard Gaussian, and sigma_s^2 is the product over
    j of the sum over l <= min(s_j, eta) of binom(s_j, l) rho_j^(2l). Each output reads only the variables of one
    multi-index, and is exactly 0 outside a cube in those. Points may repeat.

    Exact zeros depend on the order of summation: a neuron adds up what it reads by increasing number, and its bias
    last. The sums are taken in double precision, and the weights need that precision too.
    """

    q: float = real("an exponent between 0 and 2 for which the sum of rho_j^-q is finite")

    def __post_init__(self) -> None:
        super().__post_init__()
        require(0 < self.q < 2, f"`q` must lie between 0 and 2, not {self.q}")


def monomial_network(problem: MonomialProblem) -> CollocationNetwork:
    def build(count: int) -> CollocationNetwork:
        return network_for(least_sigma(problem.rho, count, problem.eta), problem.q)

    return largest_within(problem.size, build)


def lagrange_monomials(level: int, degree: int) -> Array:
    """Row i holds the coefficients of y^0, ..., y^degree in the Lagrange polynomial of node i."""
    coefficients = np.linalg.inv(np.vander(hermite.nodes(level), increasing=True)).T
    return np.pad(coefficients, [(0, 0), (0, degree - level)])


def terms_of(degrees: Indices) -> tuple[Array, Array]:
    """The points of Delta_s, and the monomial coefficients of (-1)^|e| L_(s-e;k) for each."""
    points, coefficients = [], []
    for e in box(np.minimum(degrees, 1)):
        points.append(np.array(list(product(*map(hermite.nodes, degrees - e)))))
        coefficients.append((-1) ** e.sum() * kronecker(map(lagrange_monomials, degrees - e, degrees, strict=True)))
    return np.vstack(points), np.vstack(coefficients)


def network_for(Lambda: IndexSet, q: float) -> CollocationNetwork:
    assert Lambda.log_sigma is not None
    xi, d = float(np.exp(q * Lambda.log_sigma.max())), Lambda.active
    R = 2 * np.floor(xi) ** 0.5
    points, blocks, factors, tolerances = [], [], [], []
    for s in Lambda.indices:
        variables, degrees = np.array(s or [(0, 0)]).T  # even the constant is cut off, in the first variable
        nodes, coefficients = terms_of(degrees)
        points.append(sparse.csr_array(nodes) @ sparse.eye_array(d, format="csr")[variables])
        blocks.append(coefficients * R ** box(degrees).sum(axis=1))
        amplification = np.prod((1.0 + degrees) ** 2) * R ** degrees.sum() * np.abs(coefficients).max()
        accuracy = 1 / (xi ** (1 / q - 1 / 2) * amplification)
        for powers in box(degrees):
            # y_j^l becomes l factors phi_1(y_j / R), and y_j^0 becomes phi_0(y_j / R)
            factors.append(np.repeat(variables + d * (powers > 0), np.maximum(powers, 1)))
            tolerances.append(accuracy / len(factors[-1]))

    circuit = Circuit(d)
    phi = Signal.stack(cut_offs(circuit, circuit.inputs / R))
    monomials = products(circuit, phi, factors, np.array(tolerances))
    network = circuit.network(monomials.mapped(sparse.block_diag(list(map(sparse.coo_array, blocks)))))
    all_points = sparse.vstack(points).toarray()
    return CollocationNetwork(**vars(network), points=all_points, count=len(Lambda), half_width=2 * R)


def products(circuit: Circuit, phi: Signal, factors: list[Indices], tolerances: Array) -> Signal:
    """Of the entries of phi that each item of `factors` names. Those of the same length are built together."""
    by_length = defaultdict(list)
    for number, entries in enumerate(factors):
        by_length[len(entries)].append(number)
    built = []
    for numbers in by_length.values():
        columns = np.array([factors[number] for number in numbers]).T
        built.append(multiply_all(circuit, [phi[column] for column in columns], teeth_for(tolerances[numbers])))
    return Signal.stack(built)[np.argsort(np.concatenate(list(by_length.values())))]
