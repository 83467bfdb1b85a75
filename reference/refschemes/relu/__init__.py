"""ReLU networks with explicit sparse weights and skip connections."""

from refschemes.relu.operations import concatenate, parallelise
from refschemes.relu.product_network import ProductProblem, product_network
from refschemes.solvers.circuits.network import Network

__all__ = ["Network", "ProductProblem", "concatenate", "parallelise", "product_network"]
