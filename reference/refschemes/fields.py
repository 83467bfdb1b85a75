"""Problems and solutions as dataclasses of arrays, whose fields declare their own shape and meaning."""

import reprlib
from dataclasses import dataclass, field, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from refschemes.errors import InvalidProblemError

Array = NDArray[np.float64]
Indices = NDArray[np.intp]


def real(meaning: str, *shape: str) -> Any:
    """A field of finite numbers, with one name per axis. Axes of the same name have the same length."""
    return field(metadata={"meaning": meaning, "shape": shape, "integer": False})


def integer(meaning: str, *shape: str) -> Any:
    return field(metadata={"meaning": meaning, "shape": shape, "integer": True})


def require(condition: object, message: str) -> None:
    if not condition:
        raise InvalidProblemError(message)


@dataclass(frozen=True, eq=False)
class Record:
    """Copies its fields into arrays and scalars of the declared kind, or names the one that does not fit."""

    def __post_init__(self) -> None:
        lengths: dict[str, tuple[int, str]] = {}
        for declared in fields(self):
            name, axes = declared.name, declared.metadata["shape"]
            array = as_array(name, getattr(self, name), axes)
            require(np.isfinite(array).all(), f"`{name}` holds NaN or infinity")
            for axis, length in zip(axes, array.shape, strict=True):
                expected, source = lengths.setdefault(axis, (length, name))
                fixed = not axis.isdecimal() or length == int(axis)
                require(fixed, f"`{name}` must be {' x '.join(axes)}, but has shape {array.shape}")
                require(length == expected, f"`{name}` has {axis} = {length}, but `{source}` has {expected}")
            if declared.metadata["integer"]:
                whole = (array == np.round(array)) & (np.abs(array) < 2**53)
                require(whole.all(), f"`{name}` must hold whole numbers")
                array = array.astype(np.intp)
            object.__setattr__(self, name, array if axes else array.item())


def as_array(name: str, value: Any, axes: tuple[str, ...]) -> Array:
    """A copy with one axis per name. Axes of length 1 may be missing or surplus, as in MATLAB."""
    try:
        if np.iscomplexobj(value):
            raise TypeError
        array = np.array(value, dtype=float, order="C")
    except (TypeError, ValueError, OverflowError):
        raise InvalidProblemError(
            f"`{name}` must be a rectangular array of real numbers, not {reprlib.repr(value)}"
        ) from None
    if array.ndim == len(axes):
        return array
    expected = " x ".join(axes) or "a scalar"
    require(array.squeeze().ndim <= len(axes), f"`{name}` must be {expected}, but has shape {array.shape}")
    array = array.squeeze()
    return array.reshape(array.shape + (1,) * (len(axes) - array.ndim))
