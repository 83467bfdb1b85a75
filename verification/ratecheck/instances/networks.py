"""The checker's own reading of a network's arrays."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from ratecheck.errors import RefutedError
from refschemes.fields import Array
from refschemes.relu import Network


def size(network: Network) -> int:
    return int(np.sum(network.weights != 0) + np.sum(network.biases != 0))


def depth(network: Network) -> int:
    return len(network.widths) - 1


def evaluate(network: Network, x: Array) -> Array:
    """Each neuron adds up what it reads in the order of `sources`' numbers, and then its bias."""
    if network.widths[0] != x.shape[1]:
        raise RefutedError(f"The network has {network.widths[0]} inputs; expected {x.shape[1]}.")
    return _propagate(network, network.weights, network.biases, x, lambda values: np.maximum(values, 0))


def reads(network: Network) -> np.ndarray:
    """Whether a path leads from each input (row) to each output (column)."""
    return _propagate(network, np.abs(network.weights), 0 * network.biases, np.eye(network.widths[0]), np.sign) > 0


def _propagate(
    network: Network, weights: Array, biases: Array, x: Array, activation: Callable[[Array], Array]
) -> Array:
    ends, outputs = np.cumsum(network.widths), []
    matrix = csr_array((weights, (network.targets, network.sources)), shape=(ends[-1], ends[-1]))
    layers = [(matrix[start:end], biases[start:end, None], slice(start, end)) for start, end in pairwise(ends)]
    for batch in np.array_split(x, 1 + len(x) * ends[-1] // 20_000_000):
        values = np.zeros((ends[-1], len(batch)))
        values[: ends[0]] = batch.T
        for rows, offsets, neurons in layers:
            sums = rows @ values + offsets
            values[neurons] = activation(sums)
        outputs.append(sums.T)
    return np.vstack(outputs)
