"""The tanh network (4.1), its parallelisation (Lemma 5.2) and the cut-off (4.5)."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache, partial

from refschemes.solvers.networks import backend as torch
from refschemes.solvers.networks.backend import Tensor
from refschemes.solvers.networks.evaluation import Evaluation
from refschemes.solvers.networks.jets import Derivative, affine, jet_of_points, tanh_of, with_lower_orders


@dataclass(frozen=True)
class Jet:
    """A function and its derivatives at n points: `jet[()]` is the value, and `jet[0, 1]` is d^2/dx dy."""

    parts: dict[Derivative, Tensor]

    def __getitem__(self, axes: Derivative | int) -> Tensor:
        return self.parts[axes if isinstance(axes, tuple) else (axes,)]

    @property
    def value(self) -> Tensor:
        return self[()]

    @property
    def gradient(self) -> Tensor:
        """n x d"""
        return torch.stack([part for axes, part in self.parts.items() if len(axes) == 1], dim=1)

    @property
    def laplacian(self) -> Tensor:
        return sum(part for axes, part in self.parts.items() if axes and axes == (axes[0], axes[0]))


class Network:
    """Layer l holds the matrix [A, b] of (4.1). With one output, a value has no axis for it.

    The layers map (x - origin) / length to value / size, so that parameters of order 1 serve in any units.
    """

    def __init__(self, layers: Sequence[Tensor], origin: Tensor = 0, length: Tensor = 1, size: Tensor = 1) -> None:
        self.layers, self.origin, self.length, self.size = list(layers), origin, length, size
        self.tape: list[Evaluation] | None = None
        # Training comes back to the same tensors of points, which therefore must not change in place.
        self._first_input = lru_cache(8)(partial(jet_of_points, origin=origin, length=length))

    def __call__(self, points: Tensor, order: int = 0) -> Jet:
        """With order 1 the jet has a gradient, and with order 2 a Laplacian too."""
        return self.jet(points, *((axis,) * order for axis in range(points.shape[1])))

    def jet(self, points: Tensor, *wanted: Derivative) -> Jet:
        derivatives = with_lower_orders(*wanted)
        inputs = [self._first_input(points, derivatives)]
        for layer in self.layers[:-1]:
            inputs.append(tanh_of(affine(layer, inputs[-1]), derivatives))
        outputs = affine(self.layers[-1], inputs[-1])
        if self.tape is not None:
            for part in outputs.values():
                part.requires_grad_()
            self.tape.append(Evaluation(self.layers, inputs, outputs))
        return Jet({axes: self.size * part.T.squeeze(1) for axes, part in outputs.items()})

    @property
    def widths(self) -> list[int]:
        return [self.layers[0].shape[1] - 1, *(len(layer) for layer in self.layers)]

    @property
    def theta(self) -> Tensor:
        """All parameters, layer by layer."""
        return torch.cat([layer.ravel() for layer in self.layers])

    def move_to(self, theta: Tensor) -> None:
        parts = theta.split([layer.numel() for layer in self.layers])
        self.layers = [part.view(layer.shape) for part, layer in zip(parts, self.layers, strict=True)]


def parallel(first: Network, second: Network) -> Network:
    """Lemma 5.2: both networks, which have the same depth, side by side."""
    layers = [torch.cat([first.layers[0], second.layers[0]])]
    for upper, lower in zip(first.layers[1:], second.layers[1:], strict=True):
        biases = torch.cat([upper[:, -1:], lower[:, -1:]])
        layers.append(torch.cat([torch.block_diag(upper[:, :-1], lower[:, :-1]), biases], dim=1))
    return Network(layers)


def cut_off(jet: Jet, lower: float, upper: float) -> Jet:
    """(4.5). Where a bound is active, every derivative is 0."""
    inside = (lower <= jet.value) & (jet.value <= upper)
    return Jet({axes: part * inside if axes else part.clamp(lower, upper) for axes, part in jet.parts.items()})
