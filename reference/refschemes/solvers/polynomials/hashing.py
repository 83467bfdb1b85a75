"""Sparse vectors are told apart by sums of random tags. With 64 bits, a clash is too rare to be met."""

import numpy as np
from numpy.typing import NDArray

from refschemes.fields import Indices

Hashes = NDArray[np.uint64]
SPARE_BITS = 3  # a lookup has at least 2^SPARE_BITS slots per hash


def tags(count: int, seed: int) -> Hashes:
    """Random odd numbers."""
    return np.random.PCG64(seed).random_raw(count) | np.uint64(1)


class Lookup:
    """Where each hash stands among the `known` ones. One that is not among them gets the place of another."""

    def __init__(self, known: Hashes) -> None:
        self.known, self.order = known, np.argsort(known)
        self.ranked = known[self.order]
        self.bits = len(known).bit_length() + SPARE_BITS
        self.guesses = np.zeros(2**self.bits, dtype=np.intp)
        self.guesses[self._slots(known)] = np.arange(len(known))

    def __call__(self, hashes: Hashes) -> Indices:
        """The leading bits give most places at once. The others are searched for."""
        places = self.guesses[self._slots(hashes)]
        wrong = self.known[places] != hashes
        places[wrong] = self.order.take(self.ranked.searchsorted(hashes[wrong]), mode="clip")
        return places

    def _slots(self, hashes: Hashes) -> Indices:
        return (hashes >> np.uint64(64 - self.bits)).view(np.int64)


def distinct(hashes: Hashes) -> tuple[Indices, Indices]:
    """The places where a new hash appears, and for every place the number of its hash in that order."""
    order = np.argsort(hashes)
    ranked = hashes[order]
    is_new = np.concatenate([[True], ranked[1:] != ranked[:-1]])
    earliest = np.minimum.reduceat(order, np.flatnonzero(is_new))
    twin = np.empty_like(order)  # the first place with the same hash
    twin[order] = earliest[is_new.cumsum() - 1]
    is_first = twin == np.arange(len(twin))
    return np.flatnonzero(is_first), (is_first.cumsum() - 1)[twin]
