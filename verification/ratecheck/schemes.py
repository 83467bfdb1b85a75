"""The schemes. One entry here gives a scheme `check`, `export`, `solve`, `template` and `describe`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from pkgutil import resolve_name
from typing import Any, get_type_hints

import numpy as np

from ratecheck.errors import ImplementationError, InputError, RefutedError, suggestion
from refschemes.errors import InvalidProblemError
from refschemes.fields import Array, Record, as_array

Implementation = Callable[[Any], Any]


@dataclass(frozen=True)
class Scheme:
    name: str
    location: str  # of the reference, whose annotations name the problem and the solution
    lengths: Callable[[Any], Mapping[str, int]] = lambda _: {}  # of the solution's axes that a problem fixes

    @property
    def reference(self) -> Implementation:
        return resolve_name(self.location)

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
            if value is None:
                found = (
                    f"has the keys {list(result)}" if isinstance(result, Mapping) else f"is a {type(result).__name__}"
                )
                raise ImplementationError(f"The solution must have the field `{name}`, but it {found}.")
            try:
                arrays[name] = as_array(name, value, field.metadata["shape"])
            except InvalidProblemError as cause:
                raise ImplementationError(f"The solution's {cause}.") from None
        return arrays

    def accept(self, problem: Record, result: object) -> Any:
        """The solution dataclass, once every field has the right shape and is finite."""
        arrays, lengths = self.solution_arrays(result), self.lengths(problem)
        for field in fields(self.solution):
            name, array = field.name, arrays[field.name]
            expected = tuple(map(lengths.get, field.metadata["shape"], array.shape))
            if array.shape != expected:
                raise ImplementationError(f"`{name}` has shape {array.shape}; expected {expected}.")
            if bad := np.count_nonzero(~np.isfinite(array)):
                raise RefutedError(f"`{name}` holds NaN or infinity in {bad} of {array.size} entries.")
        try:
            return self.solution(**arrays)
        except InvalidProblemError as cause:
            raise ImplementationError(f"In the solution, {cause}.") from None


def _validation_lengths(problem: Any) -> dict[str, int]:
    count, d = problem.validation_points.shape
    return {"V": count, "d": d, "6": 6} | ({"M": problem.guesses.shape[1]} if hasattr(problem, "guesses") else {})


NEURAL = (
    *("hybrid_fem", "berg_nystrom", "badia_martin", "mitusch", "huang", "multistep_network", "flow_network"),
    *("mixed_least_squares", "pinn_diffusion", "pinn_parabolic", "pinn_point_sources", "pinn_continuation"),
    "pinn_control",
)
SCHEMES = {
    scheme.name: scheme
    for scheme in [
        *(
            Scheme(name, f"refschemes.fem:{name}", lambda problem: {"N": len(problem.points)})
            for name in ("tikhonov", "wang_zou", "kohn_lowe")
        ),
        Scheme("falk", "refschemes.fem:falk", lambda problem: {"N": len(problem.coefficient_nodes)}),
        Scheme("richter", "refschemes.fem:richter", lambda problem: dict(zip("IJ", problem.source.shape, strict=True))),
        Scheme(
            "multistep",
            "refschemes.multistep:multistep",
            lambda problem: {"K": len(problem.states) - problem.explicit, "d": problem.states.shape[1]},
        ),
        *(Scheme(name, f"refschemes.neural:{name}", _validation_lengths) for name in NEURAL),
        Scheme("collocation_points", "refschemes.collocation:collocation_points", lambda problem: {"L": problem.count}),
        Scheme(
            "collocation_surrogate",
            "refschemes.collocation:collocation_surrogate",
            lambda problem: {"L": len(problem.indices), "Q": len(problem.queries), "X": problem.values.shape[1]},
        ),
        Scheme("collocation_network", "refschemes.collocation:collocation_network"),
        Scheme("monomial_network", "refschemes.collocation:monomial_network"),
        Scheme("product_network", "refschemes.relu:product_network"),
    ]
}


def find_scheme(name: str) -> Scheme:
    if (name := name.lower().replace("-", "_")) not in SCHEMES:
        raise InputError(f"No scheme {name!r}.{suggestion(name, SCHEMES)} The schemes: {', '.join(SCHEMES)}.")
    return SCHEMES[name]
