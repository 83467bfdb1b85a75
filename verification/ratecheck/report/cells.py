"""A result in words and table cells, for every kind of report."""

from collections import Counter
from pathlib import Path
from statistics import fmean

from ratecheck.report.papers import papers
from ratecheck.results import Entry, Figures, RateEntry, Results

LEGEND = (
    "A sharp order is checked from both sides, and a bound from below only. A reconstructed claim rests on details "
    "that the paper leaves open. An observed claim has no theorem behind it, or a limit that was set from observation. "
    "A counterexample passes by showing that a printed statement needs a correction."
)
# By the kind of its erratum, what a counterexample shows when it passes: said of one, and of several.
REFUTES = ("refutes the printed statement", "refute a printed statement")
CONVENTION = ("illustrates a convention", "illustrate a convention")  # stored results may call it a counterexample
SHOWS = {
    "false as stated": REFUTES,
    "unstated hypothesis": ("shows an unstated hypothesis", "show an unstated hypothesis"),
    "slip of print": ("shows a slip of print", "show a slip of print"),
}
ORDERS_FILE = "plots/proven+observed.svg"  # no claim's id holds a plus sign
BETA_FILE = "plots/proven+attained.svg"
Row = dict[str, str]


def theory(entry: Entry) -> str:
    if isinstance(entry, RateEntry):
        return f"{'=' if entry.sharp else '>='} {entry.theory:.3g}"
    return f"{'>' if entry.role == 'counterexample' else '<='} {entry.limit:.3g}"


def observed(figures: Figures) -> str:
    if figures.order is not None:
        return f"{figures.order:.3f}"
    return "" if figures.worst is None else f"{figures.worst:.3g}"


def interval(figures: Figures) -> str:
    return "{:.3f} to {:.3f}".format(*figures.interval) if figures.interval else ""


def finest_error(figures: Figures) -> str:
    """The mean error on the last level."""
    last = [error for x, error in zip(figures.x, figures.error, strict=True) if x == figures.x[-1]]
    return f"{fmean(last):.2e}" if last else ""


def solve_time(figures: Figures) -> str:
    return f"{sum(figures.solve_seconds):.3f}" if figures.solve_seconds else ""


def refutes(entry: Entry) -> bool:
    return entry.verdict == "pass" and entry.role == "counterexample"


def verdict(entry: Entry) -> str:
    return f"pass: {_shown_by(entry)[0]}" if refutes(entry) else entry.verdict


def _shown_by(counterexample: Entry) -> tuple[str, str]:
    if counterexample.id in papers().conventions:
        return CONVENTION
    erratum = papers().errata.get(counterexample.id)
    return SHOWS[erratum.kind] if erratum else REFUTES


def summary_rows(entries: list[Entry]) -> list[Row]:
    """All with the same columns, even if the baseline lacks a claim."""
    has_baseline = any(entry.baseline for entry in entries)
    rows = []
    for entry in entries:
        own, baseline = entry.figures, entry.baseline or Figures("skipped")
        row = {"claim": entry.id, "theory": theory(entry), "observed": observed(own), "interval": interval(own)}
        if has_baseline:
            row["baseline"] = observed(baseline)
            row |= {"error": finest_error(own), "baseline error": finest_error(baseline)}
            row |= {"seconds": solve_time(own), "baseline seconds": solve_time(baseline)}
        if entry.mutants is not None:
            row["mutants rejected"] = f"{len(entry.rejected)}/{len(entry.mutants)}"
        rows.append(row | {"verdict": verdict(entry)})
    return rows


def report_rows(entries: list[Entry]) -> list[tuple[Entry, Row]]:
    """The summary with the source, and with what was proven in words."""
    rows = []
    for entry, summary in zip(entries, summary_rows(entries), strict=True):
        row = {"verdict": verdict(entry), "source": ", ".join(entry.covers), "role": entry.role.replace("_", " ")}
        if isinstance(entry, RateEntry):
            row |= {"claimed": f"order {entry.theory:.3g}", "type": "sharp" if entry.sharp else "bound"}
        else:
            row |= {"claimed": f"worst {theory(entry)}", "type": ""}
        rows.append((entry, row | {name: cell for name, cell in summary.items() if name not in ("claim", "theory")}))
    return rows


def explanation(entry: Entry, out: Path) -> list[str]:
    lines = [f"Expected:  {entry.statement} ({theory(entry)})", f"Observed:  {entry.reason}", *diagnosis(entry)]
    if entry.problem:
        lines.append(f"Problem:   {out / entry.problem}")
    if entry.solution:
        lines.append(f"Answer:    {out / entry.solution}")
    if entry.answers:
        lines.append(f"Picture:   {out / answers_file(entry)}")
    return [*lines, f"Reproduce: {entry.reproduce}"]


def diagnosis(entry: Entry) -> list[str]:
    lines = [f"{'' if number else 'Diagnosis:':10} {sentence}" for number, sentence in enumerate(entry.diagnosis)]
    return [*lines, f"Implied:   {implied(entry)}"] if entry.implied else lines


def implied(entry: Entry) -> str:
    return ", ".join(f"{name} times {factor:.3g}" for name, factor in entry.implied.items())


def answers_file(entry: Entry) -> str:
    return f"plots/{entry.id}.answers.png"


def totals(results: Results) -> str:
    entries, environment = results.claims, results.environment
    counts = Counter(entry.verdict for entry in entries)
    text = "1 claim: " if len(entries) == 1 else f"{len(entries)} claims: "
    text += ", ".join(f"{count} {name}" for name, count in counts.most_common())
    if mutants := sum(len(entry.mutants or []) for entry in entries):
        text += f"; {sum(len(entry.rejected) for entry in entries)} of {mutants} mutants rejected"
    for shown, count in Counter(_shown_by(entry)[1] for entry in entries if refutes(entry)).items():
        text += f"; {count} of the passes {shown}"
    if environment.partial:
        ending = "stopped at the first failure" if environment.stopped_at else "interrupted"
        return f"Partial run, {ending} after {len(entries)} of {environment.selected} claims. {text}."
    return text + "."


def headline(results: Results) -> str:
    """The verdict of a check in one sentence. A run of the reference has none."""
    environment = results.environment
    if not environment.is_of_a_check:
        return ""
    check = f"the check of {environment.scheme}" if environment.scheme else "the check"
    if results.exit_status == 1:
        return f"{environment.implementation} fails {check}."
    if not results.is_clean:
        return f"{environment.implementation} neither passes nor fails {check}."
    return f"{environment.implementation} passes {'a part of ' if environment.unchecked else ''}{check}."


def unchecked(results: Results) -> list[str]:
    """What the options left out, and what the answers gave no means to check."""
    of_claims = (sentence for entry in results.claims for sentence in entry.unchecked)
    return list(dict.fromkeys([*results.environment.unchecked, *of_claims]))


def provenance(results: Results) -> dict[str, str]:
    found = results.environment
    return {
        "implementation": found.implementation,
        "seed": str(found.seed),
        "ladder": str(found.ladder),
        "scale": str(found.scale),
        "date": found.date,
        "machine": found.machine,
        "commit": found.commit or "unknown",
        "versions": ", ".join(f"{name} {version}" for name, version in found.versions.items()),
    }


def printable(text: str) -> str:
    """Without the control characters by which a program's output could act on a terminal."""
    return "".join(c if c.isprintable() or c == "\n" else " " for c in text)
