"""One claim -> one entry of results.json. Whatever the claim raises becomes its verdict."""

import time
from dataclasses import replace
from pathlib import Path

from ratecheck.claims import Claim, Mutant
from ratecheck.claims.claim import Finding
from ratecheck.claims.lab import Lab, calling
from ratecheck.errors import ClaimEndedError
from ratecheck.problem_id import Ladder
from ratecheck.results import Entry
from ratecheck.running.protocol import write_problem
from ratecheck.schemes import find_scheme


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


def evaluate(claim: Claim, lab: Lab, out: Path | None = None) -> Entry:
    """Unless the claim passes, the problem that shows why is saved below `out`."""
    started, lab.latest = time.perf_counter(), None
    try:
        finding = claim.judge(lab)
    except ClaimEndedError as cause:
        finding = Finding(cause.verdict, str(cause), witness=lab.latest)
    except (Exception, SystemExit) as cause:
        finding = Finding("error", f"The claim raised {type(cause).__name__}: {cause}", witness=lab.latest)
    entry, witness = entry_for(claim, finding, time.perf_counter() - started), finding.witness
    if out and finding.verdict != "pass" and witness and witness.problem and witness.scheme:
        entry["problem"] = f"problems/{claim.id}.json"
        (out / "problems").mkdir(exist_ok=True)
        write_problem(out / entry["problem"], witness.scheme, witness.problem, witness.problem_id)
    return entry


class MutantLabs:
    """Evaluates claims on mutants. Claims that share a study and a mutant share the solves."""

    def __init__(self, seed: int, ladder: Ladder = "full") -> None:
        self.seed, self.ladder = seed, ladder
        self.labs: dict[tuple[str | None, Mutant | None], Lab] = {}

    def evaluate(self, claim: Claim, mutant: Mutant) -> Entry:
        key = claim.scheme_name, mutant if mutant.fault else None
        if key not in self.labs:
            faulty = mutant.fault and calling(mutant.seeded_in(find_scheme(str(claim.scheme_name)).reference))
            self.labs[key] = Lab(faulty, self.seed, self.ladder)
        return evaluate(replace(claim, **mutant.changes), self.labs[key])
