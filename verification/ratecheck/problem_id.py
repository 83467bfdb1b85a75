"""The name of a problem, by which a solution finds its way back."""

import hashlib
import re
from typing import Literal, NamedTuple, Self

import numpy as np

from refschemes.fields import Record

Ladder = Literal["full", "short"] | int  # or a number of levels


class ProblemId(NamedTuple):
    scheme: str
    seed: int
    ladder: Ladder
    digest: str

    def __str__(self) -> str:
        return f"{self.scheme}-seed{self.seed}-{self.ladder}-{self.digest}"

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
        entries = np.abs(np.ravel(value)[:: 1 + np.size(value) // 100_000])
        summary.append(f"{name} {np.shape(value)} {entries @ (2 + np.cos(np.arange(entries.size))):.5e}")
    return hashlib.sha256(repr(summary).encode()).hexdigest()[:12]
