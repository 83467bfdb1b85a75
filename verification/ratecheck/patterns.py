"""Choosing claims by pattern."""

from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import Protocol

from ratecheck.errors import InputError, suggestion


class Named(Protocol):
    @property
    def id(self) -> str: ...

    @property
    def covers(self) -> Sequence[str]: ...


def select[Claim: Named](claims: Sequence[Claim], patterns: Sequence[str]) -> list[Claim]:
    """The claims that match any pattern; all, if there is no pattern."""
    return matching(claims, patterns) if patterns else list(claims)


def matching[Claim: Named](claims: Sequence[Claim], patterns: Sequence[str]) -> list[Claim]:
    chosen = {claim.id for pattern in patterns for claim in _matching_one(claims, pattern)}
    return [claim for claim in claims if claim.id in chosen]


def _matching_one[Claim: Named](claims: Sequence[Claim], pattern: str) -> list[Claim]:
    """With or without wildcards, a pattern matches whole names if it can, and else parts of names."""
    if exact := [claim for claim in claims if claim.id == pattern]:
        return exact
    for glob in (pattern.lower(), f"*{pattern.lower()}*"):
        if found := [c for c in claims if any(fnmatchcase(name.lower(), glob) for name in (c.id, *c.covers))]:
            return found
    hint = suggestion(pattern.strip("*."), (name for claim in claims for name in _names(claim)))
    raise InputError(f"No claim matches {pattern!r}.{hint} `ratecheck list` shows them all.")


def _names(claim: Named) -> list[str]:
    words = claim.id.split(".")
    prefixes = [".".join(words[: count + 1]) for count in range(len(words))]
    return [*words, *prefixes, *claim.covers, *(key.partition("/")[2] for key in claim.covers)]
