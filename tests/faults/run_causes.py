"""How often `ratecheck check` names the true cause, over the catalogue's faults in code. Run by `tox -e causes`."""

import sys
import warnings
from collections import Counter

import numpy as np
from tabulate import tabulate

from faults.run_faults import in_order
from ratecheck.catalogue import claims_of
from ratecheck.claims.lab import calling
from ratecheck.running.outside import Checker
from ratecheck.schemes import SCHEMES

FACTOR_TOLERANCE = 0.15
RIGHT, UNNAMED, WRONG = "named rightly", "not named", "named WRONGLY"
# Words of a cause, and words of the names of the faults of which it is true. The pairs are model-labelled.
TRUE_OF = {
    "equals the start": ["untrained", "adjoint"],
    "close to the start": ["untrained"],
    "stopped early": ["untrained", "L-BFGS steps"],
    "within the box": ["box ignored"],
    "without the cut-off": ["box ignored", "bound ignored"],
    "far too much weight": ["without the cells' volume"],
    "full H1 norm": ["full H1 norm"],
    "lumped mass matrix in": ["lumped"],
    "or none, in the misfit": ["the misfit as a mean"],
    "the penalty as a mean": ["quadrature weights ignored"],
    "equal quadrature weights": ["quadrature weights ignored"],
    "`loss` is not the documented one": ["a returned loss"],
    "the source's sign": ["the source with the wrong sign"],
    "without the source": ["the source left out"],
    "without the start-up": ["no start-up"],
    "without the misfit of the gradient": ["the misfit in L2"],
    "without the derivative along the boundary": ["the boundary term in L2"],
    "without the first time derivative on the boundary": ["the boundary term in L2"],
    "without the initial gradient": ["the initial value in L2"],
    "without the equation's time derivative": ["without its time derivative"],
}
VAGUE = ("which no other gamma explains", "computes another loss")  # true of any fault
ANOTHER_TERM = "or with another term"  # true of any fault in that term, so it names only a weight that is 0


class Probed(Exception):
    pass


def true_factors(mutant, problem):
    """By which the mutant scales the problem's scalar fields."""

    def probe(changed):
        raise Probed(changed)

    try:
        mutant.fault(probe, problem)
    except Probed as probed:
        scalars = {name: value for name, value in vars(problem).items() if np.isscalar(value) and value}
        return {name: getattr(probed.args[0], name) / value for name, value in scalars.items()}
    return {}


def judgement(entry, mutant, problem):
    if mutant.name in entry.cause:
        return RIGHT
    if entry.implied:
        truth = true_factors(mutant, problem)
        off = [abs(found - truth.get(name, 1)) / max(truth.get(name, 1), 0.1) for name, found in entry.implied.items()]
        if max(off) <= FACTOR_TOLERANCE:
            return RIGHT
        return UNNAMED if ANOTHER_TERM in entry.cause else WRONG
    is_true = any(words in entry.cause and name in mutant.name for words, names in TRUE_OF.items() for name in names)
    return RIGHT if is_true else WRONG


def outcome(scheme, mutant):
    """Of the first cause that is named."""
    checker = Checker(scheme, calling(mutant.seeded_in(scheme.reference)), seed=0, ladder="short")
    claims = in_order(scheme)
    last = max(number for number, claim in enumerate(claims) if mutant in claim.mutants)
    for claim in claims[: last + 1]:
        entry = checker.judge(claim).entry
        if entry.cause and not any(words in entry.cause for words in VAGUE):
            return judgement(entry, mutant, checker.lab.consulted[-1].problem), entry.cause
    return UNNAMED, ""


def outcomes(scheme):
    faults = {mutant.name: mutant for claim in claims_of(scheme.name) for mutant in claim.mutants if mutant.fault}
    for mutant in faults.values():
        found, cause = outcome(scheme, mutant)
        print(f"{scheme.name} | {found} | {mutant.name} | {cause}", flush=True)
        yield found


def main(names):
    warnings.simplefilter("ignore")
    counts = {name: Counter(outcomes(SCHEMES[name])) for name in names or SCHEMES}
    counts["all"] = sum(counts.values(), Counter())
    columns = RIGHT, UNNAMED, WRONG
    rows = [[name, *(count[column] for column in columns)] for name, count in counts.items()]
    print(tabulate(rows, ["scheme", *columns]))
    return bool(counts["all"][WRONG])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
