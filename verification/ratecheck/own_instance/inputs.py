"""A user's mesh and functions, in the forms that the checker works with."""

import os
from collections.abc import Callable
from contextlib import redirect_stdout
from io import StringIO
from typing import Any

import meshio
import numpy as np
import skfem
import sympy

from ratecheck.errors import InputError
from ratecheck.instances.manufactured import Function, x, y, z
from ratecheck.instances.meshes import MESH_TYPES
from refschemes.fields import Array

SIMPLICES = {3: "tetra", 2: "triangle", 1: "line"}  # meshio's names, by dimension
Field = Callable[[Array], Array]  # takes points with one coordinate per entry of the first axis


def as_mesh(given: Any) -> skfem.Mesh:
    """From a scikit-fem mesh of simplices, or the name of a file that meshio reads."""
    if isinstance(given, str | os.PathLike):
        return _read(given)
    if not (isinstance(given, skfem.Mesh) and isinstance(given, MESH_TYPES[given.dim()])):
        raise InputError(f"`mesh` must be a file, or a mesh of intervals, triangles or tetrahedra, not {given!r}.")
    return _without_unused_points(given.p.T, given.t.T)


def _read(file: str | os.PathLike[str]) -> skfem.Mesh:
    try:
        with redirect_stdout(StringIO()):  # meshio prints each format that it tries
            found = meshio.read(file)
    except (meshio.ReadError, SystemExit) as cause:  # it exits if none of them fits
        raise InputError(f"meshio cannot read {file}. {cause if isinstance(cause, Exception) else ''}") from None
    dim = max((block.dim for block in found.cells), default=0)
    kinds = sorted({block.type for block in found.cells if block.dim == dim})
    if kinds != [SIMPLICES.get(dim)]:
        raise InputError(f"{file} must hold straight intervals, triangles or tetrahedra only, but holds {kinds}.")
    cells = found.cells_dict[SIMPLICES[dim]]
    if np.ptp(found.points[cells.ravel(), dim:], axis=0).any():
        raise InputError(f"The cells in {file} have dimension {dim}, but their further coordinates are not constant.")
    return _without_unused_points(found.points[:, :dim], cells)


def _without_unused_points(points: Array, cells: Any) -> skfem.Mesh:
    used, numbers = np.unique(cells, return_inverse=True)
    return MESH_TYPES[points.shape[1]](points[used].T.astype(float).copy(), numbers.reshape(cells.shape).T.copy())


def as_field(name: str, given: Any, dim: int) -> Field:
    """From a number, a SymPy expression in x, y and z, or a function with one argument per coordinate."""
    if callable(given) and not isinstance(given, sympy.Expr):
        return lambda points: _finite(name, given(*points) + np.zeros(points.shape[1:]))
    try:
        expression = sympy.sympify(given, strict=True)  # which refuses text, so nothing is evaluated
    except sympy.SympifyError:
        raise InputError(f"`{name}` must be a number, a SymPy expression or a function, not {given!r}.") from None
    coordinates = {symbol.name: symbol for symbol in (x, y, z)[:dim]}
    if strays := sorted(symbol.name for symbol in expression.free_symbols if symbol.name not in coordinates):
        raise InputError(f"`{name}` may depend on {', '.join(coordinates)} only, but has {', '.join(strays)}.")
    ours = expression.subs({symbol: coordinates[symbol.name] for symbol in expression.free_symbols})
    function = Function(ours, tuple(coordinates.values()))
    return lambda points: _finite(name, function(points))


def _finite(name: str, values: Array) -> Array:
    if np.iscomplexobj(values) or not np.isfinite(values).all():
        raise InputError(f"`{name}` must be real and finite everywhere in the domain.")
    return values
