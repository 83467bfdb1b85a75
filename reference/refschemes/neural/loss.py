"""A loss as a sum of squared residuals, and their Jacobian in the networks' parameters."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from refschemes.fields import Array
from refschemes.neural import backend as torch
from refschemes.neural.backend import Tensor
from refschemes.neural.network import Network

Part = dict[int, list[Tensor]]  # some rows of the Jacobian: by network, their columns in pieces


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
        device, lengths = self.theta.device, [len(next(iter(part.values()))[0]) for part in parts]
        rows, columns = (torch.arange(sum(sizes), device=device).split(sizes) for sizes in (lengths, self.sizes))
        groups = defaultdict(list)
        for part, its_rows in zip(parts, rows, strict=True):
            groups[tuple(part)].append((its_rows, [piece for pieces in part.values() for piece in pieces]))
        return [_block(group, torch.cat([columns[k] for k in key])) for key, group in groups.items()]

    def _parts(self, residual: Tensor | Coupled) -> list[Part]:
        if not isinstance(residual, Coupled):
            return [self._pointwise(column) for column in residual.reshape(len(residual), -1).unbind(1)]
        inputs, theta = [self._pointwise(values) for values in residual.inputs], self.theta
        part = {}
        for k in sorted({k for found in inputs for k in found}):
            changes = [
                torch.hstack(found.get(k) or [theta.new_zeros((len(values), self.sizes[k]))]).numpy(force=True)
                for found, values in zip(inputs, residual.inputs, strict=True)
            ]
            part[k] = [torch.as_tensor(residual.derivative(*changes), device=theta.device)]
        return [part]

    def _pointwise(self, values: Tensor) -> Part:
        """Points are independent, so one backward pass gives every point's adjoint of every layer."""
        if not values.requires_grad:  # it depends on networks that are not being trained
            return {0: [values.new_zeros((len(values), self.sizes[0]))]}
        tapes = [(k, passed) for k, network in enumerate(self.networks) for passed in network.tape or []]
        outputs = [output for _, passed in tapes for _, output in passed]
        adjoints = iter(torch.autograd.grad(values.sum(), outputs, retain_graph=True, allow_unused=True))
        found: Part = {}
        for k, passed in tapes:
            layers = [(next(adjoints), inputs.detach()) for inputs, _ in passed]
            if layers[0][0] is not None:
                pieces = [torch.bmm(a.permute(1, 2, 0), v.transpose(0, 1)).flatten(1) for a, v in layers]
                found[k] = list(map(torch.add, found[k], pieces)) if k in found else pieces
        return found


def _block(group: list[tuple[Tensor, list[Tensor]]], columns: Tensor) -> Block:
    rows = [its_rows for its_rows, _ in group]
    entries = group[0][1][0].new_empty((sum(map(len, rows)), len(columns)))
    for (_, pieces), place in zip(group, entries.split(list(map(len, rows))), strict=True):
        torch.cat(pieces, dim=1, out=place)
    return Block(torch.cat(rows), columns, entries)
