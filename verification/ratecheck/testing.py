"""A scheme's claims as pytest tests of your own implementation."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

import msgspec

from ratecheck.catalogue import claims_of, load_claims
from ratecheck.claims import Claim
from ratecheck.claims.lab import calling
from ratecheck.patterns import matching, select
from ratecheck.report import cells
from ratecheck.results import updated
from ratecheck.running.evidence import Judged
from ratecheck.running.outside import Checker
from ratecheck.schemes import Implementation, find_scheme
from ratecheck.user_files import load_schemes


@dataclass(frozen=True)
class Check:
    """Call it to run one claim. It raises AssertionError unless the verdict is `pass`."""

    claim: Claim
    checker: Checker
    files: tuple[Path, ...]

    def __call__(self) -> dict[str, Any]:
        """Returns the claim's entry, as in results.json."""
        __tracebackhide__ = True
        load_schemes(self.files)  # another test's file may define a scheme of the same name
        judged = self.checker.judge(self.claim)
        if judged.entry.verdict != "pass":
            raise AssertionError(_explained(judged))
        return msgspec.to_builtins(judged.entry)


def _explained(judged: Judged) -> str:
    entry, files = updated(judged.entry, reproduce=f"pytest -k {judged.entry.id}"), judged.files
    if entry.answers:
        from ratecheck.report.picture import picture_of_answers  # matplotlib is slow to load

        files = files | {cells.answers_file(entry): picture_of_answers(entry.answers)}
    out = Path(mkdtemp(prefix="ratecheck-")) if files else Path()
    for name, content in files.items():
        (out / name).parent.mkdir(exist_ok=True)
        (out / name).write_bytes(content)
    headline = f"{entry.id}: {entry.verdict}" + (f". {entry.cause}" if entry.cause else "")
    return "\n".join([headline, *cells.explanation(entry, out)])


def parametrize_with_claims(
    scheme: str,
    implementation: Implementation,
    *,
    only: str | Sequence[str] = (),
    skip: str | Sequence[str] = (),
    levels: int | None = None,
    seed: int = 0,
    claims: str | PathLike[str] | Sequence[str | PathLike[str]] = (),
) -> Callable[[Any], Any]:
    """One test per claim of the scheme. The options are those of `ratecheck check`.

    @parametrize_with_claims("multistep", my_solver)
    def test_my_solver(check):
        check()
    """
    import pytest

    files = tuple(Path(file).resolve() for file in _listed(claims))
    load_claims(files)
    load_schemes(files)
    found = find_scheme(scheme)
    chosen = select(claims_of(found.name, levels or "short", files), _listed(only))
    skipped = {claim.id for claim in matching(claims_of(found.name, "full", files), _listed(skip))}
    checker = Checker(found, calling(implementation), seed, levels or "short", files)
    name = getattr(implementation, "__name__", type(implementation).__name__)
    left_out = pytest.mark.skip(reason="left out by `skip`, so the evidence is weaker")
    tests = [
        pytest.param(Check(claim, checker, files), id=f"{name}-{claim.id}", marks=[left_out] * (claim.id in skipped))
        for claim in chosen
    ]
    return pytest.mark.parametrize("check", tests)


def _listed(one_or_several: Any) -> list[Any]:
    return [one_or_several] if isinstance(one_or_several, str | PathLike) else list(one_or_several)
