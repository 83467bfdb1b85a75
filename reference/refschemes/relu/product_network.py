"""The product network: products and cut-offs from ReLUs. Their zeros are exact in floating point too."""

from dataclasses import dataclass

import numpy as np

from refschemes.fields import Array, Indices, Record, integer, real, require
from refschemes.solvers.circuits.circuit import Circuit, Signal
from refschemes.solvers.circuits.network import Network

MOST_FACTORS = 256
FINEST, COARSEST = 1e-13, 0.25  # tolerances
PLAIN = 2  # the kind of a factor without a cut-off


@dataclass(frozen=True, eq=False)
class ProductProblem(Record):
    """Build a ReLU network that is within `tolerance` of a product of d factors, and is exactly 0 if a factor is.

    Factor j is x_j itself on [-1, 1], or a cut-off of x_j on the whole line. The cut-off phi_0 is 1 on [-1, 1], and
    phi_1 is x there. Both are 0 outside [-2, 2], and linear in between.

    The size counts the non-zero weights and biases, and the depth counts the layers after the inputs. With
    b = log2(d / tolerance), the size must be at most d (6 b + 40), and the depth at most ceil(log2 d) (b + 6) + 3.

    Exact zeros depend on the order of summation: a neuron adds up what it reads by increasing number, and its bias
    last, in double precision.
    """

    kinds: Indices = integer("for each factor, 0 for phi_0, 1 for phi_1, or 2 for x itself", "d")
    tolerance: float = real("the largest error allowed, from 1e-13 to 1/4")

    def __post_init__(self) -> None:
        super().__post_init__()
        require(1 <= len(self.kinds) <= MOST_FACTORS, f"`kinds` needs 1 to {MOST_FACTORS} entries")
        require(np.isin(self.kinds, [0, 1, 2]).all(), "`kinds` may hold only 0, 1 and 2")
        require(FINEST <= self.tolerance <= COARSEST, f"`tolerance` must be 1e-13 to 1/4, not {self.tolerance}")


def product_network(problem: ProductProblem) -> Network:
    """
    >>> product_network(ProductProblem([2, 2, 0], 1e-9))([[0.3, -0.5, 1.5], [0.3, -0.5, 7]]).round(8).tolist()
    [[-0.075], [0.0]]
    """
    d = len(problem.kinds)
    circuit = Circuit(d)
    factors = []
    for j, kind in enumerate(problem.kinds):
        x = circuit.inputs[[j]]
        factors.append(x if kind == PLAIN else cut_offs(circuit, x)[kind])
    teeth = teeth_for(np.array([problem.tolerance / d]))
    return circuit.network(multiply_all(circuit, factors, teeth))


def teeth_for(tolerance: Array) -> Indices:
    """With K teeth, a product is within 4^-(K+1)."""
    return np.maximum(np.ceil(-np.log2(tolerance) / 2) - 1, 1).astype(np.intp)


def square(circuit: Circuit, z: Signal, teeth: Indices) -> Signal:
    """z^2 on [-1, 1], as |z| minus the sawtooth functions t_k / 4^k."""
    total = tooth = circuit.relu(circuit.relu(z) + circuit.relu(-z))
    for k in range(1, teeth.max() + 1):
        tooth = circuit.relu(2 * tooth - 4 * circuit.relu(tooth - 0.5, where=teeth >= k), where=teeth >= k)
        total = total - tooth / 4.0**k
    return circuit.relu(total)


def multiply(circuit: Circuit, x: Signal, y: Signal, teeth: Indices) -> Signal:
    """x y on [-1, 1]^2. If either is 0 the two squares are the same number, and are subtracted on their own."""
    squares = square(circuit, Signal.stack([x + y, x - y]) / 2, np.tile(teeth, 2))
    rows = np.arange(len(x))
    return circuit.identity(squares[rows] - squares[rows + len(x)])


def multiply_all(circuit: Circuit, factors: list[Signal], teeth: Indices) -> Signal:
    """By a balanced tree, one level at a time."""
    rows = np.arange(len(teeth))
    while pairs := len(factors) // 2:
        left, right = Signal.stack(factors[:pairs]), Signal.stack(factors[pairs : 2 * pairs])
        products = multiply(circuit, left, right, np.tile(teeth, pairs))
        factors = factors[2 * pairs :] + [products[rows + pair * len(rows)] for pair in range(pairs)]
    return factors[0]


def excess(circuit: Circuit, x: Signal) -> Signal:
    """How far x lies outside [-1, 1]."""
    return circuit.relu(x - 1) + circuit.relu(-x - 1)


def gate(circuit: Circuit, z: Signal, shrink: Signal) -> Signal:
    """z, moved towards 0 by `shrink` and no further."""
    return circuit.relu(z - shrink) - circuit.relu(-z - shrink)


def cut_offs(circuit: Circuit, x: Signal) -> tuple[Signal, Signal]:
    """phi_0 and phi_1: 1 and x on [-1, 1], 0 outside [-2, 2], and linear in between."""
    outside = excess(circuit, x)
    return circuit.relu(1 - outside), gate(circuit, x, 2 * outside)
