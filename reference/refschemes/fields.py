"""Problems and solutions as dataclasses of arrays, whose fields declare their own shape and meaning."""

from dataclasses import Field, dataclass, field, fields
from typing import Any

import numpy as np

from refschemes.arrays import Array, Indices, entries_of, is_sparse, real_array, real_matrix, with_axes
from refschemes.errors import require

__all__ = ["Array", "Indices", "Record", "integer", "node_set", "optional_real", "or_sparse", "real", "require"]

LARGEST_WHOLE = 2**53  # beyond it, floats skip whole numbers


def real(meaning: str, *shape: str) -> Any:
    """A field of finite numbers, with one name or number per axis. Axes of the same name have the same length."""
    return field(metadata={"meaning": meaning, "shape": shape, "integer": False})


def optional_real(meaning: str, *shape: str) -> Any:
    """Like `real`, but it may be left out, and is then None."""
    return field(default=None, kw_only=True, metadata={"meaning": meaning, "shape": shape, "integer": False})


def integer(meaning: str, *shape: str) -> Any:
    return field(metadata={"meaning": meaning, "shape": shape, "integer": True})


def or_sparse(declared: Any) -> Any:
    """A `real` or `integer` matrix that may also be given as a sparse one of SciPy's, and then stays sparse."""
    return field(metadata=declared.metadata | {"sparse": True})


def node_set(meaning: str, axis: str, among: str) -> Any:
    """Indices into the axis `among`. A mask along that axis is read as the indices where it is true."""
    return field(metadata={"meaning": meaning, "shape": (axis,), "integer": True, "among": among})


@dataclass(frozen=True, eq=False)
class Record:
    """Copies its fields into arrays and scalars of the declared kind, or names the one that does not fit."""

    def __post_init__(self) -> None:
        arrays = {each: self._copy(each) for each in self._given()}
        lengths: dict[str, int] = {}
        owners: dict[str, str] = {}  # the field that fixed each length

        # Fields that came with all their axes go first, since their lengths settle the shapes of the others.
        for declared in sorted(arrays, key=lambda each: arrays[each].ndim != len(each.metadata["shape"])):
            name, axes = declared.name, declared.metadata["shape"]
            array = with_axes(name, arrays[declared], axes, lengths)
            require(np.isfinite(entries_of(array)).all(), f"`{name}` holds NaN or infinity")
            for axis, length in zip(axes, array.shape, strict=True):
                expected, owner = lengths.setdefault(axis, length), owners.setdefault(axis, name)
                if axis.isdecimal():
                    require(length == int(axis), f"`{name}` must be {' x '.join(axes)}, but has shape {array.shape}")
                require(length == expected, f"`{name}` has {axis} = {length}, but `{owner}` has {expected}")
            arrays[declared] = array

        for declared, array in arrays.items():
            value = self._whole(declared, array, lengths) if declared.metadata["integer"] else array
            object.__setattr__(self, declared.name, value if value.ndim else value.item())

    def _given(self) -> list[Field[Any]]:
        """All fields but the optional ones that were left out."""
        return [each for each in fields(self) if each.default is not None or getattr(self, each.name) is not None]

    def _copy(self, declared: Field[Any]) -> Any:
        value = getattr(self, declared.name)
        if declared.metadata.get("sparse") and is_sparse(value):
            return real_matrix(declared.name, value)
        return real_array(declared.name, value).copy()

    def _whole(self, declared: Field[Any], array: Array, lengths: dict[str, int]) -> Indices:
        name, among = declared.name, declared.metadata.get("among")
        is_boolean = np.asarray(getattr(self, name)).dtype == bool
        # No list of indices names only the first two nodes, and those over and over.
        repeats_0_and_1 = among and array.size > 2 and np.isin(array, (0, 1)).all()
        if among and len(array) == lengths[among] and (is_boolean or repeats_0_and_1):
            return np.flatnonzero(array)
        if among:
            require(not is_boolean, f"`{name}` is a mask of {len(array)} entries, but there are {lengths[among]} nodes")
        require(not is_boolean, f"`{name}` must hold whole numbers, not true and false")
        entries = entries_of(array)
        is_whole = (entries == np.round(entries)) & (np.abs(entries) < LARGEST_WHOLE)
        require(is_whole.all(), f"`{name}` must hold whole numbers")
        return array.astype(np.intp)

    def axis_lengths(self) -> dict[str, int]:
        """The length of each named axis. A solution's axes of the same names must agree with its problem's."""
        return {
            axis: length
            for declared in self._given()
            for axis, length in zip(declared.metadata["shape"], np.shape(getattr(self, declared.name)), strict=True)
        }
