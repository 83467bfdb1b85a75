"""What users pass, as arrays of floats. Whatever the conversion would lose is refused."""

import reprlib
from collections.abc import Mapping
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from refschemes.errors import InvalidProblemError, require

Array = NDArray[np.float64]
Indices = NDArray[np.intp]


def real_array(name: str, value: Any) -> Array:
    refuse_masked(name, value)
    try:
        if np.iscomplexobj(value):
            raise TypeError
        return np.asarray(value, dtype=float)
    except TypeError, ValueError, OverflowError:
        message = f"`{name}` must be a rectangular array of real numbers, not {reprlib.repr(value)}"
        raise InvalidProblemError(message) from None


def is_sparse(value: Any) -> bool:
    """Whether it is one of SciPy's sparse matrices, without the time that it takes to import them."""
    return hasattr(value, "tocoo")


def real_matrix(name: str, value: Any) -> Any:
    """A copy of a sparse matrix, with each non-zero entry once."""
    require(value.ndim == 2, f"`{name}` is sparse, so it must have two axes, but it has shape {value.shape}")
    matrix = value.tocoo(copy=True)
    matrix.data = real_array(name, matrix.data)
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    return matrix


def entries_of(array: Any) -> Any:
    """Without the zeros of a sparse matrix."""
    return array.data if is_sparse(array) else array


def refuse_masked(name: str, value: Any) -> None:
    rows = value if isinstance(value, list | tuple) else [value]
    masked = any(isinstance(row, np.ma.MaskedArray) and np.ma.is_masked(row) for row in rows)
    require(not masked, f"`{name}` has masked entries, and no scheme can leave entries out; fill them in")


def with_axes(name: str, array: Array, axes: tuple[str, ...], lengths: Mapping[str, int]) -> Array:
    """One axis per name. Axes of length 1 may be missing or surplus, as in MATLAB.

    Missing axes go last, unless the known `lengths` say otherwise: where d is 2, [0.5, 0.5] is one point.
    """
    if array.ndim == len(axes):
        return array
    long_axes = array.squeeze().shape
    expected = " x ".join(axes) or "a scalar"
    require(len(long_axes) <= len(axes), f"`{name}` must be {expected}, but has shape {array.shape}")
    shapes = []
    for places in combinations(range(len(axes)), len(long_axes)):
        placed = dict(zip(places, long_axes, strict=True))
        shapes.append(tuple(placed.get(place, 1) for place in range(len(axes))))
    fitting = (shape for shape in shapes if shape == expected_shape(axes, lengths, shape))
    return array.reshape(next(fitting, shapes[0]))


def expected_shape(axes: tuple[str, ...], lengths: Mapping[str, int], found: tuple[int, ...]) -> tuple[int, ...]:
    """An axis is a sum of names and numbers, such as `d+1`. One that `lengths` leaves open keeps its found length."""
    shape = []
    for axis, length in zip(axes, found, strict=True):
        terms = [int(term) if term.isdecimal() else lengths.get(term) for term in axis.split("+")]
        shape.append(length if None in terms else sum(filter(None, terms)))
    return tuple(shape)
