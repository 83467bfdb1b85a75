"""A scheme's claims as pytest tests of your own implementation."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

from ratecheck.catalogue import claims_of
from ratecheck.claims import Claim
from ratecheck.claims.lab import Lab, calling
from ratecheck.patterns import select
from ratecheck.report.cells import explanation
from ratecheck.results import PROBLEM_TEXT, Entry
from ratecheck.running.evaluate import evaluate
from ratecheck.schemes import Implementation, find_scheme


@dataclass(frozen=True)
class Check:
    """Call it to run one claim. It raises AssertionError unless the verdict is `pass`."""

    claim: Claim
    lab: Lab

    def __call__(self) -> Entry:
        __tracebackhide__ = True
        entry, out = evaluate(self.claim, self.lab, keep_problem=True), Path()
        if "problem" in entry:
            out = Path(mkdtemp(prefix="ratecheck-"))
            (out / "problems").mkdir()
            (out / entry["problem"]).write_bytes(entry.pop(PROBLEM_TEXT))
        if entry["verdict"] != "pass":
            lines = explanation(entry | {"reproduce": f"pytest -k {self.claim.id}"}, out)
            raise AssertionError("\n".join([f"{entry['id']}: {entry['verdict']}", *lines]))
        return entry


def parametrize_with_claims(
    scheme: str,
    implementation: Implementation,
    *,
    only: str | Sequence[str] = (),
    levels: int | None = None,
    seed: int = 0,
) -> Callable[[Any], Any]:
    """One test per claim of the scheme. The options are those of `ratecheck check`.

    @parametrize_with_claims("multistep", my_solver)
    def test_my_solver(check):
        check()
    """
    import pytest

    claims = select(claims_of(find_scheme(scheme).name, levels or "short"), [only] if isinstance(only, str) else only)
    lab = Lab(calling(implementation), seed, levels or "short")
    name = getattr(implementation, "__name__", type(implementation).__name__)
    return pytest.mark.parametrize("check", [pytest.param(Check(c, lab), id=f"{name}-{c.id}") for c in claims])
