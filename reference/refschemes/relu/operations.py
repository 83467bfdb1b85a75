"""The two operations on whole networks."""

from collections.abc import Sequence
from functools import reduce
from operator import add

from refschemes.fields import require
from refschemes.solvers.circuits.circuit import Circuit
from refschemes.solvers.circuits.network import Network


def parallelise(networks: Sequence[Network], factors: Sequence[float]) -> Network:
    """A linear combination, of size at most the sum of theirs and depth at most the largest."""
    ends = {(network.widths[0], network.widths[-1]) for network in networks}
    require(len(ends) == 1, "the networks must have the same numbers of inputs and of outputs")
    circuit = Circuit(networks[0].widths[0])
    terms = (factor * circuit.apply(network, circuit.inputs) for network, factor in zip(networks, factors, strict=True))
    return circuit.network(reduce(add, terms))


def concatenate(first: Network, second: Network) -> Network:
    """second(first(x)), of size at most twice the sum of theirs and depth at most the sum."""
    require(first.widths[-1] == second.widths[0], "the second network needs one input per output of the first")
    circuit = Circuit(first.widths[0])
    return circuit.network(circuit.apply(second, circuit.identity(circuit.apply(first, circuit.inputs))))
