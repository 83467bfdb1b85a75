"""Claims that an error falls at a rate."""

from dataclasses import dataclass
from typing import Any

from ratecheck.claims.claim import Finding, StudyClaim, Table
from ratecheck.problem_id import Ladder
from ratecheck.rates.verdict import Fit, fit_rate


@dataclass(frozen=True, kw_only=True)
class RateClaim(StudyClaim):
    """The study's quantity `error` has `order` in its quantity `x`. The options are those of `fit_rate`."""

    order: float
    x: str = "h"
    error: str = "error"
    variable: str | None = None
    dim: float | None = None
    sharp: bool = False
    margin: float | None = None
    floor: float | None = None
    random: bool = False
    error_bar: str | None = None  # the quantity that is the standard error of `error`
    kind = "rate"

    def __post_init__(self) -> None:
        super().__post_init__()
        self.fit([], [])  # refuses bad options

    def describe(self) -> dict[str, Any]:
        claimed = {"theory": self.order, "sharp": self.sharp, "margin": self.fit([], []).margin}
        axes = {"x_name": self.x, "error_name": self.error, "variable": self.variable, "dim": self.dim}
        return super().describe() | claimed | axes | {"order": None, "interval": None, "x": [], "error": []}

    def judge_table(self, table: Table) -> Finding:
        x, error = table[self.x].tolist(), table[self.error].tolist()
        fit = self.fit(x, error)
        details = {"order": fit.order, "interval": fit.interval, "levels": fit.levels, "x": x, "error": error}
        if self.error_bar:
            details["error_bar"] = table[self.error_bar].tolist()
        details["solve_seconds"] = table.solve_seconds
        witness = table.trials[-1] if table.trials else None
        if witness and fit.verdict == "fail" and self._is_cut_short(witness.ladder) and not self._is_far_off(fit):
            reason = f"{fit.reason} So few levels may be pre-asymptotic, and cannot refute it; raise --levels."
            return Finding("inconclusive", reason, details, witness)
        return Finding(fit.verdict or "inconclusive", fit.reason, details, witness)

    def _is_cut_short(self, ladder: Ladder) -> bool:
        """Correct code is known to show the order on the study's own ladders, but on no other."""
        return isinstance(ladder, int) and ladder < len(self.study.levels)

    def _is_far_off(self, fit: Fit) -> bool:
        """Whether the whole interval is further from the claim than the margin."""
        assert fit.interval
        assert fit.margin
        low, high = fit.interval
        return high < self.order - fit.margin or low > self.order + fit.margin

    def fit(self, x: list[float], error: list[float]) -> Fit:
        options = ("variable", "dim", "sharp", "margin", "floor", "random")
        return fit_rate(x, error, self.order, **{name: getattr(self, name) for name in options})
