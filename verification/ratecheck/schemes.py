"""A scheme is its reference: a function whose annotations name the problem and the solution."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import Field, dataclass, fields
from functools import partial
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, get_type_hints

import numpy as np

import refschemes
from ratecheck.errors import ImplementationError, InputError, RefutedError, suggestion
from refschemes.arrays import expected_shape, real_array, with_axes
from refschemes.errors import DivergedError, InvalidProblemError
from refschemes.fields import Array, Record

Implementation = Callable[[Any], Any]


def is_optional(field: Field[Any]) -> bool:
    return field.default is None


def _is_declared(record: type[Record]) -> bool:
    return bool(fields(record)) and all("shape" in field.metadata for field in fields(record))


@dataclass(frozen=True)
class Scheme:
    name: str
    load: Callable[[], Implementation]  # imports the reference

    @classmethod
    def of(cls, reference: Implementation) -> Scheme:
        """A user's scheme, named after its reference."""
        name = getattr(reference, "__name__", repr(reference))
        hints = get_type_hints(reference) if name.isidentifier() else {}
        for record in (hints.get("problem"), hints.get("return")):
            if not (isinstance(record, type) and issubclass(record, Record) and _is_declared(record)):
                raise InputError(
                    f"The scheme {name} must be a function like `def {name}(problem: P) -> S`. P and S are frozen "
                    "dataclasses that derive from Record, and whose fields are declared by `real` or `integer`."
                )
        return cls(name, lambda: reference)

    @property
    def reference(self) -> Implementation:
        return self.load()

    @property
    def problem(self) -> type[Record]:
        return get_type_hints(self.reference)["problem"]

    @property
    def solution(self) -> type[Record]:
        return get_type_hints(self.reference)["return"]

    def solution_arrays(self, result: object) -> dict[str, Array]:
        """The fields of what an implementation returned, whether a dict or a dataclass."""
        arrays = {}
        for field in fields(self.solution):
            name = field.name
            value = result.get(name) if isinstance(result, Mapping) else getattr(result, name, None)
            if value is None and is_optional(field):
                continue
            if value is None:
                found = (
                    f"has the keys {list(result)}" if isinstance(result, Mapping) else f"is a {type(result).__name__}"
                )
                raise ImplementationError(f"The solution must have the field `{name}`, but it {found}.")
            try:
                arrays[name] = real_array(name, value)
            except InvalidProblemError as cause:
                raise ImplementationError(f"The solution's {cause}.") from None
        return arrays

    def accept(self, problem: Record, result: object) -> Any:
        """The solution dataclass, once every field has the right shape and is finite."""
        arrays, lengths = self.solution_arrays(result), problem.axis_lengths()
        for field in fields(self.solution):
            name, axes = field.name, field.metadata["shape"]
            if name not in arrays:
                continue
            try:
                array = arrays[name] = with_axes(name, arrays[name], axes, lengths)
            except InvalidProblemError as cause:
                raise ImplementationError(f"The solution's {cause}.") from None
            expected = expected_shape(axes, lengths, array.shape)
            if array.shape != expected:
                raise ImplementationError(f"`{name}` has shape {array.shape}; expected {expected}.")
            if bad := np.count_nonzero(~np.isfinite(array)):
                raise RefutedError(f"`{name}` holds NaN or infinity in {bad} of {array.size} entries.")
        try:
            return self.solution(**arrays)
        except InvalidProblemError as cause:
            raise ImplementationError(f"In the solution, {cause}.") from None


def _pages() -> Iterator[Scheme]:
    """The modules `refschemes/FAMILY/NAME.py` that define `NAME(problem)`. They are read, since importing is slow."""
    for page in sorted(Path(refschemes.__file__).parent.glob("*/*.py")):
        signature = rf"\ndef {page.stem}\(\s*problem: "
        if page.parent.name != "solvers" and re.search(signature, page.read_text(encoding="utf-8")):
            yield Scheme(page.stem, partial(resolve_name, f"refschemes.{page.parent.name}.{page.stem}:{page.stem}"))


SCHEMES = {scheme.name: scheme for scheme in _pages()}
_USERS_SCHEMES: dict[str, Scheme] = {}


def add_scheme(scheme: Scheme) -> None:
    if scheme.name not in SCHEMES:
        _USERS_SCHEMES[scheme.name] = scheme
    elif scheme.reference is not SCHEMES[scheme.name].reference:
        raise InputError(f"ratecheck has a scheme {scheme.name!r} of its own; rename your function.")


def even_if_diverged(implementation: Implementation, problem: Record) -> Any:
    """Some claims are about divergence, so the checker wants the answer that a user is spared."""
    try:
        return implementation(problem)
    except DivergedError as refusal:
        return refusal.last


def find_scheme(name: str) -> Scheme:
    known = SCHEMES | _USERS_SCHEMES
    for spelling in (name, name.lower().replace("-", "_")):
        if spelling in known:
            return known[spelling]
    listing = f"The schemes are {', '.join(known)}."
    raise InputError(f"There is no scheme {name!r}.{suggestion(name.lower(), known)} {listing}")
