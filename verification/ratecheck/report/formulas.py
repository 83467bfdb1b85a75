"""A claim as LaTeX."""

import re
from fractions import Fraction

from ratecheck.report.papers import papers
from ratecheck.results import Entry, PropertyEntry, RateEntry

SYMBOLS = {"delta": r"\delta", "gamma": r"\gamma", "gamma_a": r"\gamma_a", "xi": r"\xi"}
LARGEST_DENOMINATOR = 40


def formulas(entry: Entry) -> list[tuple[str, str]]:
    """Captions and LaTeX: the results that the claim covers, then what it asks of its measurements."""
    covered = [(key, papers().results[key].formula) for key in entry.covers if key in papers().results]
    return [*covered, ("this claim", _rate(entry) if isinstance(entry, RateEntry) else _bound(entry))]


def fraction(value: float) -> str:
    """1/12 for 0.0833..., and three digits where no simple fraction fits."""
    simple = Fraction(value).limit_denominator(LARGEST_DENOMINATOR)
    return str(simple) if abs(simple - value) < 1e-9 else f"{value:.3g}"


def _rate(entry: RateEntry) -> str:
    exponent = entry.direction * entry.theory / (entry.dim or 1)
    base = _name(entry.x_name)
    if base.startswith(r"\text"):
        base = f"({base})"
    relation = r"\asymp" if entry.sharp else r"\le C\,"
    return f"{_name(entry.error_name)} {relation} {base}^{{{fraction(exponent)}}}"


def _bound(entry: PropertyEntry) -> str:
    relation = r"\gt" if entry.role == "counterexample" else r"\le"
    limit = re.sub(r"e\+?(-?)0*(\d+)", r" \\cdot 10^{\1\2}", f"{entry.limit:.3g}")
    return rf"\max ({_name(entry.quantity)}) {relation} {limit}"


def _name(name: str) -> str:
    """Of a user's name, only characters that no renderer acts on."""
    if name in SYMBOLS or re.fullmatch("[A-Za-z]", name):
        return SYMBOLS.get(name, name)
    harmless = re.sub(r"[^A-Za-z0-9,.'()/+=-]", " ", name.replace("^", " to the "))
    return r"\text{" + " ".join(harmless.split()) + "}"
