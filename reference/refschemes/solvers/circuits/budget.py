"""The largest member of a family of networks that stays within a size."""

import math
from collections.abc import Callable

from refschemes.fields import require
from refschemes.solvers.circuits.network import Network

CLOSE = 0.02  # to the size or to the largest count, relatively
MOST_GROWTH = 3  # of the count in one step


def largest_within[Built: Network](size: int, build: Callable[[int], Built]) -> Built:
    """Of `build(1)`, `build(2)` and so on, whose sizes grow like a power of the count."""
    best = build(1)
    require(best.size <= size, f"`size` must be at least {best.size}, the size of the smallest network")
    sizes, fits, too_many = {1: best.size}, 1, math.inf
    while best.size < (1 - CLOSE) * size and too_many > max(fits + 1, (1 + CLOSE) * fits):
        growth = ((1 - CLOSE / 2) * size / best.size) ** (1 / _power(sizes, fits))
        count = int(min(max(fits * min(growth, MOST_GROWTH), fits + 1), too_many - 1))
        network = build(count)
        sizes[count] = network.size
        if network.size <= size:
            best, fits = network, count
        else:
            too_many = count
    return best


def _power(sizes: dict[int, int], count: int) -> float:
    """The slope of a secant on logarithmic axes: to the next larger count, or else the next smaller."""
    neighbours = sorted(other for other in sizes if other > count) + sorted(sizes.keys() - {count}, reverse=True)
    if not neighbours:
        return 1
    return max(math.log(sizes[neighbours[0]] / sizes[count]) / math.log(neighbours[0] / count), 1)
