"""One claim -> one entry of results.json. Whatever the claim raises becomes its verdict."""

import time
from dataclasses import replace
from functools import partial

from ratecheck.claims import Claim, Mutant
from ratecheck.claims.claim import Finding
from ratecheck.claims.lab import Lab, Trial, calling
from ratecheck.errors import ClaimEndedError
from ratecheck.problem_id import Ladder
from ratecheck.results import PROBLEM_TEXT, Entry
from ratecheck.running.protocol import problem_text
from ratecheck.schemes import find_scheme
from refschemes.errors import MissingExtraError


def entry_for(claim: Claim, finding: Finding, seconds: float = 0) -> Entry:
    return {
        "id": claim.id,
        "kind": claim.kind,
        "covers": list(claim.covers),
        "scheme": claim.scheme_name,
        "role": claim.role,
        "statement": claim.statement,
        "verdict": finding.verdict,
        "reason": finding.reason,
        "seconds": round(seconds, 3),
        **claim.describe(),
        **finding.details,
    }


def evaluate(claim: Claim, lab: Lab, keep_problem: bool = False) -> Entry:
    """Unless the claim passes, the entry may keep the problem that shows why."""
    started, lab.latest, lab.consulted = time.perf_counter(), None, []
    try:
        finding = claim.judge(lab)
    except ClaimEndedError as cause:
        finding = Finding(cause.verdict, str(cause), witness=lab.latest)
    except MissingExtraError as cause:
        finding = Finding("skipped", f"{cause}.")
    except (Exception, SystemExit) as cause:
        finding = Finding("error", f"The claim raised {type(cause).__name__}: {cause}", witness=lab.latest)
    entry, witness = entry_for(claim, finding, time.perf_counter() - started), finding.witness
    if unchecked := [sentence for trial in lab.consulted for sentence in trial.notes.unchecked]:
        entry["unchecked"] = list(dict.fromkeys(unchecked))
    if finding.verdict != "pass" and witness:
        entry |= _diagnosis(witness, entry.get("quantity") or entry.get("error_name"))
    if keep_problem and finding.verdict != "pass" and witness and witness.problem and witness.scheme:
        entry["problem"] = f"problems/{claim.id}.json"
        entry[PROBLEM_TEXT] = problem_text(witness.scheme, witness.problem, witness.problem_id)
    return entry


def _diagnosis(witness: Trial, quantity: str | None) -> Entry:
    witness.notes.complete()
    notes = [note for note in witness.notes.causes + witness.notes.remarks if note.explains(quantity)]
    found = {
        "diagnosis": list(dict.fromkeys(note.sentence for note in notes)),
        "implied": {name: factor for note in notes for name, factor in note.implied.items()},
    }
    return {key: value for key, value in found.items() if value}


class MutantLabs:
    """Evaluates claims on mutants. Claims that share a study and a mutant share the solves."""

    def __init__(self, seed: int, ladder: Ladder = "full", scale: int = 1) -> None:
        self.lab_for = partial(Lab, seed=seed, ladder=ladder, scale=scale)
        self.reference = self.lab_for(None)
        self.faulty: dict[tuple[str | None, Mutant], Lab] = {}

    def evaluate(self, claim: Claim, mutant: Mutant) -> Entry:
        key = claim.scheme_name, mutant
        if mutant.fault and key not in self.faulty:
            self.faulty[key] = self.lab_for(calling(mutant.seeded_in(find_scheme(str(claim.scheme_name)).reference)))
        return evaluate(replace(claim, **mutant.changes), self.faulty.get(key, self.reference))
