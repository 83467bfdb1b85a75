"""Named arrays in a file: JSON, or NumPy's .npz for large ones. A sparse matrix is stored by its entries."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import msgspec
import numpy as np
import orjson

from ratecheck.errors import InputError
from ratecheck.files import read_json, write_file
from refschemes.arrays import is_sparse
from refschemes.errors import InvalidProblemError
from refschemes.fields import Array, Indices, Record, integer, real, require

LARGE_FIELD = 2**20  # bytes of JSON
ROW = msgspec.json.Decoder(list[float])


@dataclass(frozen=True, eq=False)
class SparseEntries(Record):
    shape: Indices = integer("the numbers of rows and of columns", "2")
    rows: Indices = integer("the row of each entry", "N")
    columns: Indices = integer("its column", "N")
    values: Array = real("its value", "N")


def write_arrays(file: Path, content: Mapping[str, Any]) -> None:
    write_file(file, _npz_bytes(content) if _is_npz(file) else json_bytes(content))


def read_arrays(file: Path) -> dict[str, Any]:
    return _read_npz(file) if _is_npz(file) else _read_json(file)


def json_bytes(content: Mapping[str, Any]) -> bytes:
    """orjson writes arrays without making lists. It cannot do the reading, since users' solutions may hold NaN."""
    return orjson.dumps(content, default=_entries, option=orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_APPEND_NEWLINE)


def sparse_matrix(name: str, stored: Mapping[str, Any]) -> Any:
    from scipy import sparse  # slow to load

    keys = list(SparseEntries.__annotations__)
    require(set(stored) == set(keys), f"the sparse matrix `{name}` must have exactly `{'`, `'.join(keys)}`")
    try:
        entries = SparseEntries(**stored)
        return sparse.coo_array((entries.values, (entries.rows, entries.columns)), tuple(entries.shape))
    except ValueError as cause:
        raise InvalidProblemError(f"in the sparse matrix `{name}`, {cause}") from None


def _entries(matrix: Any) -> dict[str, Any]:
    entries = matrix.tocoo()
    return {"shape": entries.shape, "rows": entries.row, "columns": entries.col, "values": entries.data}


def _is_npz(file: Path) -> bool:
    return file.suffix.lower() == ".npz"


def _npz_bytes(content: Mapping[str, Any]) -> bytes:
    arrays: dict[str, Any] = {}
    for name, value in content.items():
        if is_sparse(value):
            arrays |= {f"{name}.{key}": part for key, part in _entries(value).items()}
        else:
            arrays[name] = value
    np.savez(archive := BytesIO(), **arrays)
    return archive.getvalue()


def _read_npz(file: Path) -> dict[str, Any]:
    """The arrays `NAME.KEY` become a dictionary `NAME`."""
    try:
        with file.open("rb") as opened, np.lib.npyio.NpzFile(opened, allow_pickle=False) as archive:
            arrays = {name: array.item() if array.ndim == 0 else array for name, array in archive.items()}
    except OSError as cause:
        raise InputError(f"Cannot read {file}: {cause.strerror}.") from None
    except (BadZipFile, ValueError, EOFError, AttributeError) as cause:
        raise InputError(f"{file} is not an .npz file of plain arrays: {cause}.") from None
    groups: dict[str, Any] = {}
    for label, array in arrays.items():
        if "." in label:
            name, key = label.split(".", maxsplit=1)
            groups.setdefault(name, {})[key] = array
    return groups | {label: array for label, array in arrays.items() if "." not in label}


def _read_json(file: Path) -> dict[str, Any]:
    """Strict JSON is read field by field. `read_json` also takes NaN, and says what is wrong with any other file."""
    with suppress(OSError, ValueError, RecursionError, msgspec.DecodeError):
        texts = msgspec.json.decode(file.read_bytes(), type=dict[str, msgspec.Raw])
        return {name: _field(text) for name, text in texts.items()}
    return read_json(file)


def _field(text: msgspec.Raw) -> Any:
    """A large matrix is read row by row. As lists of Python's numbers it would take five times the memory."""
    if len(text) > LARGE_FIELD:
        with suppress(msgspec.ValidationError, ValueError, IndexError):  # it is no matrix
            rows = msgspec.json.decode(text, type=list[msgspec.Raw])
            width = len(ROW.decode(rows[0]))
            matrix = np.empty((len(rows), width))
            for number, row in enumerate(rows):
                entries = ROW.decode(row)
                matrix[number] = np.fromiter(entries, float, len(entries)).reshape(width)
            return matrix
    return msgspec.json.decode(text)
