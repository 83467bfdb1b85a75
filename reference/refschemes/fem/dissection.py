"""A nested-dissection order of a mesh's unknowns, which keeps the factors of its matrices sparse."""

import numpy as np
from scipy import sparse

from refschemes.fields import Array, Indices

LEAF = 8  # unknowns


def dissection_rank(points: Array, pattern: sparse.csr_array) -> Indices:
    """Each unknown's place. All parts are halved at once across their longest side, and the cut comes after both."""
    size, (first, second) = len(points), sparse.triu(pattern, k=1).coords
    key, free = np.zeros(size, dtype=np.int64), np.ones(size, dtype=bool)  # a digit per level: left, right, cut
    for _ in range(int(np.log2(max(size / LEAF, 1)))):
        nodes = np.flatnonzero(free)
        nodes = nodes[np.argsort(key[nodes], kind="stable")]
        _, starts, part, counts = np.unique(key[nodes], return_index=True, return_inverse=True, return_counts=True)
        here = points[nodes]
        axis = (np.maximum.reduceat(here, starts) - np.minimum.reduceat(here, starts)).argmax(axis=1)
        along = here[np.arange(len(nodes)), axis[part]]
        median = along[np.lexsort((along, part))][starts + counts // 2]
        digit = np.zeros(size, dtype=np.int64)
        digit[nodes] = along >= median[part]
        inside = free[first] & free[second]
        first, second = first[inside], second[inside]
        crossing = digit[first] != digit[second]
        cut = np.where(digit[first[crossing]], first[crossing], second[crossing])
        digit[cut], free[cut] = 2, False
        key = 3 * key + digit
    return np.argsort(np.argsort(key, kind="stable"))
