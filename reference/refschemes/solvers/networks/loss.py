"""A loss as a sum of squared residuals."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, repeat

from refschemes.fields import Array
from refschemes.solvers.networks import backend as torch
from refschemes.solvers.networks.backend import Tensor
from refschemes.solvers.networks.network import Network


@dataclass(frozen=True)
class Piece:
    """One component of one residual, at all its points. The loss holds the sum of the squares of its `values`."""

    values: Tensor
    term: Square | Coupled
    component: int = 0
    factor: float = 1  # by which the trainer multiplies the values


class Square:
    """The sum over the `residuals` r and the points i of weights[i] |r[i]|^2.

    Row i of a residual may depend only on point i of each evaluation of a network.
    """

    def __init__(self, weights: Tensor | float, *residuals: Tensor) -> None:
        self.weights, self.residuals = weights, residuals

    def pieces(self) -> Iterator[Piece]:
        root = torch.as_tensor(self.weights, dtype=torch.float64).sqrt()
        if not root.any():
            return
        for residual in self.residuals:
            for component, values in enumerate(residual.unbind(1) if residual.ndim == 2 else [residual]):
                yield Piece(root * values, self, component)


class Penalty(Square):
    """A term that may be far smaller than the others on purpose."""


@dataclass(frozen=True)
class Coupled:
    """The sum of the squares of a `residual` that depends on many points at once, as through a finite element solve.

    `derivative` maps changes of the pointwise `inputs`, one column per direction, to changes of the residual.
    """

    residual: Array
    inputs: Sequence[Tensor]
    derivative: Callable[..., Array]

    def pieces(self) -> Iterator[Piece]:
        yield Piece(self.inputs[0].new_tensor(self.residual), self)


@dataclass(frozen=True)
class Loss:
    """The sum of what `terms()` yields, as a function of the parameters of the `networks`."""

    terms: Callable[[], Iterable[Square | Coupled]]
    networks: Sequence[Network]
    separable: bool = False  # whether component k of every residual depends on output k of one network alone
    factors: Sequence[float] = ()  # set by the trainer, one per piece

    @property
    def theta(self) -> Tensor:
        return torch.cat([network.theta for network in self.networks])

    @property
    def sizes(self) -> list[int]:
        """The number of parameters of each network."""
        return [sum(layer.numel() for layer in network.layers) for network in self.networks]

    def move_to(self, theta: Tensor) -> None:
        for network, part in zip(self.networks, theta.split(self.sizes), strict=True):
            network.move_to(part)

    def pieces(self) -> list[Piece]:
        """Without those whose factor is 0."""
        plain = (piece for term in self.terms() for piece in term.pieces())
        return [
            piece if factor == 1 else replace(piece, values=factor * piece.values, factor=factor)
            for piece, factor in zip(plain, chain(self.factors, repeat(1)), strict=False)
            if factor
        ]

    def residuals(self) -> Tensor:
        return torch.cat([piece.values for piece in self.pieces()])

    def value(self) -> float:
        return float(self.residuals().square().sum())
