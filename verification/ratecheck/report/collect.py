"""Entries -> the results of a run."""

from ratecheck import environment
from ratecheck.report.causes import grouped_failures
from ratecheck.report.cells import refutes
from ratecheck.results import Entry, Environment, Results, updated

MOST_PICTURES_OF_ANSWERS = 6


def collect(entries: list[Entry], settings: Environment) -> Results:
    """Pictures are slow to draw and large, so only the telling ones are kept."""
    examples = [failures.example.id for failures in grouped_failures(entries) if failures.example.answers]
    pictured, kept = set(), []
    for entry in entries:
        if entry.id not in examples[:MOST_PICTURES_OF_ANSWERS]:
            entry = updated(entry, answers=None)
        if entry.picture:  # one for each scheme and dimension
            key = entry.scheme or entry.picture.name, len(entry.picture.points)
            if key in pictured or refutes(entry):
                entry = updated(entry, picture=None)
            else:
                pictured.add(key)
        kept.append(entry)
    return Results(environment=updated(settings, **environment.describe()), claims=kept)
