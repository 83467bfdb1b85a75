"""Choosing claims by pattern."""

from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import Protocol, TypeVar

from ratecheck.errors import InputError, suggestion


class Named(Protocol):
    @property
    def id(self) -> str: ...

    @property
    def covers(self) -> Sequence[str]: ...


Claim = TypeVar("Claim", bound=Named)


def select(claims: Sequence[Claim], patterns: Sequence[str]) -> list[Claim]:
    """A pattern is an id, a part of an id or of a key under `covers`, or a glob on either."""
    chosen: set[str] = set()
    for pattern in patterns:
        glob = pattern.lower() if set(pattern) & set("*?[") else f"*{pattern.lower()}*"
        found = [claim.id for claim in claims if claim.id == pattern] or [
            claim.id for claim in claims if any(fnmatchcase(n.lower(), glob) for n in (claim.id, *claim.covers))
        ]
        if not found:
            hint = suggestion(pattern.strip("*."), (name for claim in claims for name in _names(claim)))
            raise InputError(f"No claim matches {pattern!r}.{hint} `ratecheck list` shows them all.")
        chosen.update(found)
    return [claim for claim in claims if claim.id in chosen or not patterns]


def _names(claim: Named) -> list[str]:
    words = claim.id.split(".")
    prefixes = [".".join(words[: count + 1]) for count in range(len(words))]
    return [*words, *prefixes, *claim.covers, *(key.partition("/")[2] for key in claim.covers)]
