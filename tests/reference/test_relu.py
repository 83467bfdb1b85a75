import numpy as np
import pytest

from ratecheck.instances.networks import evaluate
from refschemes import InvalidProblemError
from refschemes.collocation import MonomialProblem, NetworkProblem, collocation_network, monomial_network
from refschemes.relu import Network, ProductProblem, concatenate, product_network

RHO = 3 * np.arange(1, 41) ** 1.5
ABSOLUTE = {"widths": [1, 1, 1], "targets": [1, 2, 2], "sources": [0, 0, 1], "weights": [1, -1, 2], "biases": [0, 0, 0]}
BUILDERS = {
    "product": lambda: product_network(ProductProblem([0, 1, 2], 1e-8)),
    "shared": lambda: collocation_network(NetworkProblem(RHO, 16, 6000)),
    "monomial": lambda: monomial_network(MonomialProblem(RHO, 16, 6000, 0.7)),
}


def inputs(network):
    return np.random.default_rng(0).standard_normal((30, network.widths[0]))


def test_a_skip_connection_is_read_and_counted():
    network = Network(**ABSOLUTE)
    assert (network([[-3], [2]]).tolist(), network.size, network.depth) == ([[3], [2]], 3, 2)


@pytest.mark.parametrize("build", BUILDERS.values(), ids=BUILDERS)
def test_evaluation_agrees_with_the_checkers(build):
    network = build()
    np.testing.assert_array_equal(network(inputs(network)), evaluate(network, inputs(network)))


@pytest.mark.parametrize("build", BUILDERS.values(), ids=BUILDERS)
def test_export_to_torch(build):
    import torch

    network = build()
    x, module = torch.tensor(inputs(network), requires_grad=True), network.to_torch()
    values = module(x)
    assert isinstance(module, torch.nn.Module)
    assert values.dtype == torch.float64
    np.testing.assert_allclose(values.detach(), network(inputs(network)), rtol=1e-12, atol=1e-12)
    values.square().sum().backward()
    assert x.grad.abs().max() > 0


@pytest.mark.parametrize("size", [30, 77, 500, 4321, 20_000])
@pytest.mark.parametrize("rho", [RHO, RHO[::-1], [2.0]], ids=["sorted", "reversed", "one variable"])
def test_any_size_gives_a_network_that_fits(rho, size):
    size += 250 * (len(rho) > 1)  # every variable up to the last in use is cut off
    network = collocation_network(NetworkProblem(rho, 16, size))
    assert network.size <= size
    np.testing.assert_allclose(network(inputs(network)).sum(axis=1), 1, atol=1e-9)


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: Network(**ABSOLUTE | {"sources": [1, 0, 1]}), "earlier layer"),
        (lambda: Network(**ABSOLUTE | {"targets": [1, 2, 3]}), "names no neuron"),
        (lambda: Network(**ABSOLUTE)([[1, 2]]), "needs 1 inputs"),
        (lambda: concatenate(Network(**ABSOLUTE), BUILDERS["product"]()), "one input per output"),
        (lambda: ProductProblem([2, 2], 1e-20), "`tolerance`"),
        (lambda: collocation_network(NetworkProblem(RHO, 16, 3)), "at least"),
        (lambda: NetworkProblem(RHO, 16, 10**9), "limit"),
    ],
)
def test_refusals_name_the_cause(attempt, message):
    with pytest.raises(InvalidProblemError, match=message):
        attempt()
