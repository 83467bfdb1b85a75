"""What a column's name says about it."""

import re
from functools import lru_cache
from typing import Literal

Kind = Literal["rate", "error", "h", "count", "n", "degree", "residual", "cost", "other", "value", "unknown"]
X_KINDS = ("h", "n", "count")

# A name, in lower-case words, is of the first kind for which it matches a pattern.
PATTERNS: dict[Kind, list[str]] = {
    "degree": [r"(.* )?(degree|deg)( [pk])?", r"(poly\w*|fe|element) order", r"[pk]"],
    "rate": [
        r"(.* )?(rates?|orders?|ord|eoc|ooc|roc|slopes?|ratios?)(?! error)( .*)?",
        r"(.* )?(red|reduction|factor|conv|convergence)(?! error)( .*)?",
    ],
    "residual": [r"(?!.*error)(.* )?(residu\w+|res norm|tol\w*|defect)( .*)?"],
    "error": [
        r".*(\berr|error|err\b|fehler).*",
        r"(.* )?(e|e ?l ?\d|l ?(\d|inf\w*|oo)|h ?([1-9]|div|curl)|rmse?|mse|mae|norm)( .*)?",
    ],
    "h": [
        r"((max|min|mean|avg) )?(h|d ?[txyz]|(delta|δ|∆) ?[txyz]?|tau|τ)( ?(max|min|avg)| [a-z])?",
        r"(max(imum)? )?(mesh|grid|cell|element|step|time ?step) ?(size|width|spacing|diameter)( h| dt| dx)?",
        r"(time ?)?step( dt)?|spacing|noise( level)?",
    ],
    "count": [
        r"(.* )?(n ?|num ?|nb ?)?(cells?|elem(ent)?s?|d ?o ?fs?|unknowns|nodes|vertices|triangles|points)",
        r".*degrees of freedom|n ?e|nel",
    ],
    "n": [r"n ?[txyz]?|m|1 h|(mesh|grid) n", r"(n ?|num ?|number of )?((time ?)?steps|samples|intervals|paths)"],
    "cost": [
        r"(.* )?((cpu|wall|solve) ?(time)?|run ?time|time|timing|elapsed|took|seconds|secs?|ms|memory|mem)( .*)?",
        r"t|s|assembly|set ?up|total",
    ],
    "other": [
        r"(.* )?(level|lvl|cycle|refinements?|ref|index|id|row|run|seed|replicate|trial|draw|unnamed)( .*)?|i",
        r"(.* )?(n?iter\w*|its|cfl|cond\w*|speed ?up|efficiency|effectivity|nnz|log\d*|ln)( .*)?",
    ],
    "value": [r"(.* )?(values?|exact|approx\w*|result|integral|computed|numerical|reference)( .*)?"],
}
KINDS = {kind: "|".join(patterns) for kind, patterns in PATTERNS.items()}
LOGARITHM = re.compile(r"(log\d*|ln)\b.*")
DEFINITION = re.compile(r"([^=]+)=(?!\s*[\d.]+$)")  # h = sqrt(1/N), unlike the label p = 2
REPLICATE = re.compile(r"(.* )?(run|seed|rep|repeat|repetition|replicate|trial|draw|sample|reali[sz]ation)( id| no)?")
UNIT = re.compile(r"(?<=\S)\s*[\[(](?!rate|eoc)[^\s\])]{1,4}[\])]$")


def words_of(name: str) -> str:
    """`L2Error` and `l2_error` both give `l2 error`."""
    parted = re.sub(r"(?<=[a-z\d])(?=[A-Z][a-z])", " ", name)
    return " ".join(re.findall(r"[^\W_]+|∆", parted.lower()))


@lru_cache(maxsize=1024)
def kind_of(name: str) -> Kind:
    if name == "T":  # a temperature; the time is t
        return "unknown"
    if LOGARITHM.fullmatch(words_of(name)) and not re.search("rat|red", name):
        return "other"
    if re.search(r"(\|\||‖).+(\|\||‖)", name) and not re.fullmatch(KINDS["rate"], words_of(name)):
        return "error"
    if definition := DEFINITION.match(name):
        return "other" if re.search("/ ?[Nn]", name) and kind_of(definition[1]) != "h" else kind_of(definition[1])
    words = words_of(UNIT.sub("", name[:200]))
    return next((kind for kind, pattern in KINDS.items() if re.fullmatch(pattern, words)), "unknown")
