"""A result in words and table cells, for every kind of report."""

from collections import Counter
from pathlib import Path

from ratecheck.rates.levels import Levels, merge_levels
from ratecheck.results import Entry, survivors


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
    return "pass (counterexample)" if refutes else entry["verdict"]


def summary_row(entry: Entry) -> dict[str, str]:
    row = {"claim": entry["id"], "theory": theory(entry), "observed": observed(entry), "interval": interval(entry)}
    if baseline := entry.get("baseline"):
        row["baseline"] = observed(baseline)
        row |= {"error": finest_error(entry), "baseline error": finest_error(baseline)}
        row |= {"seconds": solve_time(entry), "baseline seconds": solve_time(baseline)}
    if "mutants" in entry:
        row["mutants rejected"] = f"{len(entry['mutants']) - len(survivors(entry))}/{len(entry['mutants'])}"
    return row | {"verdict": verdict(entry)}


def explanation(entry: Entry, out: Path) -> list[str]:
    lines = [f"Expected:  {entry['statement']} ({theory(entry)})", f"Observed:  {entry['reason']}"]
    if "problem" in entry:
        lines.append(f"Problem:   {out / entry['problem']}")
    return [*lines, f"Reproduce: {entry['reproduce']}"]


def plotted_levels(entry: Entry, table: Entry | None = None) -> Levels:
    """The levels with a logarithm: the entry's, or those of another table for the same claim."""
    table = table or entry
    levels = merge_levels(table["x"], table["error"], entry["variable"], entry["dim"])
    return levels[levels.error > 0]


def totals(entries: list[Entry]) -> str:
    counts = Counter(entry["verdict"] for entry in entries)
    text = f"{len(entries)} claims: " + ", ".join(f"{count} {name}" for name, count in counts.most_common())
    if mutants := sum(len(entry.get("mutants", [])) for entry in entries):
        text += f"; {mutants - sum(len(survivors(entry)) for entry in entries)} of {mutants} mutants rejected"
    return text + "."


def printable(text: str) -> str:
    """Without the control characters by which a program's output could act on a terminal."""
    return "".join(c if c.isprintable() or c == "\n" else " " for c in text)
