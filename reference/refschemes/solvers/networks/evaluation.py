"""One pass of a jet through a network, and the pass back that differentiates it in the parameters."""

from dataclasses import dataclass
from functools import cached_property

from refschemes.solvers.networks.backend import Tensor
from refschemes.solvers.networks.jets import Parts, before_tanh, tanh_slope


@dataclass(frozen=True)
class Evaluation:
    layers: list[Tensor]
    inputs: list[Parts]  # of each layer
    outputs: Parts  # of the last

    @cached_property
    def slopes(self) -> dict[int, Parts]:
        """Of the tanh that feeds each layer but the first."""
        return {depth: tanh_slope(rho) for depth, rho in enumerate(self.inputs) if depth}

    def add_derivatives(self, adjoint: Parts, total: Tensor) -> None:
        """From a residual's derivatives in the outputs, adds those in the parameters: a row each, a column per point.

        Only the parts of the jet that the residual depends on are carried back.
        """
        by_layer = total.split([layer.numel() for layer in self.layers])
        for depth, layer in reversed(list(enumerate(self.layers))):
            in_layer = by_layer[depth].unflatten(0, layer.shape)
            in_weights, in_biases, inputs = in_layer[:, :-1], in_layer[:, -1], self.inputs[depth]
            for axes, part in adjoint.items():
                if axes in inputs:
                    in_weights.addcmul_(part[:, None], inputs[axes])
            if () in adjoint:
                in_biases += adjoint[()]
            if depth:
                transposed = layer[:, :-1].T
                of_inputs = {axes: transposed.mm(part) for axes, part in adjoint.items()}
                adjoint = before_tanh(of_inputs, self.slopes[depth])
