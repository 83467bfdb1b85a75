"""A nested-dissection order of a space's unknowns, which keeps the factors of its matrices sparse."""

from itertools import combinations

import numpy as np
import skfem
from numpy.typing import NDArray
from scipy import sparse

from refschemes.fields import Array, Indices

LEAF = 8  # unknowns
LEFT, RIGHT, CUT = range(3)


def dissection_rank(space: skfem.Basis) -> Indices:
    """Each unknown's place. All parts are halved at once across their longest side, and the cut comes after both."""
    points, (first, second) = space.doflocs.T, _neighbours(space)
    path = np.zeros(space.N, dtype=np.int64)  # a digit per level: LEFT, RIGHT or CUT
    uncut = np.ones(space.N, dtype=bool)
    for _ in range(int(np.log2(max(space.N / LEAF, 1)))):
        side = np.full(space.N, LEFT)
        side[uncut] = _beyond_the_median(points[uncut], path[uncut])
        inside = uncut[first] & uncut[second]
        first, second = first[inside], second[inside]
        crossing = side[first] != side[second]
        cut = np.where(side[first[crossing]] == RIGHT, first[crossing], second[crossing])
        side[cut], uncut[cut] = CUT, False
        path = 3 * path + side
    return np.argsort(np.argsort(path, kind="stable"))


def _neighbours(space: skfem.Basis) -> tuple[Indices, Indices]:
    """Each pair of unknowns that share a cell, once."""
    pairs = np.hstack(list(combinations(space.element_dofs, 2)))
    links = sparse.csr_array((np.ones(pairs.shape[1]), (pairs.min(axis=0), pairs.max(axis=0))))
    return links.tocoo().coords


def _beyond_the_median(points: Array, labels: Indices) -> NDArray[np.bool_]:
    """Of the points with the same label, along their longest side."""
    _, part, counts = np.unique(labels, return_inverse=True, return_counts=True)
    starts, by_part = np.cumsum(counts) - counts, points[np.argsort(part, kind="stable")]
    extents = np.maximum.reduceat(by_part, starts) - np.minimum.reduceat(by_part, starts)
    along = points[np.arange(len(points)), extents.argmax(axis=1)[part]]
    medians = along[np.lexsort((along, part))][starts + counts // 2]
    return along >= medians[part]
