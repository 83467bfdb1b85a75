"""Finding claims: every module below `papers/` with a list `CLAIMS`, or a user's files."""

from collections import Counter
from functools import cache
from importlib import import_module
from pathlib import Path
from pkgutil import walk_packages

from ratecheck import papers
from ratecheck.claims.claim import Claim, Finding, StudyClaim
from ratecheck.errors import InputError
from ratecheck.problem_id import Ladder
from ratecheck.schemes import find_scheme
from ratecheck.user_files import load_schemes, module_of


@cache
def load_claims(files: tuple[Path, ...] = ()) -> dict[str, Claim]:
    if files:
        load_schemes(files)
        claims = [claim for file in files for claim in _claims_in(file)]
    else:
        modules = (import_module(found.name) for found in walk_packages(papers.__path__, f"{papers.__name__}."))
        claims = [claim for module in modules for claim in getattr(module, "CLAIMS", [])]
        require_reasons_for_caps(claims)
    if repeated := [id_ for id_, count in Counter(claim.id for claim in claims).items() if count > 1]:
        raise InputError(f"Two claims have the id {repeated[0]!r}.")
    return {claim.id: claim for claim in claims}


def require_reasons_for_caps(claims: list[Claim]) -> None:
    """A ladder could end just before its claim fails, so the reader must be told why it ends."""
    for claim in claims:
        if isinstance(claim, StudyClaim) and claim.study.finest is not None and not claim.study.why_finest:
            raise ValueError(f"the study {claim.study.name} has a `finest` level, but no `why_finest`")


def claims_of(scheme: str, ladder: Ladder = "short", files: tuple[Path, ...] = ()) -> list[Claim]:
    claims = [claim for claim in load_claims(files).values() if claim.scheme_name == scheme]
    if not claims:
        raise InputError(f"No claim in {', '.join(map(str, files)) or 'the catalogue'} is about {scheme!r}.")
    return [claim for claim in claims if not (claim.demanding and ladder == "short")]


def _claims_in(file: Path) -> list[Claim]:
    claims = getattr(module_of(file), "CLAIMS", None)
    if not (isinstance(claims, list | tuple) and claims and all(isinstance(c, Claim) for c in claims)):
        raise InputError(f"{file} must define CLAIMS, a list of at least one claim.")
    for claim in claims:
        try:  # now, and not after the work is done
            claim.entry(Finding("skipped", ""))
            if claim.scheme_name is not None and find_scheme(claim.scheme_name).name != claim.scheme_name:
                raise ValueError(f"its scheme is spelt {find_scheme(claim.scheme_name).name!r}")
        except (ValueError, TypeError) as cause:
            raise InputError(f"In {file}, the claim {claim.id} is not valid: {cause}") from None
    return list(claims)
