"""Finding claims: every module below `claims/` with a list `CLAIMS`, or a user's files."""

import runpy
import sys
from collections import Counter
from collections.abc import Sequence
from fnmatch import fnmatchcase
from functools import cache
from importlib import import_module
from pathlib import Path
from pkgutil import walk_packages

from ratecheck import claims as package
from ratecheck.claims.claim import Claim
from ratecheck.errors import InputError, suggestion


@cache
def load_claims(files: tuple[Path, ...] = ()) -> dict[str, Claim]:
    if files:
        claims = [claim for file in files for claim in _claims_in(file)]
    else:
        modules = (import_module(found.name) for found in walk_packages(package.__path__, f"{package.__name__}."))
        claims = [claim for module in modules for claim in getattr(module, "CLAIMS", [])]
    if repeated := [id_ for id_, count in Counter(claim.id for claim in claims).items() if count > 1]:
        raise InputError(f"Two claims have the id {repeated[0]!r}.")
    return {claim.id: claim for claim in claims}


def claims_of(scheme: str) -> list[Claim]:
    return [claim for claim in load_claims().values() if claim.scheme_name == scheme]


def select(claims: Sequence[Claim], patterns: Sequence[str]) -> list[Claim]:
    """A pattern is an id, a part of an id or of a key under `covers`, or a glob on either."""
    chosen: set[str] = set()
    for pattern in patterns:
        glob = pattern.lower() if set(pattern) & set("*?[") else f"*{pattern.lower()}*"
        found = [claim.id for claim in claims if claim.id == pattern] or [
            claim.id for claim in claims if any(fnmatchcase(n.lower(), glob) for n in (claim.id, *claim.covers))
        ]
        if not found:
            hint = suggestion(pattern.strip("*."), (name for claim in claims for name in _names(claim)))
            raise InputError(f"No claim matches {pattern!r}.{hint} `ratecheck list` shows them all.")
        chosen.update(found)
    return [claim for claim in claims if claim.id in chosen or not patterns]


def _names(claim: Claim) -> list[str]:
    words = claim.id.split(".")
    prefixes = [".".join(words[: count + 1]) for count in range(len(words))]
    return [*words, *prefixes, *claim.covers, *(key.partition("/")[2] for key in claim.covers)]


def _claims_in(file: Path) -> list[Claim]:
    sys.path.insert(0, str(file.resolve().parent))  # as for a script, its neighbours can be imported
    try:
        claims = runpy.run_path(str(file)).get("CLAIMS")
    except Exception as cause:
        raise InputError(f"{file} raised {type(cause).__name__}: {cause}") from cause
    if not (isinstance(claims, list | tuple) and claims and all(isinstance(c, Claim) for c in claims)):
        raise InputError(f"{file} must define CLAIMS, a list of at least one claim.")
    return list(claims)
