"""ReLU networks with explicit sparse weights and skip connections."""

from refschemes.relu.arithmetic import (
    ProductProblem,
    cut_offs,
    excess,
    gate,
    multiply,
    multiply_all,
    product_network,
    teeth_for,
)
from refschemes.relu.circuit import Circuit, Signal
from refschemes.relu.network import Network
from refschemes.relu.operations import concatenate, parallelise

__all__ = [
    "Circuit",
    "Network",
    "ProductProblem",
    "Signal",
    "concatenate",
    "cut_offs",
    "excess",
    "gate",
    "multiply",
    "multiply_all",
    "parallelise",
    "product_network",
    "teeth_for",
]
