"""The reference's stored results: shown beside a user's, and the yardstick for the reference's own drift."""

from pathlib import Path

import numpy as np

from ratecheck.claims import Claim, RateClaim
from ratecheck.environment import shipped_baseline
from ratecheck.rates.levels import merge_levels
from ratecheck.results import Entry, read_results

# The factor by which the mean error on any level may differ from the baseline's.
DRIFT, DRIFT_OF_RANDOM_ERRORS = 1.02, 4.0
TREND_OF_RANDOM_ERRORS = 1.4  # and their geometric mean over all levels


def load_baseline(place: Path | None = None) -> dict[str, Entry]:
    return {entry["id"]: entry for entry in read_results(place or shipped_baseline())["claims"]}


def beside_baseline(claim: Claim, entry: Entry, stored: Entry | None) -> Entry:
    """Adds what the reference gave on the same cases: a short ladder is the start of the full one."""
    if stored is None:
        return entry
    count = len(entry.get("solve_seconds", [])) or None
    baseline = {"verdict": stored["verdict"], "solve_seconds": stored.get("solve_seconds", [])[:count]}
    if isinstance(claim, RateClaim):
        x, error = stored["x"][:count], stored["error"][:count]
        fit = claim.fit(x, error)
        baseline |= {"order": fit.order, "interval": fit.interval, "x": x, "error": error}
    else:
        baseline["worst"] = stored.get("worst")
    return entry | {"baseline": baseline}


def without_drift(claim: Claim, entry: Entry, stored: Entry | None) -> Entry:
    """Turns a rate that passes, but no longer with the baseline's errors, into a failure."""
    if stored is None or not isinstance(claim, RateClaim) or entry["verdict"] != "pass":
        return entry
    if not (found := _drift(claim, entry, stored)):
        return entry
    reason = f"Drift from the baseline: {found}. If that is intended, run `ratecheck update-baseline`."
    return entry | {"verdict": "fail", "reason": f"{reason} {entry['reason']}"}


def _drift(claim: RateClaim, entry: Entry, stored: Entry) -> str | None:
    now, then = (merge_levels(table["x"], table["error"], "h", None) for table in (entry, stored))
    if len(now) != len(then) or not np.allclose(now.x, then.x, rtol=1e-6, atol=0):
        return "the levels are not the same"
    tiny = np.finfo(float).tiny
    change = np.log(now.error + tiny) - np.log(then.error + tiny)
    if claim.study.trained:  # the optimiser's path, and so each level, changes with the seed and with rounding
        far = abs(change.mean()) > np.log(DRIFT_OF_RANDOM_ERRORS)
        return f"the {claim.error} changed by a mean factor of {np.exp(change.mean()):.3g}" if far else None
    random = claim.random or now.count.max() > 1
    limit, level = DRIFT_OF_RANDOM_ERRORS if random else DRIFT, np.abs(change).argmax()
    if abs(change[level]) > np.log(limit):
        values = f"is {now.error[level]:.4g} and was {then.error[level]:.4g}"
        return f"at {claim.x} = {now.x[level]:.3g} the {claim.error} {values}, more than a factor {limit:g} apart"
    if abs(change.mean()) > np.log(TREND_OF_RANDOM_ERRORS):
        return f"the {claim.error} changed by a mean factor of {np.exp(change.mean()):.3g} over all levels"
    if stored["order"] is None or abs(entry["order"] - stored["order"]) > entry["margin"] + _spread(stored):
        return f"the order is {entry['order']:.3g} and was {stored['order']}"
    return None


def _spread(entry: Entry) -> float:
    return 2 * (entry["interval"][1] - entry["interval"][0])
