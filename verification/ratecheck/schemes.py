"""The schemes. One entry here gives a scheme `check`, `export`, `solve`, `template` and `describe`."""

from collections.abc import Callable, Mapping
from dataclasses import Field, dataclass, fields
from functools import partial
from pkgutil import resolve_name
from typing import Any, get_type_hints

import numpy as np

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
    load: Callable[[], Implementation]  # imports the reference, whose annotations name the problem and the solution

    @classmethod
    def of(cls, reference: Implementation) -> "Scheme":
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


NEURAL = (
    *("hybrid_fem", "berg_nystrom", "badia_martin", "mitusch", "huang", "multistep_network", "flow_network"),
    *("mixed_least_squares", "pinn_diffusion", "pinn_parabolic", "pinn_point_sources", "pinn_continuation"),
    "pinn_control",
)
FAMILIES = {
    "fem": ("tikhonov", "wang_zou", "kohn_lowe", "falk", "richter"),
    "multistep": ("multistep",),
    "neural": NEURAL,
    "collocation": ("collocation_points", "collocation_surrogate", "collocation_network", "monomial_network"),
    "relu": ("product_network",),
}
SCHEMES = {
    name: Scheme(name, partial(resolve_name, f"refschemes.{family}:{name}"))
    for family, names in FAMILIES.items()
    for name in names
}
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
    raise InputError(f"No scheme {name!r}.{suggestion(name.lower(), known)} The schemes: {', '.join(known)}.")
