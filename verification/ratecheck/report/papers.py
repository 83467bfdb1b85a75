"""The papers' results beside the claims of a run: formulas, coverage and errata."""

import re
import tomllib
from fractions import Fraction
from importlib.resources import files
from typing import Any

from ratecheck.results import Entry, PropertyEntry, RateEntry

PAPERS = tomllib.loads(files("ratecheck.report").joinpath("papers.toml").read_text(encoding="utf-8"))
SYMBOLS = {"delta": r"\delta", "gamma": r"\gamma", "gamma_a": r"\gamma_a", "xi": r"\xi"}


def formulas(entry: Entry) -> list[tuple[str, str]]:
    """Captions and LaTeX: the results that the claim covers, then what it asks of its measurements."""
    covered = [(key, PAPERS["results"][key][1]) for key in entry.covers if key in PAPERS["results"]]
    return [*covered, ("this claim", _rate(entry) if isinstance(entry, RateEntry) else _bound(entry))]


def coverage(entries: list[Entry]) -> list[dict[str, Any]]:
    """Empty for a user's own claims."""
    if not any(key in PAPERS["results"] for entry in entries for key in entry.covers):
        return []
    return [
        {
            "key": key,
            "what": PAPERS["results"].get(key, [""])[0],
            "claims": [entry for entry in entries if key in entry.covers],
            "unchecked": PAPERS["unchecked"].get(key, ""),
        }
        for key in PAPERS["results"] | PAPERS["unchecked"]
    ]


def errata(entries: list[Entry]) -> list[dict[str, Any]]:
    """Those whose counterexample is in the run."""
    found = {entry.id: entry for entry in entries}
    return [
        {"where": where, "fault": fault, "correction": correction, "claim": found[id_]}
        for id_, (where, fault, correction) in PAPERS["errata"].items()
        if id_ in found
    ]


def _rate(entry: RateEntry) -> str:
    exponent = entry.theory / (entry.dim or 1) * (-1 if entry.variable == "n" or entry.dim else 1)
    fraction = Fraction(exponent).limit_denominator(40)
    power = fraction if abs(fraction - exponent) < 1e-9 else f"{exponent:.3g}"
    base = _name(entry.x_name)
    base = f"({base})" if base.startswith(r"\text") else base
    relation = r"\asymp" if entry.sharp else r"\le C\,"
    return f"{_name(entry.error_name)} {relation} {base}^{{{power}}}"


def _bound(entry: PropertyEntry) -> str:
    relation = r"\gt" if entry.role == "counterexample" else r"\le"
    limit = re.sub(r"e\+?(-?)0*(\d+)", r" \\cdot 10^{\1\2}", f"{entry.limit:.3g}")
    return rf"\max ({_name(entry.quantity)}) {relation} {limit}"


def _name(name: str) -> str:
    """Of a user's name, only characters that no renderer acts on."""
    if name in SYMBOLS or re.fullmatch("[A-Za-z]", name):
        return SYMBOLS.get(name, name)
    return r"\text{" + " ".join(re.sub(r"[^A-Za-z0-9,.'()/+=-]", " ", name.replace("^", " to the ")).split()) + "}"
