"""ReLU networks in which a layer may read all earlier ones. The last layer is affine."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from refschemes.arrays import real_array
from refschemes.fields import Array, Indices, Record, integer, real, require

CHUNK_BYTES = 2**26  # of neuron values at a time
LEAST_CHUNK = 16  # points


@dataclass(frozen=True, eq=False)
class Network(Record):
    widths: Indices = integer("the number of inputs, then of neurons in each layer; the last has no ReLU", "L+1")
    targets: Indices = integer("the neuron that each weight feeds; inputs and then neurons count from 0", "W")
    sources: Indices = integer("the input or neuron that each weight reads, in any earlier layer", "W")
    weights: Array = real("the value of each weight", "W")
    biases: Array = real("a 0 for each input, and then the bias of each neuron", "N")

    def __post_init__(self) -> None:
        super().__post_init__()
        require(len(self.widths) >= 2 and self.widths.min() >= 1, "`widths` needs two or more positive entries")
        require(self.widths.sum() == len(self.biases), f"`biases` needs {self.widths.sum()} entries")
        ends = np.r_[self.sources, self.targets]
        require(np.all((ends >= 0) & (ends < len(self.biases))), "`sources` or `targets` names no neuron")
        layer = np.repeat(np.arange(len(self.widths)), self.widths)
        require(np.all(layer[self.sources] < layer[self.targets]), "a weight must read an earlier layer")

    @property
    def size(self) -> int:
        return int(np.count_nonzero(self.weights) + np.count_nonzero(self.biases))

    @property
    def depth(self) -> int:
        return len(self.widths) - 1

    def layers(self) -> list[tuple[slice, sparse.csr_array, Array]]:
        """Each layer's neurons, its weights on all neurons, and its biases."""
        matrix = sparse.csr_array((self.weights, (self.targets, self.sources)), shape=(len(self.biases),) * 2)
        layers = [slice(*ends) for ends in pairwise(np.cumsum(self.widths))]
        return [(rows, matrix[rows], self.biases[rows]) for rows in layers]

    def __call__(self, x: ArrayLike) -> Array:
        """At one point per row."""
        x = real_array("x", x)
        *hidden, (_, last, offset) = self.layers()
        require(x.shape[1:] == (self.widths[0],), f"each row needs {self.widths[0]} inputs, but the shape is {x.shape}")
        outputs = np.empty((len(x), self.widths[-1]))
        chunk = max(CHUNK_BYTES // (x.itemsize * len(self.biases)), LEAST_CHUNK)
        for start in range(0, len(x), chunk):
            values = np.empty((len(self.biases), len(x[start : start + chunk])))
            values[: self.widths[0]] = x[start : start + chunk].T
            for rows, weights, biases in hidden:
                np.maximum(weights @ values + biases[:, None], 0, out=values[rows])
            outputs[start : start + chunk] = (last @ values).T + offset
        return outputs

    def to_torch(self) -> Any:
        """A float64 `torch.nn.Module` with the same values. It needs the extra `neural`."""
        from refschemes.solvers.circuits.torch_module import SparseNetwork

        return SparseNetwork(self)
