"""Derivatives carried through tanh. A derivative is named by its sorted axes: (0, 0, 1) is d^3/dx dx dy."""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import combinations

from refschemes.solvers.networks import backend as torch
from refschemes.solvers.networks.backend import Tensor

Derivative = tuple[int, ...]


@cache
def with_lower_orders(*derivatives: Derivative) -> tuple[Derivative, ...]:
    """All that the chain rule needs, the value first.

    >>> with_lower_orders((0, 1))
    ((), (0,), (1,), (0, 1))
    """
    parts = {part for axes in derivatives for order in range(len(axes) + 1) for part in combinations(axes, order)}
    return tuple(sorted(parts | {()}, key=lambda axes: (len(axes), axes)))


def jet_of_points(points: Tensor, derivatives: tuple[Derivative, ...], origin: Tensor, length: Tensor) -> Tensor:
    """Of x -> ((x - origin) / length, 1). The 1 multiplies the biases."""
    jet = points.new_zeros((len(derivatives), len(points), points.shape[1] + 1))
    for index, axes in enumerate(derivatives):
        if len(axes) == 1:
            jet[index, :, axes[0]] = 1
    jet[0, :, :-1], jet[0, :, -1] = points - origin, 1
    jet[..., :-1] /= length
    return jet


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


def tanh_of(jet: Tensor, derivatives: tuple[Derivative, ...]) -> Tensor:
    """Faa di Bruno's formula. The first axis of a jet runs over `derivatives`."""
    inner = dict(zip(derivatives, jet.unbind(), strict=True))
    rho, outer = tanh_derivatives(inner[()], len(derivatives[-1])), []
    for axes in derivatives:
        terms = []
        for partition, count in _counted_partitions(axes):
            term = rho[len(partition)] if count == 1 else count * rho[len(partition)]
            for part in partition:
                term = term * inner[part]
            terms.append(term)
        outer.append(sum(terms[1:], terms[0]))
    return torch.stack(outer)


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
