"""One claim -> one entry of results.json. Whatever the claim raises becomes its verdict."""

import time
from dataclasses import replace
from functools import partial

from ratecheck.claims import Claim, Mutant
from ratecheck.claims.claim import Finding
from ratecheck.claims.lab import Lab, Trial, calling
from ratecheck.errors import ClaimEndedError
from ratecheck.problem_id import Ladder
from ratecheck.results import Entry, updated
from ratecheck.schemes import find_scheme
from refschemes.errors import MissingExtraError


def evaluate(claim: Claim, lab: Lab) -> Entry:
    """The verdict, with its diagnosis."""
    entry, witness = judge(claim, lab)
    return diagnosed(entry, witness) if witness else entry


def judge(claim: Claim, lab: Lab) -> tuple[Entry, Trial | None]:
    """The verdict and, unless it is a pass, the trial that shows best why."""
    started, lab.latest, lab.consulted = time.perf_counter(), None, []
    try:
        finding = claim.judge(lab)
        entry = claim.entry(finding)
    except (Exception, SystemExit) as cause:
        finding = _ended_by(cause, lab.latest)
        entry = claim.entry(finding)
    unchecked = dict.fromkeys(sentence for trial in lab.consulted for sentence in trial.notes.unchecked)
    entry = updated(entry, seconds=round(time.perf_counter() - started, 3), unchecked=list(unchecked))
    return entry, None if entry.verdict == "pass" else finding.witness


def _ended_by(cause: BaseException, trial: Trial | None) -> Finding:
    if isinstance(cause, ClaimEndedError):
        return Finding(cause.verdict, str(cause), witness=trial)
    if isinstance(cause, MissingExtraError):
        return Finding("skipped", f"{cause}.")
    return Finding("error", f"The claim raised {type(cause).__name__}: {cause}", witness=trial)


def diagnosed(entry: Entry, witness: Trial) -> Entry:
    witness.notes.complete()
    causes = [note for note in witness.notes.causes if note.explains(entry.quantity)]
    remarks = [note for note in witness.notes.remarks if note.explains(entry.quantity)]
    return updated(
        entry,
        cause=causes[0].sentence if causes else None,
        diagnosis=list(dict.fromkeys(note.sentence for note in causes + remarks)),
        implied={name: factor for note in causes for name, factor in note.implied.items()},
    )


class MutantLabs:
    """Evaluates claims on mutants. Claims that share a study and a mutant share the solves."""

    def __init__(self, seed: int, ladder: Ladder = "full", scale: int = 1) -> None:
        self.lab_for = partial(Lab, seed=seed, ladder=ladder, scale=scale)
        self.reference = self.lab_for(None)
        self.faulty: dict[tuple[str | None, Mutant], Lab] = {}

    def seeded(self, claim: Claim, mutant: Mutant) -> tuple[Claim, Lab]:
        """The claim as the mutant restates it, and the lab that has the mutant's fault."""
        key = claim.scheme_name, mutant
        if mutant.fault and key not in self.faulty:
            self.faulty[key] = self.lab_for(calling(mutant.seeded_in(find_scheme(str(claim.scheme_name)).reference)))
        return replace(claim, **mutant.changes), self.faulty.get(key, self.reference)

    def evaluate(self, claim: Claim, mutant: Mutant) -> Entry:
        return evaluate(*self.seeded(claim, mutant))
