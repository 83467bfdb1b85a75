"""`ratecheck check`: claims on somebody else's implementation, one solve at a time."""

from collections.abc import Generator, Sequence
from typing import Any

from ratecheck.claims import Claim
from ratecheck.claims.lab import Lab, Solver
from ratecheck.errors import ImplementationError
from ratecheck.problem_id import Ladder
from ratecheck.running.evaluate import evaluate
from ratecheck.running.processes import TimedOutError
from ratecheck.running.tasks import Job, Outcome

PATIENCE = 2  # time-outs in a row, after which a program is taken to hang on everything


def check(claims: Sequence[Claim], solver: Solver, seed: int, ladder: Ladder) -> Generator[Outcome, None, None]:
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

    lab = Lab(until_hopeless, seed, ladder)
    for claim in claims:
        yield Job(claim.id, None), evaluate(claim, lab, keep_problem=True)
