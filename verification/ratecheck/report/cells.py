"""A result in words and table cells, for every kind of report."""

from collections import Counter
from pathlib import Path

from ratecheck.rates.levels import Levels, merge_levels
from ratecheck.results import Entry, Results

LEGEND = (
    "A sharp order is checked from both sides, and a bound from below only. An observed claim has no theorem behind "
    "it. A counterexample passes by showing that a printed statement is false."
)


def theory(entry: Entry) -> str:
    if entry["kind"] == "rate":
        return f"{'=' if entry['sharp'] else '>='} {entry['theory']:.3g}"
    return f"{'>' if entry['role'] == 'counterexample' else '<='} {entry['limit']:.3g}"


def observed(entry: Entry) -> str:
    if entry.get("order") is not None:
        return f"{entry['order']:.3f}"
    return "" if entry.get("worst") is None else f"{entry['worst']:.3g}"


def interval(entry: Entry) -> str:
    return "{:.3f} to {:.3f}".format(*entry["interval"]) if entry.get("interval") else ""


def finest_error(entry: Entry) -> str:
    """The mean error on the last level."""
    last = [e for x, e in zip(entry.get("x", []), entry.get("error", []), strict=True) if x == entry["x"][-1]]
    return f"{sum(last) / len(last):.2e}" if last else ""


def solve_time(entry: Entry) -> str:
    return f"{sum(entry['solve_seconds']):.3f}" if entry.get("solve_seconds") else ""


def verdict(entry: Entry) -> str:
    refutes = entry["verdict"] == "pass" and entry.get("role") == "counterexample"
    return "pass: refutes the printed statement" if refutes else entry["verdict"]


def summary_row(entry: Entry) -> dict[str, str]:
    row = {"claim": entry["id"], "theory": theory(entry), "observed": observed(entry), "interval": interval(entry)}
    if baseline := entry.get("baseline"):
        row["baseline"] = observed(baseline)
        row |= {"error": finest_error(entry), "baseline error": finest_error(baseline)}
        row |= {"seconds": solve_time(entry), "baseline seconds": solve_time(baseline)}
    if "mutants" in entry:
        row["mutants rejected"] = f"{rejected(entry)}/{len(entry['mutants'])}"
    return row | {"verdict": verdict(entry)}


def report_row(entry: Entry) -> dict[str, str]:
    """The summary with the source, and with what was proven in words."""
    row, rate = summary_row(entry), entry["kind"] == "rate"
    first = {"verdict": row["verdict"], "source": ", ".join(entry["covers"]), "role": entry["role"].replace("_", " ")}
    claimed = f"order {entry['theory']:.3g}" if rate else f"worst {row['theory']}"
    tightness = ("sharp" if entry["sharp"] else "bound") if rate else ""
    del row["claim"], row["theory"]
    return first | {"claimed": claimed, "type": tightness} | row


def explanation(entry: Entry, out: Path) -> list[str]:
    lines = [f"Expected:  {entry['statement']} ({theory(entry)})", f"Observed:  {entry['reason']}"]
    lines += [f"Diagnosis: {sentence}" for sentence in entry.get("diagnosis", [])]
    if "problem" in entry:
        lines.append(f"Problem:   {out / entry['problem']}")
    return [*lines, f"Reproduce: {entry['reproduce']}"]


def plotted_levels(entry: Entry, table: Entry | None = None) -> Levels:
    """The levels with a logarithm: the entry's, or those of another table for the same claim."""
    table = table or entry
    levels = merge_levels(table["x"], table["error"], entry["variable"], entry["dim"])
    return levels[levels.error > 0]


def level_rows(entry: Entry) -> list[dict[str, str]]:
    levels = plotted_levels(entry)
    columns = zip(levels.x, levels.error, ["", *(f"{slope:.3f}" for slope in levels.slopes)], strict=True)
    return [
        {
            entry["x_name"]: f"{x:.4g}",
            f"{entry['error_name']} ": f"{error:.3e}",  # the space keeps two equal names apart
            "local order": slope,
            "in the fit": "used" if x in entry["levels"] else "cut",
        }
        for x, error, slope in columns
    ]


def rejected(entry: Entry) -> int:
    return sum(mutant["verdict"] == "fail" for mutant in entry.get("mutants", []))


def totals(results: Results) -> str:
    entries, environment = results["claims"], results["environment"]
    counts = Counter(entry["verdict"] for entry in entries)
    text = f"{len(entries)} claims: " + ", ".join(f"{count} {name}" for name, count in counts.most_common())
    if mutants := sum(len(entry.get("mutants", [])) for entry in entries):
        text += f"; {sum(map(rejected, entries))} of {mutants} mutants rejected"
    if refuting := sum(verdict(entry) != entry["verdict"] for entry in entries):
        text += f"; {refuting} of the passes refute a printed statement"
    if environment.get("partial"):
        return f"Partial run, interrupted after {len(entries)} of {environment['selected']} claims. {text}."
    return text + "."


def provenance(results: Results) -> dict[str, str]:
    found = results["environment"]
    versions = ", ".join(f"{name} {version}" for name, version in found["versions"].items())
    keys = ("implementation", "seed", "ladder", "scale", "date", "machine")
    known = {key: str(found[key]) for key in keys if key in found}
    return known | {"commit": str(found.get("commit") or "unknown"), "versions": versions}


def printable(text: str) -> str:
    """Without the control characters by which a program's output could act on a terminal."""
    return "".join(c if c.isprintable() or c == "\n" else " " for c in text)
