"""Which dense blocks arise when a sparse symmetric matrix is eliminated along a dissection tree.

The tree's root is part 1, and below part k lie the parts 2k and 2k + 1. A part's front holds its border and then its
own unknowns. The border is the unknowns of higher parts to which these are coupled once the lower parts are gone.
All fronts keep the unknowns in one order, so a child's lower triangle falls into its parent's.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from refschemes.fields import Array, Indices
from refschemes.solvers.factors import Matrix

BATCH_ENTRIES = 60_000  # a subtree with at most so many entries is eliminated level by level, and stays in the cache


@dataclass(frozen=True)
class Batch:
    """The fronts of neighbouring parts at one depth, padded to one size with an unknown that follows the last."""

    own: Indices  # a row of unknowns per front
    border: Indices  # likewise
    entries: Indices  # the positions in the matrix's data that belong to the own rows
    places: Indices  # their positions in the flattened fronts
    child_places: list[Indices]  # for each batch just below: where its borders lie within their parents' fronts

    def subtract_on_borders(self, x: Array, values: Array) -> None:
        """x[border] -= values, where an unknown may lie on several borders. There is a column per load."""
        if x.shape[1] == 1:
            np.subtract.at(x[:, 0], self.border.ravel(), values.ravel())
        else:  # `at` is slow for whole rows
            reached, add_up = self._summation
            x[reached] -= add_up @ values.reshape(-1, x.shape[1])

    @cached_property
    def _summation(self) -> tuple[Indices, sparse.csc_array]:
        reached, rows = np.unique(self.border, return_inverse=True)
        return reached, sparse.csc_array((np.ones(rows.size), rows.ravel(), np.arange(rows.size + 1)))


def batches(pattern: Matrix, part: Indices) -> list[Batch]:
    """Each follows those below it. Two unknowns may be coupled only if the part of one is, or is above, the other's."""
    tree = _Tree(pattern, part)
    tree.visit(1, 2)
    return tree.batches


class _Tree:
    """Here the unknowns are numbered part by part, so a border has lower numbers than its front's own unknowns."""

    def __init__(self, pattern: Matrix, part: Indices) -> None:
        order = np.argsort(part, kind="stable")
        self.size, self.part, self.unknown = len(part), part[order], np.r_[order, len(part)]
        self.part_count = 2 ** int(part.max()).bit_length()
        self.first = np.searchsorted(self.part, np.arange(self.part_count + 1))  # the first number of each part
        renumbered = np.argsort(order)[pattern.indices]
        self.positions = Matrix((np.arange(pattern.nnz), renumbered, pattern.indptr), pattern.shape)[order]
        self.batches: list[Batch] = []

    def visit(self, start: int, stop: int) -> Indices:
        """Adds the batches of the parts from `start` up to `stop`, and of all below. Returns these parts' borders."""
        children = [self.visit(*parts) for parts in self._below(start, stop)]
        parents = [np.arange(len(child))[:, None] // 2 for child in children]
        rows, columns, entries = self._entries(start, stop)
        fronts = self.part[rows] - start
        couplings = [(fronts, columns), *zip(parents, children, strict=True)]
        layout = _Layout(self.first[start : stop + 1], self.size, couplings)
        places = (fronts * layout.width + layout.own_place(fronts, rows)) * layout.width + layout.place(fronts, columns)
        child_places = list(map(layout.place, parents, children, strict=True))
        own, border = self.unknown[layout.own], self.unknown[layout.border]
        self.batches.append(Batch(own, border, entries, places, child_places))
        return layout.border

    def _below(self, start: int, stop: int) -> list[tuple[int, int]]:
        if 2 * start >= self.part_count:
            return []
        subtrees_at_this_depth = 2 ** (start.bit_length() - 1)
        if self.positions.nnz > BATCH_ENTRIES * subtrees_at_this_depth:
            return [(2 * start, 2 * start + 1), (2 * start + 1, 2 * stop)]
        return [(2 * start, 2 * stop)]

    def _entries(self, start: int, stop: int) -> tuple[Indices, Indices, Indices]:
        """Rows, columns and positions of these parts' entries, without those that lower parts have taken."""
        first, end = self.first[start], self.first[stop]
        pointers = self.positions.indptr[first : end + 1]
        span = slice(pointers[0], pointers[-1])
        rows, columns = np.repeat(np.arange(first, end), np.diff(pointers)), self.positions.indices[span]
        remains = columns < end
        return rows[remains], columns[remains], self.positions.data[span][remains]


class _Layout:
    """Where each unknown lies in the fronts of one batch. `couplings` pairs fronts with unknowns that they touch."""

    def __init__(self, first: Indices, size: int, couplings: list[tuple[Indices, Indices]]) -> None:
        self.first, self.size = first, size
        touched = np.sort(np.concatenate([self._key(*pair)[pair[1] < first[0]] for pair in couplings]))
        self.keys = touched[np.diff(touched, prepend=-1) > 0]
        self.first_key = np.searchsorted(self.keys, self._key(np.arange(len(first)), 0))
        self.own = _padded(np.arange(first[0], first[-1]), np.diff(first), size)
        self.border = _padded(self.keys % size, np.diff(self.first_key), size)
        self.width = self.own.shape[1] + self.border.shape[1]

    def place(self, fronts: Indices, unknowns: Indices) -> Indices:
        """The padding carries only zeros, and gets place 0."""
        in_border = np.searchsorted(self.keys, self._key(fronts, unknowns)) - self.first_key[fronts]
        in_own = np.where(unknowns < self.size, self.own_place(fronts, unknowns), 0)
        return np.where(unknowns < self.first[0], in_border, in_own)

    def own_place(self, fronts: Indices, unknowns: Indices) -> Indices:
        return self.border.shape[1] + unknowns - self.first[fronts]

    def _key(self, fronts: Indices, unknowns: Indices | int) -> Indices:
        return fronts * self.size + unknowns


def _padded(values: Indices, counts: Indices, padding: int) -> Indices:
    """A row for each count, filled with the next so many values."""
    rows = np.full((len(counts), counts.max(initial=1)), padding)
    rows[np.arange(rows.shape[1]) < counts[:, None]] = values
    return rows
