"""A wrong answer beside the reference's, and beside those of the seeded faults."""

import time
from collections.abc import Iterable
from copy import deepcopy
from dataclasses import fields

import numpy as np

from ratecheck.claims import Claim, Mutant
from ratecheck.claims.diagnosis import Note
from ratecheck.claims.lab import Trial
from ratecheck.instances.pictures import picture_of_answers
from ratecheck.results import Picture
from ratecheck.schemes import Implementation, Scheme, even_if_diverged, is_optional
from refschemes.fields import Array, Record

ROUND_OFF = 1e-7  # relative distances below this say nothing
# A fault is named only if its answer is this many times closer to the user's than the reference's is.
CLOSER = 200
SEARCH_SECONDS, ALL_SEARCHES_SECONDS = 2, 10  # for one problem, and for a whole check


class Comparison:
    """Serves one check, and remembers the faults that it has named."""

    def __init__(self, scheme: Scheme, claims: Iterable[Claim]) -> None:
        self.scheme = scheme
        faults = dict.fromkeys(mutant for claim in claims for mutant in claim.mutants if mutant.fault)
        self.faulty = {mutant: mutant.seeded_in(scheme.reference) for mutant in faults}
        self.named: list[Mutant] = []
        self.pictures: dict[str, Picture | None] = {}  # by the problem's id
        self.seconds_left: float = ALL_SEARCHES_SECONDS

    def examine(self, claim: Claim, witness: Trial) -> Picture | None:
        """Tells the witness which seeded fault gives its answer, if one does. Returns a picture of both answers."""
        problem, answer = witness.problem, witness.solution
        if problem is None or answer is None:
            return None
        if witness.problem_id not in self.pictures and (self.seconds_left > 0 or self.named):
            self.pictures[witness.problem_id] = None
            if right := self._answer(self.scheme.reference, problem):
                self.pictures[witness.problem_id] = picture_of_answers(problem, right, answer)
                witness.notes.complete()
                if not (witness.trained and witness.notes.causes):  # each fault would cost a training
                    self._name(self._matching_faults(claim, problem, answer, right), witness, answer)
        return self.pictures.get(witness.problem_id)

    def _name(self, matches: list[Mutant], witness: Trial, answer: Record) -> None:
        """Many bugs end in one constant, and two faults may give one answer. Such a match names no cause."""
        matches = [mutant for mutant in matches if mutant in self.named] or matches
        names = list(dict.fromkeys(f'"{mutant.name}"' for mutant in matches))
        if len(names) == 1 and not _is_constant(answer):
            self.named = list(dict.fromkeys(matches + self.named))
            witness.notes.causes.insert(0, Note(f"It matches our seeded fault {names[0]}."))
        elif names:
            witness.remark(f"Many bugs could give this answer. Among our seeded faults, these do: {', '.join(names)}.")

    def _matching_faults(self, claim: Claim, problem: Record, answer: Record, right: Record) -> list[Mutant]:
        """The likeliest faults are tried first, for as long as there is time. Those named before are always tried."""
        from_the_reference = distance(answer, right)
        if from_the_reference <= ROUND_OFF:
            return []
        tolerance = min(from_the_reference, 1) / CLOSER
        deadline = time.process_time() + min(SEARCH_SECONDS, self.seconds_left)
        matches = []
        for mutant in filter(self.faulty.__contains__, dict.fromkeys([*self.named, *claim.mutants, *self.faulty])):
            if time.process_time() >= deadline and mutant not in self.named:
                break
            faulty = self._answer(self.faulty[mutant], problem)
            if faulty and distance(answer, faulty) <= tolerance:
                matches.append(mutant)
        return matches

    def _answer(self, implementation: Implementation, problem: Record) -> Record | None:
        """A fault may crash on a problem that it was not made for, and the reference may lack PyTorch."""
        started = time.process_time()
        try:
            with np.errstate(all="ignore"):
                return self.scheme.accept(problem, even_if_diverged(implementation, deepcopy(problem)))
        except Exception:
            return None
        finally:
            self.seconds_left -= time.process_time() - started


def distance(first: Record, second: Record) -> float:
    """The largest relative difference in any field."""
    largest = 0.0
    for a, b in zip(_arrays(first), _arrays(second), strict=True):
        if a.shape != b.shape:
            return np.inf
        if size := max(np.abs(a).max(initial=0), np.abs(b).max(initial=0)):
            largest = max(largest, np.sqrt(np.mean((a / size - b / size) ** 2)))
    return largest


def _is_constant(answer: Record) -> bool:
    return all(np.allclose(array, array.flat[:1], rtol=ROUND_OFF, atol=0) for array in _arrays(answer) if array.size)


def _arrays(solution: Record) -> list[Array]:
    """The fields that every solution has."""
    return [np.asarray(getattr(solution, field.name), float) for field in fields(solution) if not is_optional(field)]
