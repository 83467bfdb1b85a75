"""Derivatives carried through tanh. A derivative is named by its sorted axes: (0, 0, 1) is d^3/dx dx dy."""

from collections import Counter
from collections.abc import Iterator
from functools import cache, reduce
from itertools import combinations
from operator import mul

from refschemes.solvers.networks import backend as torch
from refschemes.solvers.networks.backend import Tensor

Derivative = tuple[int, ...]
# A part has a row per neuron and a column per point, or one column if it is the same at all. If it is 0, it is absent.
Parts = dict[Derivative, Tensor]


@cache
def with_lower_orders(*derivatives: Derivative) -> tuple[Derivative, ...]:
    """All that the chain rule needs, the value first.

    >>> with_lower_orders((0, 1))
    ((), (0,), (1,), (0, 1))
    """
    parts = {part for axes in derivatives for order in range(len(axes) + 1) for part in combinations(axes, order)}
    return tuple(sorted(parts | {()}, key=lambda axes: (len(axes), axes)))


def jet_of_points(points: Tensor, derivatives: tuple[Derivative, ...], origin: Tensor, length: Tensor) -> Parts:
    """Of x -> (x - origin) / length."""
    slopes = torch.eye(points.shape[1], dtype=points.dtype, device=points.device) / length
    jet: Parts = {axes: slopes[:, axes] for axes in derivatives if len(axes) == 1}
    return {(): ((points - origin) / length).T.contiguous(), **jet}


def affine(layer: Tensor, jet: Parts) -> Parts:
    """Of A x + b, where the layer is [A, b]."""
    A, b = layer[:, :-1], layer[:, -1:]
    return {axes: A.mm(part) if axes else b.addmm(A, part) for axes, part in jet.items()}


def tanh_derivatives(x: Tensor, order: int) -> list[Tensor]:
    """rho = tanh and its derivatives up to `order`, at most 3: the identities before (4.2)."""
    rho = [torch.tanh(x)]
    if order >= 1:
        rho.append(1 - rho[0] * rho[0])
    if order >= 2:
        rho.append(-2 * rho[0] * rho[1])
    if order >= 3:
        rho.append((4 - 6 * rho[1]) * rho[1])
    return rho


def tanh_of(jet: Parts, derivatives: tuple[Derivative, ...]) -> Parts:
    """Faa di Bruno's formula."""
    rho = tanh_derivatives(jet[()], len(derivatives[-1]))
    outer: Parts = {(): rho[0]}
    for axes in derivatives[1:]:
        for partition, count in _counted_partitions(axes):
            if all(part in jet for part in partition):
                inner = reduce(mul, (jet[part] for part in partition))
                _add_product(outer, axes, count, rho[len(partition)], inner)
    return outer


def tanh_slope(rho: Parts) -> Parts:
    """The jet of tanh'(x) = 1 - rho^2, from that of rho = tanh(x), by Leibniz's rule."""
    slope: Parts = {(): torch.ones_like(rho[()])}
    for axes in rho:
        for (left, right), count in _counted_splits(axes):
            if left <= right:  # the others mirror these
                _add_product(slope, axes, -count if left == right else -2 * count, rho[left], rho[right])
    return slope


def before_tanh(adjoint: Parts, slope: Parts) -> Parts:
    """The adjoint of x from that of tanh(x). A change of x is multiplied by the slope, so Leibniz's rule applies."""
    earlier: Parts = {}
    for axes, part in adjoint.items():
        for (of_change, of_slope), count in _counted_splits(axes):
            _add_product(earlier, of_change, count, slope[of_slope], part)
    return earlier


def _add_product(jet: Parts, axes: Derivative, count: int, left: Tensor, right: Tensor) -> None:
    if axes in jet:
        jet[axes].addcmul_(left, right, value=count)
    else:
        jet[axes] = left * right if count == 1 else (left * right).mul_(count)


@cache
def _counted_splits(axes: Derivative) -> list[tuple[tuple[Derivative, Derivative], int]]:
    """The ways to share the axes between two factors."""
    splits: list[tuple[Derivative, Derivative]] = [((), ())]
    for axis in axes:
        splits = [split for left, right in splits for split in [((*left, axis), right), (left, (*right, axis))]]
    return list(Counter(splits).items())


@cache
def _counted_partitions(axes: Derivative) -> list[tuple[tuple[Derivative, ...], int]]:
    return list(Counter(tuple(sorted(partition)) for partition in _partitions(axes)).items())


def _partitions(axes: Derivative) -> Iterator[list[Derivative]]:
    if not axes:
        yield []
        return
    for rest in _partitions(axes[1:]):
        yield [axes[:1], *rest]
        for index, part in enumerate(rest):
            yield [*rest[:index], axes[:1] + part, *rest[index + 1 :]]
