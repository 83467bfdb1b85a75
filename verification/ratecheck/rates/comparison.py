"""Step 4: compare an interval with the claimed order."""

import math
from dataclasses import dataclass
from typing import Literal

from ratecheck.rates.estimate import EXPONENTIAL, Estimate

RateVerdict = Literal["pass", "fail", "inconclusive"]
NOT_ALGEBRAIC = 10  # this far above the claim, a slope is no order
NEGLIGIBLE = 1 / 16  # of the margin: a shortfall that rounded errors can cause


@dataclass(frozen=True)
class ClaimedOrder:
    order: float
    margin: float
    sharp: bool

    def compare(self, estimate: Estimate) -> tuple[RateVerdict, str]:
        """The verdict, and the predicate of a sentence whose subject is the estimated order."""
        low, high, claim = estimate.low - self.order, estimate.high - self.order, f"the claimed {self.order:.3g}"
        if estimate.method != EXPONENTIAL and estimate.order > self.order + NOT_ALGEBRAIC:
            return "fail" if self.sharp and low > 0 else "inconclusive", f"is too far above {claim} to be algebraic"

        margin = self.margin * (1 - 1e-9)  # a departure of exactly the margin must not pass by rounding
        within_reach = high >= -margin / 2 and high + estimate.headroom >= -NEGLIGIBLE * margin
        not_slower = low > -margin and within_reach
        not_faster = high < margin and low <= margin / 2
        if not_slower and not_faster:
            return "pass", f"meets {claim}"
        if not_slower and not self.sharp:
            return "pass", f"is faster than claimed ({self.order:.3g})" if low > 0 else f"meets {claim}"
        if not within_reach and (low + high) / 2 + estimate.headroom < -margin / 2:
            return "fail", f"falls short of {claim}" + (": the errors grow" if estimate.high < 0 else "")
        if self.sharp and low > 0 and low + high > margin:
            return "fail", f"is faster than claimed, and the sharp claim asks for exactly {self.order:.3g}"
        if low > -margin and not within_reach:
            return "inconclusive", f"stays a little below {claim}, and is not rising towards it; add finer levels"
        rival = self.order + margin if not_slower else self.order - margin
        return "inconclusive", f"is too uncertain to tell {claim} from {rival:.3g}; add finer levels or replicates"


def claimed_order(order: float, margin: float | None = None, sharp: bool = False) -> ClaimedOrder:
    """With the default margin where none is given."""
    for name, value in {"order": order, "margin": margin}.items():
        if value is not None and not 0 < value < math.inf:
            raise ValueError(f"{name} must be positive and finite, not {value}")
    return ClaimedOrder(float(order), float(min(order / 4, 0.5) if margin is None else margin), sharp)
