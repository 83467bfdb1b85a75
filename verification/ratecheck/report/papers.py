"""What the papers state, in our own words, from the TOML files that stand beside the claims in `papers/`."""

import tomllib
from functools import cache
from typing import Literal

import msgspec
from msgspec import Struct

from ratecheck.environment import PACKAGE

ErratumKind = Literal["false as stated", "unstated hypothesis", "slip of print"]


class Statement(Struct, forbid_unknown_fields=True):
    """A result of a paper."""

    place: int  # sorts the results into the papers' order
    says: str
    formula: str  # LaTeX; a dagger marks the truth and a star a minimiser
    unchecked: str = ""  # the part of it that no claim checks, and why


class Erratum(Struct, forbid_unknown_fields=True):
    where: str
    fault: str
    correction: str
    kind: ErratumKind | None = None


class Papers(Struct, forbid_unknown_fields=True):
    results: dict[str, Statement] = {}  # by the key that claims name under `covers`
    errata: dict[str, Erratum] = {}  # by the id of the counterexample
    unchecked: dict[str, str] = {}  # why a part of a paper has no claim


@cache
def papers() -> Papers:
    whole = Papers()
    for file in sorted((PACKAGE / "papers").rglob("*.toml")):
        part = msgspec.convert(tomllib.loads(file.read_text(encoding="utf-8")), Papers)
        if repeated := part.results.keys() & whole.results.keys():
            raise ValueError(f"{file} states {min(repeated)!r} a second time")
        whole.results |= part.results
        whole.errata |= part.errata
        whole.unchecked |= part.unchecked
    whole.results = dict(sorted(whole.results.items(), key=lambda item: item[1].place))
    return whole
