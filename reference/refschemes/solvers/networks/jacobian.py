"""The Jacobian of a loss's residuals in its networks' parameters."""

from collections import defaultdict
from dataclasses import dataclass

from refschemes.solvers.networks import backend as torch
from refschemes.solvers.networks.backend import Tensor
from refschemes.solvers.networks.loss import Coupled, Loss, Piece

Rows = dict[int, list[Tensor]]  # of one piece: by the number of each network that it touches, its columns by layer


@dataclass(frozen=True)
class Block:
    """A dense part of the Jacobian."""

    rows: Tensor
    columns: Tensor
    entries: Tensor


def rows_by_piece(loss: Loss) -> list[tuple[Piece, Rows]]:
    for network in loss.networks:
        network.tape = []
    try:
        return [(piece, _rows(loss, piece)) for piece in loss.pieces()]
    finally:
        for network in loss.networks:
            network.tape = None


def blocks(pieces: list[tuple[Piece, Rows]], sizes: list[int]) -> list[Block]:
    """Pieces that touch the same networks share a block."""
    lengths = [len(piece.values) for piece, _ in pieces]
    device = pieces[0][0].values.device
    row_numbers = torch.arange(sum(lengths), device=device).split(lengths)
    column_numbers = torch.arange(sum(sizes), device=device).split(sizes)
    groups = defaultdict(list)
    for (_, rows), numbers in zip(pieces, row_numbers, strict=True):
        groups[tuple(rows)].append((numbers, [layer for layers in rows.values() for layer in layers]))
    return [_block(group, torch.cat([column_numbers[k] for k in touched])) for touched, group in groups.items()]


def _block(group: list[tuple[Tensor, list[Tensor]]], columns: Tensor) -> Block:
    rows = [numbers for numbers, _ in group]
    lengths = [len(numbers) for numbers in rows]
    entries = torch.empty((sum(lengths), len(columns)), dtype=torch.float64, device=columns.device)
    for (_, layers), place in zip(group, entries.split(lengths), strict=True):
        torch.cat(layers, dim=1, out=place)
    return Block(torch.cat(rows), columns, entries)


def _rows(loss: Loss, piece: Piece) -> Rows:
    if not isinstance(term := piece.term, Coupled):
        return _pointwise(loss, piece.values)
    inputs = [(values, _pointwise(loss, values)) for values in term.inputs]
    rows = {}
    for k in sorted({k for _, found in inputs for k in found}):
        changes = [
            torch.hstack(found[k]) if k in found else values.new_zeros((len(values), loss.sizes[k]))
            for values, found in inputs
        ]
        entries = term.derivative(*(piece.factor * change.numpy(force=True) for change in changes))
        rows[k] = [torch.as_tensor(entries, device=piece.values.device)]
    return rows


def _pointwise(loss: Loss, values: Tensor) -> Rows:
    """Points are independent, so one backward pass gives every point's adjoint of every layer."""
    if not values.requires_grad:  # it depends only on networks that are not being trained
        return {0: [values.new_zeros((len(values), loss.sizes[0]))]}
    evaluations = [(k, passed) for k, network in enumerate(loss.networks) for passed in network.tape or []]
    outputs = [output for _, passed in evaluations for _, output in passed]
    adjoints = iter(torch.autograd.grad(values.sum(), outputs, retain_graph=True, allow_unused=True))
    rows: Rows = {}
    for k, passed in evaluations:
        pairs = [(next(adjoints), inputs.detach()) for inputs, _ in passed]
        if pairs[0][0] is None:
            continue
        # At each point, a layer's row is the outer product of its adjoint and its input, summed over the jet.
        layers = [torch.bmm(adjoint.permute(1, 2, 0), inputs.transpose(0, 1)).flatten(1) for adjoint, inputs in pairs]
        rows[k] = list(map(torch.add, rows[k], layers)) if k in rows else layers
    return rows
