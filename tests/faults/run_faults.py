"""Puts each fault of `rules.py` through the claims of `ratecheck check`. Run by `tox -e faults -- [SCHEME...]`.

A fault that passes must have a reason in `harmless.toml`, or else it shows a hole in the checker.
"""

import inspect
import multiprocessing
import resource
import sys
import time
import tomllib
import warnings
from collections import Counter
from pathlib import Path

from tabulate import tabulate

from faults.rules import faults
from ratecheck.catalogue import claims_of
from ratecheck.claims import edited
from ratecheck.claims.lab import Lab, calling
from ratecheck.running.baseline import load_baseline
from ratecheck.running.comparison import ROUND_OFF, distance
from ratecheck.running.evaluate import judge
from ratecheck.running.outside import decisive_first
from ratecheck.schemes import SCHEMES

HARMLESS = tomllib.loads(Path(__file__).with_name("harmless.toml").read_text())
PATIENCE, LEAST_SECONDS = 2, 5  # times the reference's processor time, and on top of that
MOST_BYTES = 12 * 2**30
REJECTED, NO_ANSWER, SAME, STILL_RIGHT, SURVIVED = "rejected", "no answer", "same answers", "still right", "SURVIVED"


def check(scheme, claims, implementation):
    """The verdicts up to the first `fail` or `error`, and the answers by their problem."""
    answers, verdicts, solve = {}, set(), calling(implementation)

    def recording(problem, problem_id):
        answers[problem_id] = scheme.accept(problem, solve(problem, problem_id))
        return answers[problem_id]

    lab = Lab(recording, ladder="short")
    for claim in claims:
        verdicts.add(judge(claim, lab)[0].verdict)
        if verdicts & {"fail", "error"}:
            break
    return verdicts, answers


def outcome(scheme, claims, implementation, right):
    verdicts, answers = check(scheme, claims, implementation)
    if "fail" in verdicts:
        return REJECTED
    if "error" in verdicts:
        return NO_ANSWER
    is_same = answers.keys() == right.keys() and all(distance(answers[key], right[key]) <= ROUND_OFF for key in right)
    return SAME if is_same else SURVIVED


def in_a_process(seconds, function, *arguments):
    """A fault may hang, crash or fill the memory."""

    def limited():
        resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
        resource.setrlimit(resource.RLIMIT_AS, (MOST_BYTES, MOST_BYTES))
        results.put(function(*arguments))

    context = multiprocessing.get_context("fork")
    results, process = context.SimpleQueue(), context.Process(target=limited)
    process.start()
    process.join()
    return NO_ANSWER if results.empty() else results.get()


def is_harmless(scheme, fault):
    return any(fault.name in group["faults"] for group in HARMLESS.get(scheme, []))


def in_order(scheme):
    """The claims, as `check` takes them."""
    known = {claim.id: claim for claim in claims_of(scheme.name)}
    tasks = decisive_first(list(known.values()), "short", load_baseline())
    return [known[job.claim] for task in tasks for job in task]


def outcomes(scheme):
    claims, started = in_order(scheme), time.process_time()
    verdicts, right = check(scheme, claims, scheme.reference)
    assert verdicts == {"pass"}, f"the reference of {scheme.name} does not pass"
    seconds = int(PATIENCE * (time.process_time() - started)) + LEAST_SECONDS
    page = Path(inspect.getfile(scheme.reference)).read_text()
    for fault in faults(page):
        faulty = edited(fault.name, {page: fault.source}).seeded_in(scheme.reference)
        found = in_a_process(seconds, outcome, scheme, claims, faulty, right)
        found = STILL_RIGHT if found == SURVIVED and is_harmless(scheme.name, fault) else found
        print(f"{scheme.name} | {found} | {fault.name}", flush=True)
        yield found


def main(names):
    warnings.simplefilter("ignore")
    counts = {name: Counter(outcomes(SCHEMES[name])) for name in names or SCHEMES}
    counts["all"] = total = sum(counts.values(), Counter())
    columns = REJECTED, SURVIVED, STILL_RIGHT, SAME, NO_ANSWER
    rows = [[name, *(count[column] for column in columns)] for name, count in counts.items()]
    print(tabulate(rows, ["scheme", *columns]))
    print(f"{total[REJECTED]} of the {total[REJECTED] + total[SURVIVED]} faults that give a wrong answer are rejected.")
    return bool(total[SURVIVED])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
