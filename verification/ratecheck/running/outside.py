"""`ratecheck check`: claims on somebody else's implementation, one solve at a time."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from ratecheck.claims import Claim
from ratecheck.claims.lab import Lab, Solver
from ratecheck.errors import ImplementationError
from ratecheck.problem_id import Ladder
from ratecheck.results import Entry
from ratecheck.running.evaluate import evaluate
from ratecheck.running.processes import TimedOutError

PATIENCE = 2  # time-outs in a row, after which a program is taken to hang on everything


def check(
    claims: Sequence[Claim],
    solver: Solver,
    seed: int,
    ladder: Ladder,
    out: Path,
    done: Callable[[Entry, None], None],
) -> list[Entry]:
    time_outs = 0

    def until_hopeless(problem: Any, problem_id: str) -> Any:
        nonlocal time_outs
        if time_outs >= PATIENCE:
            raise ImplementationError(f"Not run, because the last {PATIENCE} solves timed out.")
        earlier, time_outs = time_outs, 0
        try:
            return solver(problem, problem_id)
        except TimedOutError:
            time_outs = earlier + 1
            raise

    lab, entries = Lab(until_hopeless, seed, ladder), []
    for claim in claims:
        entries.append(evaluate(claim, lab, out))
        done(entries[-1], None)
    return entries
