"""The ways in which a command or a claim ends early."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Bad usage or input: exit status 2."""


class ClaimEndedError(Exception):
    """Ends a claim with `verdict`. The message is the reason."""

    verdict: str


class RefutedError(ClaimEndedError):
    verdict = "fail"


class UndecidedError(ClaimEndedError):
    verdict = "inconclusive"


class ImplementationError(ClaimEndedError):
    """The implementation crashed, hung, or returned something that is no solution."""

    verdict = "error"


def suggestion(name: str, known: Iterable[str]) -> str:
    matches = get_close_matches(name, sorted(set(known)), n=3)
    return f" Did you mean {' or '.join(map(repr, matches))}?" if matches else ""
