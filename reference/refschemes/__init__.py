"""Minimal reference implementations. Each scheme is a function from a problem to a solution."""

from refschemes.errors import InvalidProblemError, NotConvergedError

__all__ = ["InvalidProblemError", "NotConvergedError"]
