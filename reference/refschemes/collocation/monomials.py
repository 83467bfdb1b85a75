"""The paper's network, as far as it can be reconstructed: each term of I_Lambda expanded in monomials.

It has one output for each s in Lambda, e in {0, 1}^supp(s) and node of the grid of s - e, so points repeat.
"""

from collections import defaultdict
from itertools import product

import numpy as np
from scipy import sparse

from refschemes.collocation import hermite
from refschemes.collocation.index_sets import IndexSet
from refschemes.collocation.sparse_grid import box, kronecker, sign
from refschemes.fields import Array, Indices
from refschemes.relu import Circuit, Network, Signal, cut_offs, multiply_all, teeth_for


def lagrange_monomials(level: int, degree: int) -> Array:
    """Row i holds the coefficients of y^0, ..., y^degree in the Lagrange polynomial of node i."""
    return np.pad(np.linalg.inv(np.vander(hermite.nodes(level), increasing=True)).T, [(0, 0), (0, degree - level)])


def terms_of(degrees: Indices) -> tuple[Array, Array]:
    """The points of Delta_s, and the monomial coefficients of (-1)^|e| L_(s-e;k) for each."""
    points, coefficients = [], []
    for e in box(np.minimum(degrees, 1)):
        points.append(np.array(list(product(*map(hermite.nodes, degrees - e)))))
        coefficients.append(sign(e) * kronecker(map(lagrange_monomials, degrees - e, degrees)))
    return np.vstack(points), np.vstack(coefficients)


def accuracy(xi: float, q: float, degrees: Indices, R: float, largest_coefficient: float) -> float:
    return 1 / (xi ** (1 / q - 1 / 2) * np.prod((1.0 + degrees) ** 2) * R ** degrees.sum() * largest_coefficient)


def monomial_components(indices: IndexSet, q: float) -> tuple[Network, Array, float]:
    """The network, its points (one per output), and the half-width of its support."""
    assert indices.log_sigma is not None
    xi, d = float(np.exp(q * indices.log_sigma.max())), indices.active
    R = 2 * np.floor(xi) ** 0.5
    points, blocks = [], []
    products: dict[int, list[tuple[int, Indices, float]]] = defaultdict(list)  # by their number of factors
    for s in indices.indices:
        variables, degrees = np.array(s or [(0, 0)]).T  # even the constant is cut off, in the first variable
        nodes, coefficients = terms_of(degrees)
        tolerance, first = accuracy(xi, q, degrees, R, np.abs(coefficients).max()), sum(map(len, products.values()))
        points.append(sparse.csr_array(nodes) @ sparse.eye_array(d, format="csr")[variables])
        blocks.append(coefficients * R ** box(degrees).sum(axis=1))
        for number, powers in enumerate(box(degrees), first):
            # y_j^l becomes l factors phi_1(y_j / R), and y_j^0 becomes phi_0(y_j / R)
            factors = np.repeat(variables + d * (powers > 0), np.maximum(powers, 1))
            products[len(factors)].append((number, factors, tolerance / len(factors)))

    circuit = Circuit(d)
    phi, numbers, monomials = Signal.stack(cut_offs(circuit, circuit.inputs / R)), [], []
    for group in products.values():
        rows, factor_rows, tolerances = map(np.array, zip(*group, strict=True))
        numbers.append(rows)
        monomials.append(multiply_all(circuit, [phi[column] for column in factor_rows.T], teeth_for(tolerances)))
    outputs = Signal.stack(monomials)[np.argsort(np.concatenate(numbers))].mapped(sparse.block_diag(blocks))
    return circuit.network(outputs), sparse.vstack(points).toarray(), 2 * R
