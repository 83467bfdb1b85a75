"""Which column of a table is x, and which are judged. Where that is open and matters, the user chooses."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ratecheck.errors import InputError, suggestion
from ratecheck.rates.reading import patterns
from ratecheck.rates.reading.names import REPLICATE, X_KINDS, kind_of, words_of
from ratecheck.rates.reading.numbers import GRID, RATIO, is_number, normal
from ratecheck.rates.reading.sideways import TRANSPOSE
from ratecheck.rates.reading.table import Table

PROPORTIONAL = 0.1  # two columns refine alike if their last steps differ by less, and so give one order
MUCH_FASTER = 1.4  # a step size that falls as this power of N, or a higher one, is not simply 1/N
REGULAR, RAGGED = 0.01, 0.1  # irregularities: of a ladder with one ratio, and of what is hardly a ladder
FAR_LESS_REGULAR, ROUNDING = 10, 1e-4  # a factor between two irregularities, and one that counts as none
ROWS_PER_PARAMETER = 3  # a parameter keeps each of its values for a ladder
VARIABLE_OF_KIND = {"h": "h", "n": "n", "degree": "n"}


class UnclearError(InputError):
    """The table has no column that is plainly x, or none to judge."""


@dataclass(frozen=True)
class Choices:
    """What the user has said about the table."""

    x: str | None = None
    columns: Sequence[str] = ()
    variable: str | None = None
    dim: float | None = None
    ratio: float | None = None
    transpose: bool = False
    values: bool = False


@dataclass(frozen=True)
class Roles:
    x: int | None  # None where the rows are refined by a stated ratio
    variable: str
    judged: list[int]
    kinds: list[str]


def assign_roles(table: Table, choices: Choices) -> Roles:
    rates = patterns.rate_columns(table.sample)
    kinds = [_kind(table, column, rates) for column in range(len(table.names))]
    judged = [_find(table, name, "--error") for name in choices.columns]
    for column in judged:
        if kinds[column] == "rate":
            raise InputError(f"{table.label(column)!r} is a column of rates, not of errors.")

    if choices.ratio:
        x, variable = None, "h"
    else:
        x = _find(table, choices.x, "--x") if choices.x else _x_column(table, kinds, judged, choices)
        variable = _variable(table.label(x), kinds[x], choices)
    if x is not None:
        kinds = _with_misnamed_errors(table, kinds, x, variable)
    if x in judged:
        raise InputError("--x and --error name the same column.")
    return Roles(x, variable, judged or _judged_columns(table, kinds, x, choices), kinds)


def _kind(table: Table, column: int, rates: set[int]) -> str:
    """That of its name, unless its numbers say otherwise."""
    kind, numbers = kind_of(table.names[column]), table.sample[column]
    cells = [normal(row.cells[column]) for row in table.rows[: len(numbers)] if row.cells[column]]
    has_fractions = np.any(numbers[np.isfinite(numbers)] % 1)
    mostly_words = 2 * sum(map(is_number, cells)) <= len(cells)
    if mostly_words and not has_fractions and kind not in (*X_KINDS, "error"):
        return "rate" if kind == "rate" else "text"
    if column in rates and kind not in X_KINDS:
        return "rate"
    if kind == "rate" and (patterns.keeps_falling(numbers) or patterns.keeps_falling(numbers[::-1])):
        return "unknown"  # the errors of a method called "second order"
    whole = patterns.is_whole(numbers)
    constant = len(table.rows) > 1 and len(set(table.cells(column))) == 1
    if kind in (*X_KINDS, "degree") and constant and (whole or kind != "degree"):
        return "constant"
    if whole and REPLICATE.fullmatch(words_of(table.names[column])):
        return "replicate"
    if kind == "degree":  # p is a pressure, too
        return "degree" if whole else "unknown"
    if patterns.is_counter(numbers) and kind in ("h", "cost", "other", "unknown") and len(table.names) > 1:
        return "counter"
    if kind == "h" and whole and words_of(table.names[column]) == "step":
        return "unknown"
    if kind == "unknown" and all(map(GRID.fullmatch, cells)):
        return "n"
    if kind == "unknown" and all(map(RATIO.fullmatch, cells)):
        return "h"
    return kind


def _x_column(table: Table, kinds: list[str], judged: list[int], choices: Choices) -> int:
    def free(kind: str) -> list[int]:
        return [column for column, its_kind in enumerate(kinds) if its_kind == kind and column not in judged]

    if choices.dim:
        candidates = free("count") or free("n") or free("h")
    elif choices.variable == "n":
        candidates = free("n") or free("count") or free("h")
    else:
        candidates = free("h") or free("n") or free("count")
        if not choices.variable:
            candidates += _outpaced(table, free("n"), free("h"))
    candidates = candidates or [column for column in free("degree") if patterns.is_monotone(table.sample[column])]
    if candidates:
        return _any_of(table, candidates)

    unknown = free("unknown")
    if len(unknown) + bool(judged or free("error") or free("value")) < 2:
        raise UnclearError(
            "The table has no x column. If each row refines the one before by a factor R, add --ratio R; "
            f"otherwise choose with --x. {_listing(table)}"
        )
    if not _first_is_the_ladder(table, unknown):
        question = "The x column is not clear; choose with --x, or add --ratio if there is none."
        also = f" {TRANSPOSE}" if len(table.names) > 2 else ""
        raise UnclearError(f"{question}{also} {_listing(table)}")
    return unknown[0]


def _outpaced(table: Table, counts: list[int], steps: list[int]) -> list[int]:
    """The counts beside a step such as dt = 1/N^2: the order in one is not the order in the other."""
    step = min((patterns.last_step(table.sample[column]) for column in steps), default=0)
    return [column for column in counts if step > MUCH_FASTER * patterns.last_step(table.sample[column])]


def _first_is_the_ladder(table: Table, columns: list[int]) -> bool:
    """Where no name is known, x must be the first column, and be about as regular as any."""
    first_row = table.sample[columns[-3:], 0]
    if len(columns) > 2 and not any(table.names[1:]) and patterns.irregularity(first_row) < REGULAR:
        return False  # the ladder runs along that row
    first, *others = (patterns.irregularity(table.sample[column]) for column in columns)
    if not others:
        return True
    outdone = first > FAR_LESS_REGULAR * min(others) + ROUNDING
    return not (outdone or (first > RAGGED and any(table.names)))


def _any_of(table: Table, candidates: list[int]) -> int:
    """The most regular of the candidates, if the choice changes nothing."""
    last_steps = [patterns.last_step(table.sample[column]) for column in candidates]
    if len(candidates) > 1 and not np.ptp(last_steps) <= PROPORTIONAL * max(last_steps):
        names = " or ".join(repr(table.label(column)) for column in candidates)
        raise InputError(f"The x column could be {names}; choose with --x. {_listing(table)}")
    return min(candidates, key=lambda column: round(patterns.irregularity(table.sample[column]), 2))


def _variable(name: str, kind: str, choices: Choices) -> str:
    if kind == "count" and not choices.dim:
        raise InputError(
            f"{name!r} counts cells or unknowns: give the dimension with --dim (1 gives the order in the count)."
        )
    if kind == "h" and choices.dim and not choices.variable:
        raise InputError(f"--dim is for a column of counts, but {name!r} is a step size.")
    if chosen := choices.variable or ("n" if choices.dim else VARIABLE_OF_KIND.get(kind)):
        return chosen
    raise UnclearError(
        f"Should the error fall as {name!r} falls (--variable h) or as it grows (--variable n)? "
        "If that column is not x, choose with --x, or add --ratio if there is none."
    )


def _with_misnamed_errors(table: Table, kinds: list[str], x: int, variable: str) -> list[str]:
    """No cost falls as the mesh is refined, so such a column is an error, like that of a "time discretisation"."""
    coarse_to_fine = np.argsort(table.sample[x] if variable == "n" else -table.sample[x])
    falling = [patterns.keeps_falling(numbers[coarse_to_fine]) for numbers in table.sample]
    return ["unknown" if kind == "cost" and falls else kind for kind, falls in zip(kinds, falling, strict=True)]


def _judged_columns(table: Table, kinds: list[str], x: int | None, choices: Choices) -> list[int]:
    def of_kind(*wanted: str) -> list[int]:
        return [column for column, kind in enumerate(kinds) if kind in wanted and column != x]

    def varies_freely(column: int) -> bool:
        """Unlike iterations, which are whole, and a parameter, which takes a few values in turn."""
        numbers, distinct = table.sample[column], len(set(table.cells(column)))
        is_parameter = ROWS_PER_PARAMETER * distinct <= len(table.rows) and (distinct > 1 or bool(of_kind("error")))
        return kinds[column] != "unknown" or not (patterns.is_whole(numbers) or is_parameter)

    first_choice = of_kind("value", "unknown") if choices.values else of_kind("error", "unknown")
    fallback = of_kind("error") or of_kind("residual") or of_kind("value", "unknown")
    if judged := list(filter(varies_freely, first_choice)) or fallback:
        return judged
    raise UnclearError(f"The error column is not clear; choose with --error. {_listing(table)}")


def _find(table: Table, name: str, flag: str) -> int:
    labels = [table.label(column) for column in range(len(table.names))]
    for same in (str.strip, str.lower, words_of):
        found = [column for column, label in enumerate(labels) if same(label) == same(name)]
        if len(found) > 1:
            raise InputError(f"Columns {found[0] + 1} and {found[1] + 1} are both {name!r}; give {flag} a number.")
        if found:
            return found[0]
    if name.isdecimal() and 1 <= int(name) <= len(labels):
        return int(name) - 1
    raise UnclearError(f"The table has no column {name!r} for {flag}.{suggestion(name, labels)} {_listing(table)}")


def _listing(table: Table) -> str:
    columns = (f"{column + 1} {table.label(column)!r}" for column in range(len(table.names)))
    return f"The columns are {', '.join(columns)}."
