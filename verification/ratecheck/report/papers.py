"""What the papers state, in our own words, from the TOML files that stand beside the claims in `papers/`."""

import tomllib
from functools import cache
from typing import Literal

import msgspec
from msgspec import Struct

from ratecheck.environment import PACKAGE

ErratumKind = Literal["false as stated", "unstated hypothesis", "slip of print"]
KINDS: dict[ErratumKind, str] = {
    "false as stated": "No reasonable reading saves these statements.",
    "unstated hypothesis": "These hold under a hypothesis that the text uses or implies, but does not state.",
    "slip of print": "The text around these shows what is meant, and that holds.",
}


class Statement(Struct, forbid_unknown_fields=True):
    """A result of a paper."""

    place: int  # sorts the results into the papers' order
    says: str
    formula: str  # LaTeX; a dagger marks the truth and a star a minimiser
    unchecked: str = ""  # the part of it that no claim checks, and why
    by_beta: dict[int, str] = {}  # the ids of claims on its order under PC(beta), for a plot


class Erratum(Struct, forbid_unknown_fields=True):
    result: str  # the key of the one result that it touches
    kind: ErratumKind
    where: str
    fault: str
    correction: str


class Papers(Struct, forbid_unknown_fields=True):
    results: dict[str, Statement] = {}  # by the key that claims name under `covers`
    errata: dict[str, Erratum] = {}  # by the id of the counterexample
    conventions: dict[str, str] = {}  # readings that save a statement, by the id of the claim that shows the need
    unchecked: dict[str, str] = {}  # why a part of a paper has no claim


@cache
def papers() -> Papers:
    whole = Papers()
    for file in sorted((PACKAGE / "papers").rglob("*.toml")):
        part = msgspec.convert(tomllib.loads(file.read_text(encoding="utf-8")), Papers, str_keys=True)
        if repeated := part.results.keys() & whole.results.keys():
            raise ValueError(f"{file} states {min(repeated)!r} a second time")
        whole.results |= part.results
        whole.errata |= part.errata
        whole.conventions |= part.conventions
        whole.unchecked |= part.unchecked
    whole.results = dict(sorted(whole.results.items(), key=lambda item: item[1].place))
    return whole
