"""What is kept of a claim that did not pass: the problem that shows why, and the answer that it got."""

from typing import NamedTuple

from ratecheck.claims.lab import Trial
from ratecheck.results import Entry, updated
from ratecheck.running.evaluate import diagnosed
from ratecheck.running.protocol import problem_text, record_text


class Judged(NamedTuple):
    entry: Entry
    files: dict[str, bytes]  # by their path in the folder of results


def with_evidence(entry: Entry, witness: Trial | None) -> Judged:
    if witness is None:
        return Judged(entry, {})
    entry, files = diagnosed(entry, witness), {}
    if witness.scheme and witness.problem:
        entry = updated(entry, problem=(name := f"problems/{entry.id}.json"))
        files[name] = problem_text(witness.scheme, witness.problem, witness.problem_id)
    if witness.solution:
        entry = updated(entry, solution=(name := f"problems/{entry.id}.solution.json"))
        files[name] = record_text(witness.solution, problem_id=witness.problem_id)
    return Judged(entry, files)
