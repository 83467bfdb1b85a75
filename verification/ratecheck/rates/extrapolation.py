"""From values on several levels, with no exact solution, to their limit. docs/extrapolation.md explains the steps."""

import math
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from ratecheck.rates.comparison import ClaimedOrder, RateVerdict, claimed_order
from ratecheck.rates.estimate import Estimate
from ratecheck.rates.floor import DEEP
from ratecheck.rates.levels import Array, BadRowError, Levels, columns, merge_rows
from ratecheck.rates.richardson import Triple, through
from ratecheck.rates.verdict import Fit, fit_rate

Behaviour = Literal["asymptotic", "unconfirmed", "not yet asymptotic", "oscillating", "diverging", "settled", "unknown"]

FINEST_LEVELS = 32  # coarser ones are not used, so that long tables cost no more than short ones
MACHINE_NOISE = 1e-14  # relative to the values
SAFETY, UNSTEADY = 1.5, 3  # factors on the uncertainty, of all values and of those that are not asymptotic
LEAST_SHARE = 0.1  # of the correction, which stays uncertain even if the limits agree by chance
LEAST_SHARE_OF_THREE_LEVELS, SHARE_PER_ORDER = 0.25, 5
STEADY = 0.15  # the relative change of the observed order up to which values count as asymptotic

REMARKS: dict[Behaviour, str] = {
    "asymptotic": "",
    "unconfirmed": " Three levels cannot show whether the values are asymptotic; a fourth would.",
    "not yet asymptotic": " The values are not yet asymptotic: the observed order is still changing.",
    "oscillating": " The values oscillate, so they were not extrapolated.",
    "diverging": " The values are not yet asymptotic, or diverge: their changes do not shrink.",
    "settled": " The values have stopped changing within their digits, so they were not extrapolated.",
    "unknown": "",
}


@dataclass(frozen=True)
class Extrapolation:
    """The true limit should lie within `limit` +- `uncertainty`, which is infinite if the values show no limit."""

    limit: float
    uncertainty: float
    order: float | None
    interval: tuple[float, float] | None  # of the order
    behaviour: Behaviour
    gci: float | None  # the grid convergence index of the finest level, as a fraction of its value
    verdict: RateVerdict | None  # None where the values converge and no order is claimed
    reason: str
    levels: tuple[float, ...]  # the x that the order was read from, coarse to fine
    margin: float | None


def extrapolate(
    x: ArrayLike,
    values: ArrayLike,
    order: float | None = None,
    *,
    variable: str | None = None,
    dim: float | None = None,
    sharp: bool = False,
    margin: float | None = None,
) -> Extrapolation:
    """The limit of `values` under refinement, its uncertainty and the observed order, from three or more levels.

    If `order` is given, the observed one is judged against it. The options are those of `fit_rate`.

    >>> found = extrapolate([0.4, 0.2, 0.1, 0.05], [1.42280, 1.29160, 1.26020, 1.25253])
    >>> round(found.limit, 3), round(found.order, 1), found.behaviour
    (1.25, 2.0, 'asymptotic')
    """
    claim = None if order is None else claimed_order(order, margin, sharp)
    levels = _levels(x, values, variable, dim)
    noise = _noise(levels)
    moving = _until_settled(levels, noise)
    triples = [through(moving.refinement[k : k + 3], moving.error[k : k + 3]) for k in range(len(moving) - 2)]
    fit = _observed_order(moving, triples, claim, variable, dim)

    if claim and fit.verdict == "fail" and _rounding_explains(claim.order - triples[-1].order, triples[-1], noise):
        doubt = "But the values have too few digits, or too much scatter, to be sure of that."
        fit = replace(fit, verdict="inconclusive", reason=f"{fit.reason} {doubt}")

    behaviour = _behaviour(levels, moving, triples)
    limit, uncertainty = _limit(levels.error, triples, behaviour, noise)
    verdict = fit.verdict
    if verdict != "fail" and behaviour in ("oscillating", "diverging", "unknown"):
        verdict = "inconclusive"
    gci = triples[-1].grid_convergence_index if triples and behaviour != "settled" else None
    reason = f"{_statement(limit, uncertainty)}{REMARKS[behaviour]} {fit.reason}"
    return Extrapolation(
        limit, uncertainty, fit.order, fit.interval, behaviour, gci, verdict, reason, fit.levels, fit.margin
    )


def _levels(x: ArrayLike, values: ArrayLike, variable: str | None, dim: float | None) -> Levels:
    """Their `error` holds the values."""
    xs, ys = columns(x, values, "values")
    if not len(xs):
        raise ValueError("there are no values to extrapolate")
    for row in np.flatnonzero(~np.isfinite(ys))[:1].tolist():
        raise BadRowError(row, f"the value is {ys[row]}; it must be finite")
    return merge_rows(xs, ys, variable, dim)[-FINEST_LEVELS:]


def _noise(levels: Levels) -> float:
    """How far a fine value may be off through its last digit, round-off, or the scatter of replicates."""
    finest = levels[-3:]
    last_digit = min(10.0 ** int(Decimal(repr(value)).as_tuple().exponent) for value in levels.error.tolist())
    standard_errors = abs(finest.error) * np.sqrt(finest.scatter / finest.count / np.maximum(finest.count - 1, 1))
    round_off = MACHINE_NOISE * abs(finest.error).max()
    changes = np.abs(np.diff(levels.error))
    if len(changes) > 2 and changes[-2:].min() < DEEP * changes[0] and changes.argmin() < len(changes) - 1:
        round_off = max(round_off, changes[changes.argmin() :].max() / 2)  # the changes have reached a floor
    return float(max(last_digit / 2, round_off, 2 * standard_errors.max()))


