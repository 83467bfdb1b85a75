"""What the optimiser needs of an objective: half a sum of squares in the coefficient's nodal values."""

from collections.abc import Callable
from typing import Any, Protocol

from refschemes.fem.sampling import Matrix
from refschemes.fields import Array


class Objective(Protocol):
    size: int
    penalty: Matrix  # the Hessian of its penalty
    rounding: float  # in the norm of its residual

    def at(self, a: Array) -> "Point": ...


class Point(Protocol):
    objective: Any
    a: Array
    value: Any

    @property
    def gradient(self) -> Array: ...

    def guided_by_data(self) -> "Point | None": ...

    def hessian(self, step: Array, exact: bool) -> Array: ...

    def inverse_hessian(self, diagonal: Array) -> Callable[[Array], Array]: ...
