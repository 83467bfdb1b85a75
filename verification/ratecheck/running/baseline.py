"""The reference's stored results: shown beside a user's, and the yardstick for the reference's own drift."""

from pathlib import Path

import numpy as np

from ratecheck.claims import Claim, RateClaim
from ratecheck.environment import shipped_baseline
from ratecheck.problem_id import Ladder
from ratecheck.rates.levels import Levels, merge_levels
from ratecheck.results import Entry, Figures, RateEntry, read_results, updated

# The factor by which the mean error on any level may differ from the baseline's.
DRIFT, DRIFT_OF_RANDOM_ERRORS = 1.02, 4.0
TREND_OF_RANDOM_ERRORS = 1.4  # and their geometric mean over all levels
# With other draws than the baseline's, that mean also differs by chance: by up to so many standard errors.
BASELINE_SEED, STANDARD_ERRORS = 0, 3


def load_baseline(place: Path | None = None) -> dict[str, Entry]:
    return {entry.id: entry for entry in read_results(place or shipped_baseline()).claims}


def beside_baseline(claim: Claim, entry: Entry, stored: Entry | None, ladder: Ladder) -> Entry:
    """Adds what the reference gave on the same cases: a short ladder is the start of the full one."""
    if stored is None:
        return entry
    full, count = stored.figures, len(entry.figures.solve_seconds) or claim.fixed_trials(ladder)
    baseline = Figures(full.verdict, full.solve_seconds[:count], worst=full.worst)
    if isinstance(claim, RateClaim):
        baseline.x, baseline.error = full.x[:count], full.error[:count]
        fit = claim.fit(baseline.x, baseline.error)
        baseline.order = None if fit.order is None else float(fit.order)
        baseline.interval = fit.interval and (float(fit.interval[0]), float(fit.interval[1]))
    return updated(entry, baseline=baseline)


def without_drift(claim: Claim, entry: Entry, stored: Entry | None, seed: int) -> Entry:
    """Turns a rate that passes, but no longer with the baseline's errors, into a failure."""
    if not (isinstance(claim, RateClaim) and isinstance(entry, RateEntry) and isinstance(stored, RateEntry)):
        return entry
    if entry.verdict != "pass" or not (found := _drift(claim, entry, stored, seed)):
        return entry
    reason = f"Drift from the baseline: {found}. If that is intended, run `ratecheck update-baseline`."
    return updated(entry, verdict="fail", reason=f"{reason} {entry.reason}")


def _drift(claim: RateClaim, entry: RateEntry, stored: RateEntry, seed: int) -> str | None:
    now, then = (merge_levels(table.x, table.error, "h", None) for table in (entry, stored))
    if len(now) != len(then) or not np.allclose(now.x, then.x, rtol=1e-6, atol=0):
        return "the levels are not the same"
    tiny = np.finfo(float).tiny
    change = np.log(now.error + tiny) - np.log(then.error + tiny)
    by_chance = 0 if seed == BASELINE_SEED else STANDARD_ERRORS * np.hypot(_standard_error(now), _standard_error(then))
    if claim.study.trained:  # the optimiser's path, and so each level, changes with the seed and with rounding
        far = abs(change.mean()) > np.log(DRIFT_OF_RANDOM_ERRORS) + by_chance
        return f"the {claim.error} changed by a mean factor of {np.exp(change.mean()):.3g}" if far else None
    random = claim.random or now.count.max() > 1
    limit = DRIFT_OF_RANDOM_ERRORS if random else DRIFT
    level = np.abs(change).argmax()
    if abs(change[level]) > np.log(limit):
        values = f"is {now.error[level]:.4g} and was {then.error[level]:.4g}"
        return f"at {claim.x} = {now.x[level]:.3g} the {claim.error} {values}, more than a factor {limit:g} apart"
    if abs(change.mean()) > np.log(TREND_OF_RANDOM_ERRORS) + by_chance:
        return f"the {claim.error} changed by a mean factor of {np.exp(change.mean()):.3g} over all levels"
    return _drift_in_order(entry, stored)


def _standard_error(levels: Levels) -> float:
    """Of the mean logarithm of the levels' errors, as far as their replicates show it."""
    variances = levels.scatter / np.maximum(levels.count - 1, 1) / levels.count
    return float(np.sqrt(variances.sum()) / len(levels))


def _drift_in_order(entry: RateEntry, stored: RateEntry) -> str | None:
    if entry.order is None or stored.order is None or stored.interval is None:
        return None if entry.order == stored.order else "only one of the two has an order"
    low, high = stored.interval
    if abs(entry.order - stored.order) > entry.margin + 2 * (high - low):
        return f"the order is {entry.order:.3g} and was {stored.order:.3g}"
    return None
