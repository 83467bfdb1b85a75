"""A ReLU network for the cardinal functions of I_Lambda, with one product per index. It is not the paper's.

A signal h_s approximates H_s / M_s on [-R, R]^d by the Hermite recurrence, and vanishes once any |y_j| >= 2R.
"""

from collections import defaultdict

import numpy as np

from refschemes.collocation.hermite import polynomials
from refschemes.collocation.index_sets import IndexSet, lowered
from refschemes.collocation.sparse_grid import SparseGrid
from refschemes.fields import Array
from refschemes.relu import Circuit, Network, Signal, excess, gate, multiply, teeth_for

KAPPA = 0.01  # the products' share of the error


def radius(indices: IndexSet, log_sigma: Array) -> float:
    return 2 * float(np.sqrt(np.log(100 * indices.active**0.5) + log_sigma.max()))


def tolerances(log_sigma: Array) -> Array:
    """For H_s: a small coefficient needs fewer digits."""
    return KAPPA * np.exp(log_sigma - log_sigma.max())


def shared_network(indices: IndexSet) -> tuple[Network, Array, float]:
    """The network, its points (one per output), and the half-width of its support."""
    assert indices.log_sigma is not None
    R, tolerance = radius(indices, indices.log_sigma), tolerances(indices.log_sigma)
    peak = np.abs(polynomials(np.linspace(0, R, 4001), indices.degree)).max(axis=1)
    peak[2:] *= 1.01
    scale = np.array([np.prod([peak[k] for _, k in s]) for s in indices.indices])  # M_s
    by_total = defaultdict(list)
    for s in indices.indices:
        by_total[sum(k for _, k in s)].append(s)

    circuit = Circuit(indices.active)
    x = circuit.inputs / R
    outside = circuit.relu(excess(circuit, x).sum())
    h = Signal.stack([circuit.relu(1 - outside), gate(circuit, x[[s[0][0] for s in by_total[1]]], 2 * outside)])
    place = {s: number for number, s in enumerate(s for total in sorted(by_total) for s in by_total[total])}
    for total in range(2, max(by_total) + 1):
        group = by_total[total]
        # H_s = (y_j H_(s - e_j) - sqrt(k - 1) H_(s - 2 e_j)) / sqrt(k), for the last entry (j, k) of s
        k = np.array([s[-1][1] for s in group])
        linear, once, twice = zip(*((((s[-1][0], 1),), lowered(s, -1), lowered(s, -1, 2)) for s in group), strict=True)
        rows, rows_once, rows_twice = ([indices.row[s] for s in part] for part in (group, once, twice))
        h_linear, h_once, h_twice = (h[[place[s] for s in part]] for part in (linear, once, twice))
        amplitude = R * scale[rows_once] / np.sqrt(k)
        product = multiply(circuit, h_linear, h_once, teeth_for(tolerance[rows] / amplitude))
        recurrence = (product * amplitude - h_twice * (np.sqrt((k - 1) / k) * scale[rows_twice])) / scale[rows]
        h = Signal.stack([h, gate(circuit, recurrence, 4 * outside)])

    grid = SparseGrid(indices)
    outputs = (h[[place[s] for s in indices.indices]] * scale).mapped(grid.transform.T)
    return circuit.network(outputs), grid.sparse_points[:, : indices.active].toarray(), 2 * R
