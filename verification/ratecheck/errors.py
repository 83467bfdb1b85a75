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


class SkippedError(ClaimEndedError):
    verdict = "skipped"


class ImplementationError(ClaimEndedError):
    """The implementation crashed, hung, or returned something that is no solution."""

    verdict = "error"


def suggestion(name: str, known: Iterable[str]) -> str:
    matches = get_close_matches(name, sorted(set(known)), n=3)
    return f" Did you mean {' or '.join(map(repr, matches))}?" if matches else ""


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def exit_status(verdicts: Iterable[str]) -> int:
    """1 if anything is wrong, 0 if all passed, and 3 if something is undecided."""
    found = set(verdicts)
    if found & {"fail", "error"}:
        return 1
    return 0 if found <= {"pass"} else 3
