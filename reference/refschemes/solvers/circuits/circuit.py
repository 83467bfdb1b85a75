"""Building networks from formulas. A signal is a vector of affine functions of the neurons made so far."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from refschemes.fields import Array
from refschemes.solvers.circuits.network import Network


@dataclass(frozen=True)
class Signal:
    weights: sparse.csr_array
    bias: Array
    __array_ufunc__ = None

    def __len__(self) -> int:
        return len(self.bias)

    def __getitem__(self, rows: Any) -> Signal:
        rows = np.asarray(rows, dtype=np.intp)
        return Signal(self.weights[rows], self.bias[rows])

    def __add__(self, other: Signal | float) -> Signal:
        if not isinstance(other, Signal):
            return Signal(self.weights, self.bias + other)
        other = other if len(other) == len(self) else other[np.zeros(len(self))]  # one entry is added to all
        width = max(self.weights.shape[1], other.weights.shape[1])
        return Signal(self.widened(width) + other.widened(width), self.bias + other.bias)

    def __mul__(self, factor: Array | float) -> Signal:
        weights = self.weights.copy()
        weights.data *= np.repeat(np.broadcast_to(factor, len(self)), np.diff(weights.indptr))
        return Signal(weights, self.bias * factor)

    __rmul__ = __mul__

    def __truediv__(self, divisor: Array | float) -> Signal:
        return self * (1 / divisor)

    def __neg__(self) -> Signal:
        return self * -1

    def __sub__(self, other: Signal | float) -> Signal:
        return self + -other

    def __rsub__(self, other: float) -> Signal:
        return -self + other

    def mapped(self, matrix: Any) -> Signal:
        matrix = sparse.csr_array(matrix)
        return Signal(matrix @ self.weights, matrix @ self.bias)

    def sum(self) -> Signal:
        return self.mapped(np.ones((1, len(self))))

    def widened(self, width: int) -> sparse.csr_array:
        return sparse.csr_array((self.weights.data, self.weights.indices, self.weights.indptr), (len(self), width))

    @staticmethod
    def stack(signals: Sequence[Signal]) -> Signal:
        width = max(signal.weights.shape[1] for signal in signals)
        weights = sparse.vstack([signal.widened(width) for signal in signals], format="csr")
        return Signal(weights, np.concatenate([signal.bias for signal in signals]))


class Circuit:
    """Each new neuron goes into the first layer that it can."""

    def __init__(self, inputs: int) -> None:
        self.inputs = Signal(sparse.eye_array(inputs, format="csr"), np.zeros(inputs))
        self.layer = np.zeros(inputs, dtype=int)  # of each input and neuron
        self.feeds = [self.inputs * 0]

    def relu(self, signal: Signal, where: Any = True) -> Signal:
        """Entries outside `where` get no neuron, and are 0."""
        made = np.broadcast_to(where, len(signal))
        feed = signal if made.all() else signal[np.flatnonzero(made)]
        before = len(self.layer)
        reads, layer = feed.weights.data != 0, np.ones(len(feed), dtype=int)
        rows = np.repeat(np.arange(len(feed)), np.diff(feed.weights.indptr))
        np.maximum.at(layer, rows[reads], self.layer[feed.weights.indices[reads]] + 1)
        self.layer = np.r_[self.layer, layer]
        self.feeds.append(feed)
        entries = np.ones(len(feed)), np.arange(before, len(self.layer)), np.r_[0, np.cumsum(made)]
        return Signal(sparse.csr_array(entries, (len(signal), len(self.layer))), np.zeros(len(signal)))

    def identity(self, signal: Signal) -> Signal:
        """The same values, held by two neurons each."""
        return self.relu(signal) - self.relu(-signal)

    def apply(self, network: Network, x: Signal) -> Signal:
        """Wire in a copy of a network."""
        *hidden, last = network.layers()
        for _, weights, biases in hidden:
            x = Signal.stack([x, self.relu(_affine(x, weights, biases))])
        return _affine(x, *last[1:])

    def network(self, outputs: Signal) -> Network:
        layer = np.r_[self.layer, np.full(len(outputs), self.layer.max() + 1)]
        feeds = Signal.stack([*self.feeds, outputs])
        order, entries = np.argsort(layer, kind="stable"), feeds.weights.tocoo()
        entries.eliminate_zeros()
        number = np.argsort(order)
        return Network(np.bincount(layer), number[entries.row], number[entries.col], entries.data, feeds.bias[order])


def _affine(x: Signal, weights: sparse.csr_array, biases: Array) -> Signal:
    image = x.mapped(weights[:, : len(x)])
    return Signal(image.weights, image.bias + biases)
