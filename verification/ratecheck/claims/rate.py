"""Claims that an error falls, or a value converges, at a rate."""

from dataclasses import dataclass
from typing import Any

from ratecheck.claims.claim import Finding, StudyClaim, Table
from ratecheck.problem_id import Ladder
from ratecheck.rates.comparison import claimed_order
from ratecheck.rates.extrapolation import Extrapolation, extrapolate
from ratecheck.rates.verdict import Fit, fit_rate


@dataclass(frozen=True, kw_only=True)
class _OrderClaim(StudyClaim):
    order: float
    x: str = "h"
    variable: str | None = None
    dim: float | None = None
    sharp: bool = False
    margin: float | None = None
    kind = "rate"

    def __post_init__(self) -> None:
        super().__post_init__()
        fit_rate([], [], self.order, **self._options)  # refuses bad options

    @property
    def _options(self) -> dict[str, Any]:
        return {"variable": self.variable, "dim": self.dim, "sharp": self.sharp, "margin": self.margin}

    @property
    def _margin(self) -> float:
        return claimed_order(self.order, self.margin).margin

    def describe(self) -> dict[str, Any]:
        claimed = {"theory": self.order, "sharp": self.sharp, "margin": self._margin}
        axes = {"x_name": self.x, "variable": self.variable, "dim": self.dim}
        return super().describe() | claimed | axes | {"order": None, "interval": None, "x": [], "error": []}

    def _finding(self, table: Table, fit: Fit | Extrapolation, error: list[float]) -> Finding:
        details = {"order": fit.order, "interval": fit.interval, "levels": fit.levels, "error": error}
        details |= {"x": table[self.x].tolist(), "solve_seconds": table.solve_seconds}
        witness = table.trials[-1] if table.trials else None
        if witness and fit.verdict == "fail" and self._is_cut_short(witness.ladder) and self._is_near(fit.interval):
            reason = f"{fit.reason} So few levels may be pre-asymptotic, and cannot refute it; raise --levels."
            return Finding("inconclusive", reason, details, witness)
        return Finding(fit.verdict or "inconclusive", fit.reason, details, witness)

    def _is_cut_short(self, ladder: Ladder) -> bool:
        """Correct code is known to show the order on the study's own ladders, but on no other."""
        return isinstance(ladder, int) and ladder < len(self.study.levels)

    def _is_near(self, interval: tuple[float, float] | None) -> bool:
        """Whether some of the interval is within the margin of the claim."""
        return not interval or (interval[0] <= self.order + self._margin and interval[1] >= self.order - self._margin)


@dataclass(frozen=True, kw_only=True)
class RateClaim(_OrderClaim):
    """The study's quantity `error` has `order` in its quantity `x`. The options are those of `fit_rate`."""

    error: str = "error"
    floor: float | None = None
    random: bool = False
    error_bar: str | None = None  # the quantity that is the standard error of `error`

    def __post_init__(self) -> None:
        super().__post_init__()
        self.fit([], [])  # refuses a bad floor

    def describe(self) -> dict[str, Any]:
        return super().describe() | {"error_name": self.error}

    def judge_table(self, table: Table) -> Finding:
        x, error = table[self.x].tolist(), table[self.error].tolist()
        finding = self._finding(table, self.fit(x, error), error)
        if self.error_bar:
            finding.details["error_bar"] = table[self.error_bar].tolist()
        return finding

    def fit(self, x: list[float], error: list[float]) -> Fit:
        return fit_rate(x, error, self.order, floor=self.floor, random=self.random, **self._options)


@dataclass(frozen=True, kw_only=True)
class LimitClaim(_OrderClaim):
    """The study's quantity `value` tends to some limit, with `order` in `x`. The options are those of `extrapolate`."""

    value: str = "value"

    def describe(self) -> dict[str, Any]:
        return super().describe() | {"error_name": f"distance of {self.value} from its limit"}

    def judge_table(self, table: Table) -> Finding:
        values = table[self.value]
        found = extrapolate(table[self.x], values, self.order, **self._options)
        return self._finding(table, found, abs(values - found.limit).tolist())
