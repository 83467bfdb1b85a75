"""Finding claims: every module below `papers/` with a list `CLAIMS`, or a user's files."""

import runpy
import sys
from collections import Counter
from functools import cache
from importlib import import_module
from pathlib import Path
from pkgutil import walk_packages

from ratecheck import papers as package
from ratecheck.claims.claim import Claim
from ratecheck.errors import InputError
from ratecheck.problem_id import Ladder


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


def claims_of(scheme: str, ladder: Ladder = "short") -> list[Claim]:
    return [c for c in load_claims().values() if c.scheme_name == scheme and not (c.demanding and ladder == "short")]


def _claims_in(file: Path) -> list[Claim]:
    sys.path.insert(0, str(file.resolve().parent))  # as for a script, its neighbours can be imported
    try:
        claims = runpy.run_path(str(file)).get("CLAIMS")
    except Exception as cause:
        raise InputError(f"{file} raised {type(cause).__name__}: {cause}") from cause
    if not (isinstance(claims, list | tuple) and claims and all(isinstance(c, Claim) for c in claims)):
        raise InputError(f"{file} must define CLAIMS, a list of at least one claim.")
    return list(claims)
