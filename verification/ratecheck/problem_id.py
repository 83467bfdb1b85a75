"""The name of a problem, by which a solution finds its way back."""

import hashlib
import re
from typing import Literal, NamedTuple, Self

import numpy as np

from refschemes.arrays import entries_of
from refschemes.fields import Record

Ladder = Literal["full", "short"] | int  # or a number of levels
MOST_ENTRIES = 100_000  # of one field that a digest reads


class ProblemId(NamedTuple):
    scheme: str
    seed: int
    ladder: Ladder
    digest: str

    def __str__(self) -> str:
        return f"{self.scheme}-seed{self.seed}-{self.ladder}-{self.digest}"

    @property
    def export(self) -> tuple[str, int, Ladder]:
        """What the problems of one export have in common."""
        return self.scheme, self.seed, self.ladder

    @classmethod
    def parse(cls, text: object) -> Self | None:
        match = re.fullmatch(r"(\w+)-seed(\d+)-(short|[1-9]\d*)-([0-9a-f]+)", str(text))
        if not match:
            return None
        return cls(match[1], int(match[2]), "short" if match[3] == "short" else int(match[3]), match[4])


def digest(label: str, problem: Record) -> str:
    """Of the label and of six digits of each field, so that rounding on another machine leaves it alone."""
    summary = [label]
    for name, value in vars(problem).items():
        if value is None:
            continue
        entries = np.abs(np.ravel(entries_of(value))[:: 1 + np.size(value) // MOST_ENTRIES])
        weights = 2 + np.cos(np.arange(entries.size))  # positive, and different at each place
        summary.append(f"{name} {np.shape(value)} {entries @ weights:.5e}")
    return hashlib.sha256(repr(summary).encode()).hexdigest()[:12]
