"""Which theorems hold: each result of the papers, beside the claims of a run that cover it."""

from collections import Counter
from dataclasses import dataclass

from ratecheck.report.formulas import fraction
from ratecheck.report.papers import KINDS, Erratum, ErratumKind, Statement, papers
from ratecheck.results import Entry, RateEntry, Results

NOT_CONFIRMING = ("observed", "counterexample")  # the roles of claims that confirm no theorem
STATUSES = {
    "a claim fails": "A claim about it failed or crashed in this run.",
    "undecided": "A claim about it was inconclusive or skipped.",
    "false as stated": "A counterexample refutes the printed statement.",
    "holds with a correction": "It holds once the correction that an erratum gives is made.",
    "partly checked": "Its claims pass, but a part of the statement is out of reach.",
    "observed only": "Its claims pass, and no theorem stands behind them.",
    "holds as reconstructed": "Its claims pass, on definitions that the available text leaves open.",
    "holds": "Its claims pass.",
}


@dataclass(frozen=True)
class Theorem:
    key: str
    statement: Statement
    claims: list[Entry]

    @property
    def errata(self) -> list[tuple[Erratum, Entry]]:
        own = {id_: erratum for id_, erratum in papers().errata.items() if erratum.result == self.key}
        return [(own[claim.id], claim) for claim in self.claims if claim.id in own]

    @property
    def status(self) -> str:
        verdicts, roles = {claim.verdict for claim in self.claims}, {claim.role for claim in self.claims}
        if verdicts & {"fail", "error"}:
            return "a claim fails"
        if verdicts != {"pass"}:
            return "undecided"
        if any(erratum.kind == "false as stated" for erratum, _ in self.errata):
            return "false as stated"
        if roles <= {"observed"}:
            return "observed only"
        if roles <= set(NOT_CONFIRMING):
            return "partly checked"  # the run has the counterexample, but not the corrected statement
        if self.errata or "corrected" in roles:
            return "holds with a correction"
        if self.statement.unchecked:
            return "partly checked"
        return "holds" if "as_printed" in roles else "holds as reconstructed"

    @property
    def tightest(self) -> RateEntry | None:
        """The rate that has least to spare over its proven order."""
        rates = [
            claim
            for claim in self.claims
            if isinstance(claim, RateEntry) and claim.role not in NOT_CONFIRMING and claim.order is not None
        ]
        return min(rates, key=lambda claim: (claim.order or 0) / claim.theory, default=None)

    @property
    def by_beta(self) -> dict[int, RateEntry]:
        """The rates that show how its order depends on beta, if this run has several."""
        rates = {claim.id: claim for claim in self.claims if isinstance(claim, RateEntry) and claim.order is not None}
        found = {beta: rates[id_] for beta, id_ in self.statement.by_beta.items() if id_ in rates}
        return found if len(found) > 1 else {}

    @property
    def orders(self) -> tuple[str, str, str]:
        """The proven order, the worst observed one, and whether the proven one is attained."""
        if (claim := self.tightest) is None or claim.order is None:
            return "", "", ""
        is_attained = claim.verdict == "pass" and (claim.sharp or claim.order <= claim.theory + claim.margin / 2)
        return fraction(claim.theory), f"{claim.order:.3g}", "yes" if is_attained else "no"


def theorems(results: Results) -> list[Theorem]:
    """In the papers' order. There are none for `check`, whose verdicts are about somebody's code."""
    if results.environment.is_of_a_check:
        return []
    every = (
        Theorem(key, statement, [claim for claim in results.claims if key in claim.covers])
        for key, statement in papers().results.items()
    )
    return [theorem for theorem in every if theorem.claims]


def errata_by_kind(found: list[Theorem]) -> dict[ErratumKind, list[tuple[Erratum, Entry]]]:
    errata = [pair for theorem in found for pair in theorem.errata]
    by_kind = {kind: [(erratum, claim) for erratum, claim in errata if erratum.kind == kind] for kind in KINDS}
    return {kind: pairs for kind, pairs in by_kind.items() if pairs}


def status_counts(found: list[Theorem]) -> dict[str, int]:
    counts = Counter(theorem.status for theorem in found)
    return {status: counts[status] for status in STATUSES if counts[status]}
