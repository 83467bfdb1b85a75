"""What a scheme raises instead of returning a wrong answer."""

from typing import Any


class InvalidProblemError(ValueError):
    """The input does not describe a problem that the scheme can solve."""


class NotConvergedError(RuntimeError):
    """No solution was reached. `last` is the best that was found."""

    def __init__(self, message: str, last: Any = None) -> None:
        super().__init__(message)
        self.last = last


class DivergedError(NotConvergedError):
    """The scheme's equations were solved, but its own instability ruined their solution, which is `last`."""


class MissingExtraError(ImportError):
    """An optional library is not installed. The message gives the command that installs it."""


def require(condition: object, message: str) -> None:
    if not condition:
        raise InvalidProblemError(message)
