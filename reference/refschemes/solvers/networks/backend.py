"""PyTorch, imported at its first use: problems can be posed, described and checked without it."""

from typing import Any

from refschemes.errors import MissingExtraError

type Tensor = Any


def __getattr__(name: str) -> Any:
    if name.startswith("_"):  # asked for by tools that inspect modules
        raise AttributeError(name)
    try:
        import torch
    except ImportError as cause:
        raise MissingExtraError('PyTorch is not installed; run pip install "ratecheck[neural]"') from cause
    return globals().setdefault(name, getattr(torch, name))
