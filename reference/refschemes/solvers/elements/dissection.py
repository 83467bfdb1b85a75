"""Nested dissection of a space's unknowns, which keeps the factors of its matrices sparse."""

from itertools import combinations

import numpy as np
import skfem
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import breadth_first_order, maximum_bipartite_matching

from refschemes.fields import Array, Indices

LEAF = 10  # unknowns
ROOT = 1  # the part of the first cut


def dissection_parts(space: skfem.Basis) -> Indices:
    """Each unknown's part. The first cut is part 1, and the two halves beside part k are cut by parts 2k and 2k + 1.

    All halves are cut at once, each across its longest side.
    """
    points, (first, second) = space.doflocs.T, _neighbours(space)
    part = np.full(space.N, ROOT)
    uncut = np.ones(space.N, dtype=bool)
    for _ in range(int(np.log2(max(space.N / LEAF, 1)))):
        is_right = np.zeros(space.N, dtype=bool)
        is_right[uncut] = _beyond_the_median(points[uncut], part[uncut])
        crossing = uncut[first] & uncut[second] & (is_right[first] != is_right[second])
        ends = first[crossing], second[crossing]
        left, right = np.where(is_right[ends[0]], ends[::-1], ends)
        uncut[_least_cover(left, right)] = False
        part = np.where(uncut, 2 * part + is_right, part)
    return part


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


def _least_cover(left: Indices, right: Indices) -> Indices:
    """The fewest nodes that touch each of the links (left, right), by Konig's theorem."""
    if not len(left):
        return left
    (_, columns), (rights, rows) = (np.unique(ends, return_inverse=True) for ends in (left, right))
    mate = maximum_bipartite_matching(sparse.csr_array((np.ones(len(rows)), (rows, columns))), perm_type="row")
    unmatched, source = np.setdiff1d(np.arange(len(rights)), mate), len(rights)
    # Alternating paths lead from an unmatched right node along any link, and back along a matched one.
    is_matched = mate[columns] >= 0
    tails, heads = np.r_[rows[is_matched], np.full(len(unmatched), source)], np.r_[mate[columns][is_matched], unmatched]
    paths = sparse.csr_array((np.ones(len(tails)), (tails, heads)), (source + 1, source + 1))
    is_reached = np.isin(rows, breadth_first_order(paths, source, return_predecessors=False))
    return np.where(is_reached, left, right)
