"""Each series of a file, judged against the order that is claimed for it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from ratecheck.errors import InputError, suggestion
from ratecheck.rates.extrapolation import Extrapolation, extrapolate
from ratecheck.rates.levels import BadRowError
from ratecheck.rates.reading.names import words_of
from ratecheck.rates.reading.series import Series
from ratecheck.rates.verdict import Fit, fit_rate

NOT_ERRORS = "If these are values rather than errors, add --values"
EVERY_SERIES = ""


@dataclass(frozen=True)
class Outcome:
    series: Series
    claimed: float | None
    result: Fit | Extrapolation

    def to_json(self) -> dict[str, Any]:
        """JSON has no infinity, so an infinite uncertainty is null."""
        result = {key: None if value == math.inf else value for key, value in asdict(self.result).items()}
        names = {"x_name": self.series.x_name, "error_name": self.series.column, "variable": self.series.variable}
        return {"name": self.series.name} | result | names


def claimed_orders(found: Sequence[Series], orders: Mapping[str, float]) -> list[float | None]:
    """An order for a series' whole name outranks one for its column or block, and that one for a word of either."""
    ranked: list[dict[str, int]] = [{} for _ in found]
    for name in orders:
        ranks = [_rank(name, series) for series in found]
        if name != EVERY_SERIES and not any(ranks):
            names = [series.name for series in found]
            listing = f"The series are {', '.join(names)}."
            raise InputError(f"The table has no series {name!r} for --order.{suggestion(name, names)} {listing}")
        for matches, rank in zip(ranked, ranks, strict=True):
            if name == EVERY_SERIES or rank > (max(ranks) > 1):  # a word counts only if nothing has that very name
                matches[name] = rank

    claims = []
    for series, matches in zip(found, ranked, strict=True):
        best = {orders[name] for name, rank in matches.items() if rank == max(matches.values())}
        if len(best) > 1:
            raise InputError(f"Two orders are claimed for {series.name!r}; give --order its whole name.")
        claims.append(best.pop() if best else None)
    return claims


def judge_errors(series: Series, order: float | None, **options: Any) -> Outcome:
    try:
        fit = fit_rate(series.x, series.values, order, variable=series.variable, **options)
    except BadRowError as cause:
        hint = f" {NOT_ERRORS}." if series.values[cause.row] < 0 else ""
        raise InputError(f"{_located(series, cause)}{hint}") from None
    if fit.verdict != "pass" and fit.floor is None and (limit := _limit_other_than_zero(series, options["dim"])):
        fit = replace(fit, reason=f"{fit.reason} {NOT_ERRORS}: they tend to {limit:.6g}.")
    return Outcome(series, order, fit)


def judge_values(series: Series, order: float | None, **options: Any) -> Outcome:
    try:
        return Outcome(series, order, extrapolate(series.x, series.values, order, variable=series.variable, **options))
    except BadRowError as cause:
        raise InputError(_located(series, cause)) from None


def _rank(name: str, series: Series) -> int:
    wanted = words_of(name)
    if name == EVERY_SERIES:
        return 0
    if name == series.name:
        return 4
    if wanted == words_of(series.name):
        return 3
    if wanted in (words_of(series.column), words_of(series.block)):
        return 2
    return int(f" {wanted} " in f" {words_of(series.name)} ")


def _limit_other_than_zero(series: Series, dim: float | None) -> float | None:
    if len(series.x) < 3:
        return None
    start, end = series.values[:3], series.values[-3:]
    if 2 * min(end) < min(max(end), max(start) / 2):  # they are still falling, as errors do
        return None
    found = extrapolate(series.x, series.values, variable=series.variable, dim=dim)
    return found.limit if 10 * found.uncertainty < abs(found.limit) else None


def _located(series: Series, cause: BadRowError) -> str:
    return f"Line {series.lines[cause.row]}: {cause.problem}."
