"""The Jacobian of a loss's residuals in its networks' parameters.

PyTorch differentiates the few operations of a scheme's page, as far back as the networks' outputs. Each `Evaluation`
takes it from there, for all points at once.
"""

from collections import defaultdict
from dataclasses import dataclass

from refschemes.solvers.networks import backend as torch
from refschemes.solvers.networks.backend import Tensor
from refschemes.solvers.networks.evaluation import Evaluation
from refschemes.solvers.networks.jets import Parts
from refschemes.solvers.networks.loss import Coupled, Loss, Piece

# Of some values: by the number of each network that they depend on, their derivatives in its evaluations' outputs.
Adjoints = dict[int, list[tuple[Evaluation, Parts]]]
ALL = slice(None)


@dataclass(frozen=True)
class Block:
    """A dense part of the Jacobian."""

    rows: Tensor
    columns: Tensor
    entries: Tensor


class Recording:
    """A loss at its current parameters, with what it takes to differentiate it there."""

    def __init__(self, loss: Loss) -> None:
        self.sizes = loss.sizes
        self.tapes: list[list[Evaluation]] = [[] for _ in loss.networks]
        for network, tape in zip(loss.networks, self.tapes, strict=True):
            network.tape = tape
        try:
            self.pieces = loss.pieces()
        finally:
            for network in loss.networks:
                network.tape = None
        self.residuals = torch.cat([piece.values.detach() for piece in self.pieces])
        self.value = float(self.residuals @ self.residuals)

    def blocks(self, moving: Tensor | None = None) -> list[Block]:
        """In the parameters where the mask `moving` is true, or in all. Like pieces share a block."""
        device, lengths = self.residuals.device, [len(piece.values) for piece in self.pieces]
        numbers = torch.arange(sum(self.sizes), device=device)
        masks = (numbers >= 0 if moving is None else moving).split(self.sizes)
        columns = [own[mask] for own, mask in zip(numbers.split(self.sizes), masks, strict=True)]
        kept = [ALL if mask.all() else mask for mask in masks]
        groups = defaultdict(list)
        for piece, rows in zip(self.pieces, torch.arange(sum(lengths), device=device).split(lengths), strict=True):
            derivative = Derivative(piece, self)
            groups[derivative.networks, isinstance(piece.term, Coupled)].append((derivative, rows))

        blocks = []
        for (networks, is_coupled), group in groups.items():
            heights, widths = [len(rows) for _, rows in group], [len(columns[k]) for k in networks]
            shape = sum(widths), sum(heights)
            # Transposing is slow, so the entries lie in memory as they are computed.
            transposed = self.residuals.new_empty(shape[::-1]).T if is_coupled else self.residuals.new_empty(shape)
            for (derivative, _), of_piece in zip(group, transposed.split(heights, dim=1), strict=True):
                for k, place in zip(networks, of_piece.split(widths), strict=True):
                    derivative.write(place, k, kept[k])
            rows = torch.cat([rows for _, rows in group])
            blocks.append(Block(rows, torch.cat([columns[k] for k in networks]), transposed.T))
        return blocks

    def adjoints(self, values: Tensor) -> Adjoints:
        """Points are independent, so one backward pass gives every point's derivatives."""
        if not values.requires_grad:  # they depend only on networks that are not being trained
            return {}
        evaluations = [(k, evaluation) for k, tape in enumerate(self.tapes) for evaluation in tape]
        outputs = [output for _, evaluation in evaluations for output in evaluation.outputs.values()]
        found = iter(torch.autograd.grad(values.sum(), outputs, retain_graph=True, allow_unused=True))
        adjoints: Adjoints = {}
        for k, evaluation in evaluations:
            if used := {axes: part for axes in evaluation.outputs if (part := next(found)) is not None}:
                nonzero = {axes: part for axes, part in used.items() if part.any()}
                adjoints.setdefault(k, []).append((evaluation, nonzero))
        return adjoints


class Derivative:
    """Of one piece, in the parameters of each of the `networks` that it depends on. A row is one parameter's."""

    def __init__(self, piece: Piece, recording: Recording) -> None:
        self.piece, self.sizes = piece, recording.sizes
        pointwise = piece.term.inputs if isinstance(piece.term, Coupled) else [piece.values]
        self.sources = [(values, recording.adjoints(values)) for values in pointwise]
        self.networks = tuple(sorted({k for _, adjoints in self.sources for k in adjoints})) or (0,)

    def in_network(self, k: int, kept: Tensor | slice = ALL) -> Tensor:
        """In the `kept` ones of the network's parameters."""
        changes = [
            _add_derivatives(values.new_zeros((self.sizes[k], len(values))), adjoints, k)[kept]
            for values, adjoints in self.sources
        ]
        if not isinstance(term := self.piece.term, Coupled):
            return changes[0]
        entries = term.derivative(*(change.numpy(force=True).T for change in changes))
        return self.piece.factor * torch.as_tensor(entries.T, device=self.piece.values.device)

    def write(self, place: Tensor, k: int, kept: Tensor | slice) -> None:
        """Puts `in_network` into `place`, without a copy where it can."""
        if kept is ALL and not isinstance(self.piece.term, Coupled):
            [(_, adjoints)] = self.sources
            _add_derivatives(place.zero_(), adjoints, k)
        else:
            place.copy_(self.in_network(k, kept))


def _add_derivatives(total: Tensor, adjoints: Adjoints, k: int) -> Tensor:
    for evaluation, adjoint in adjoints.get(k, []):
        evaluation.add_derivatives(adjoint, total)
    return total