def _until_settled(levels: Levels, noise: float) -> Levels:
    """The last run of levels whose neighbours differ, without an end that has stopped changing."""
    changes = np.abs(np.diff(levels.error))
    clear = np.flatnonzero(changes > 2 * noise)
    end = clear[-1] + 1 if len(clear) else 0
    start = np.flatnonzero(changes[:end] == 0).max(initial=-1) + 1
    return levels[start : end + 1]


def _behaviour(levels: Levels, moving: Levels, triples: list[Triple]) -> Behaviour:
    if len(levels) < 3:
        return "unknown"
    if moving.x[-1] != levels.x[-1]:
        return "settled"
    if not triples:  # the values stood still, and then moved
        return "diverging"
    last, before = triples[-1], triples[-2:-1]
    if last.oscillates:
        return "oscillating"
    if last.order <= 0:
        return "diverging"
    if not before:
        return "unconfirmed"
    steady = before[0].converges and abs(last.order - before[0].order) <= STEADY * last.order
    return "asymptotic" if steady else "not yet asymptotic"


def _limit(values: Array, triples: list[Triple], behaviour: Behaviour, noise: float) -> tuple[float, float]:
    """The limit and its uncertainty."""
    finest = float(values[-1])
    if behaviour in ("diverging", "unknown"):
        return finest, math.inf
    if behaviour == "oscillating":
        return finest, UNSTEADY * float(np.ptp(values[-4:])) + noise
    if behaviour == "settled":
        to_come = triples[-1].changes_to_come if triples and triples[-1].converges else 1
        return finest, float(abs(values[-1] - values[-2]) + 2 * noise) * max(to_come, 1)

    last = triples[-1]
    if behaviour == "unconfirmed":
        uncertainty = _doubt_of_one_limit(last)
    elif triples[-2].converges:
        uncertainty = _drift_of_the_limits(triples)
    else:
        uncertainty = max(abs(last.correction), float(np.ptp(values[-4:])))
    if behaviour == "not yet asymptotic":
        uncertainty = UNSTEADY * max(uncertainty, abs(last.change))
    return last.limit, uncertainty + noise * (1 + 2 * last.changes_to_come) ** 2


def _doubt_of_one_limit(triple: Triple) -> float:
    """Most methods have a whole order, so an observed order near one is the only sign of being asymptotic."""
    share = LEAST_SHARE_OF_THREE_LEVELS + SHARE_PER_ORDER * abs(triple.order - round(triple.order))
    if abs(triple.order - round(triple.order)) > STEADY:
        share *= UNSTEADY
    return share * max(abs(triple.correction), abs(triple.change) / 3)  # a high order may be a coincidence


def _drift_of_the_limits(triples: list[Triple]) -> float:
    """The limits converge faster than the values, so their last change bounds the later ones."""
    last = triples[-1]
    drift = abs(last.limit - triples[-2].limit)
    if len(triples) > 2 and triples[-3].converges:  # two limits may agree by chance; three hardly do
        earlier = abs(triples[-2].limit - triples[-3].limit)
        drift = max(drift, earlier * math.exp(-last.order * last.step) / 2)
    return max(SAFETY * drift * max(last.changes_to_come, 3 / 4), LEAST_SHARE * abs(last.correction))


def _observed_order(
    levels: Levels, triples: list[Triple], claim: ClaimedOrder | None, variable: str | None, dim: float | None
) -> Fit:
    """The changes between levels stand in for errors, rescaled so that their slopes are the triples' orders."""
    margin = claim.margin if claim else None
    if not triples:
        return Fit("inconclusive", None, None, "An order needs three levels whose values differ.", (), margin)
    if len(triples) == 1:
        return _from_one_triple(levels, triples[0].order, claim)
    falls = np.cumsum([0, *(triple.order * triple.step for triple in triples)])
    changes = np.exp(-np.clip(falls, -500, 500))
    order, sharp = (claim.order, claim.sharp) if claim else (None, False)
    return fit_rate(levels.x[1:], changes, order, variable=variable, dim=dim, sharp=sharp, margin=margin, floor=0)


def _rounding_explains(departure: float, triple: Triple, noise: float) -> bool:
    """Whether the last change, if it is off by the noise of its two values, can move a falling order this far."""
    return triple.converges and abs(departure) * triple.step < 2 * noise / abs(triple.change)


def _from_one_triple(levels: Levels, order: float, claim: ClaimedOrder | None) -> Fit:
    """One observed order has no drift to show its accuracy, so it is given that of a typical coarse ladder."""
    doubt = min(abs(order) / 10, 1 / 4)
    estimate = Estimate(order, order - doubt, order + doubt, 0, "three levels", headroom=doubt)
    verdict, finding = claim.compare(estimate) if claim else (None, "")
    reason = f"The three levels show order {order:.3g}" + (f", which {finding}." if claim else ".")
    used = tuple(levels.x.tolist())
    return Fit(verdict, order, (estimate.low, estimate.high), reason, used, claim.margin if claim else None)


def _statement(limit: float, uncertainty: float) -> str:
    if math.isinf(uncertainty):
        return "No limit can be given."
    shown = round(limit, 1 - math.floor(math.log10(uncertainty))) + 0.0 if uncertainty else limit
    return f"The limit is {shown:.15g} +- {uncertainty:.2g}."
