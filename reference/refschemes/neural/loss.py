"""A loss as a sum of squared residuals, and their Jacobian in the networks' parameters."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate

from refschemes.fields import Array
from refschemes.neural import backend as torch
from refschemes.neural.backend import Tensor
from refschemes.neural.network import Network


@dataclass(frozen=True)
class Coupled:
    """Residuals that depend on many points at once, such as through a finite element solve.

    `derivative` maps changes of the pointwise `inputs`, one column per direction, to changes of `value`.
    """

    value: Array
    inputs: Sequence[Tensor]
    derivative: Callable[..., Array]


@dataclass(frozen=True)
class Block:
    """A dense part of the Jacobian."""

    rows: Tensor
    columns: Tensor
    entries: Tensor


class Loss:
    """`residuals()` yields `Coupled` ones, or tensors whose row i depends on point i of each evaluation alone."""

    def __init__(self, residuals: Callable[[], Iterable[Tensor | Coupled]], *networks: Network) -> None:
        self.residuals, self.networks = residuals, networks
        self.sizes = [len(network.theta) for network in networks]

    @property
    def theta(self) -> Tensor:
        return torch.cat([network.theta for network in self.networks])

    def __call__(self, theta: Tensor) -> Tensor:
        """Sets the networks' parameters, and returns all residuals there."""
        for network, part in zip(self.networks, theta.split(self.sizes), strict=True):
            network.theta = part
        values = [theta.new_tensor(r.value) if isinstance(r, Coupled) else r for r in self.residuals()]
        return torch.cat([value.ravel() if value.ndim == 1 else value.T.ravel() for value in values])

    def jacobian(self) -> list[Block]:
        """At the current parameters. Residuals that touch the same networks share a block."""
        for network in self.networks:
            network.tape = []
        try:
            parts = [part for residual in self.residuals() for part in self._parts(residual)]
        finally:
            for network in self.networks:
                network.tape = None
        device, lengths = self.theta.device, [len(next(iter(part.values()))) for part in parts]
        columns = torch.arange(sum(self.sizes), device=device).split(self.sizes)
        groups = defaultdict(list)
        for part, length, end in zip(parts, lengths, accumulate(lengths), strict=True):
            groups[tuple(part)].append((torch.arange(end - length, end, device=device), torch.hstack([*part.values()])))
        return [
            Block(
                torch.cat([r for r, _ in group]), torch.cat([columns[k] for k in key]), torch.cat([j for _, j in group])
            )
            for key, group in groups.items()
        ]

    def _parts(self, residual: Tensor | Coupled) -> list[dict[int, Tensor]]:
        if not isinstance(residual, Coupled):
            return [self._pointwise(column) for column in residual.reshape(len(residual), -1).unbind(1)]
        inputs, theta = [self._pointwise(values) for values in residual.inputs], self.theta
        part = {}
        for k in sorted({k for found in inputs for k in found}):
            changes = [
                found.get(k, theta.new_zeros(()).expand(len(values), self.sizes[k])).numpy(force=True)
                for found, values in zip(inputs, residual.inputs, strict=True)
            ]
            part[k] = torch.as_tensor(residual.derivative(*changes), device=theta.device)
        return [part]

    def _pointwise(self, values: Tensor) -> dict[int, Tensor]:
        """Points are independent, so one backward pass gives every point's adjoint of every layer."""
        if not values.requires_grad:  # it depends on networks that are not being trained
            return {0: values.new_zeros((len(values), self.sizes[0]))}
        tapes = [(k, passed) for k, network in enumerate(self.networks) for passed in network.tape or []]
        outputs = [output for _, passed in tapes for _, output in passed]
        adjoints = iter(torch.autograd.grad(values.sum(), outputs, retain_graph=True, allow_unused=True))
        found: dict[int, Tensor] = {}
        for k, passed in tapes:
            layers = [(next(adjoints), inputs.detach()) for inputs, _ in passed]
            if layers[0][0] is not None:
                rows = torch.hstack([(a.permute(1, 2, 0) @ v.transpose(0, 1)).flatten(1) for a, v in layers])
                found[k] = found[k] + rows if k in found else rows
        return found
