"""A surrogate of your own function of Gaussian variables, as a polynomial and as a ReLU network."""

import numpy as np

from refschemes.collocation import NetworkProblem, SparseGrid, collocation_network, least_sigma

j = np.arange(1, 201)


def my_model(y: np.ndarray) -> np.ndarray:
    """One point per row, which may leave out trailing zeros; two outputs."""
    b = y @ (0.3 / j[: y.shape[1]] ** 3)
    return np.column_stack([np.exp(b), np.sin(b)])


rho = 4 * j**1.95  # variable j matters about as 1/rho_j
y = np.random.default_rng(0).standard_normal((500, len(j)))

grid = SparseGrid(least_sigma(rho, count=300))
surrogate = grid.interpolate(my_model(grid.points))
print(f"{len(grid)} solves; mean {surrogate.mean}, variance {surrogate.variance}")
print(f"polynomial: error {np.std(surrogate(y) - my_model(y)):.1e}")

network = collocation_network(NetworkProblem(rho, eta=16, size=30_000))
predictions = network(y[:, : network.widths[0]]) @ my_model(network.points)
print(f"network of size {network.size} and depth {network.depth}: error {np.std(predictions - my_model(y)):.1e}")
