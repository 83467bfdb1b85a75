"""Which column of a table is x, and which the error. Where the names leave a choice, the user makes it."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np

from ratecheck.errors import InputError, suggestion
from ratecheck.rates.numbers import is_number
from ratecheck.rates.table_file import Table, is_index

# A column is of the first kind that its name, in lower-case words, matches.
KINDS = {
    "rate": r"(?!.*order error$).*\b(rates?|orders?|eoc|ooc|slopes?|ratios?|red(uction)?|factor|conv(ergence)?)\b.*|p",
    "error": r".*(\berr|error|fehler|residual).*|(.* )?(e|l ?(\d|inf\w*)|h ?[1-9]|rmse?|mse|mae|norm)( .*)?",
    "h": r"(h|d[txyz]|(delta|δ) ?[txyz]?|tau|τ)( ?(max|min))?|(mesh|grid|cell|element|step|time ?step) ?(size|width|"
    r"spacing)( h| dt)?|(time ?)?step|spacing|noise( level)?",
    "count": r"(n ?|num ?|(no|number)( of)? |total )?(cells?|elem(ent)?s?|d ?o ?fs?|unknowns|nodes|vertices|"
    r"triangles|points)|degrees of freedom|ne|nel",
    "n": r"n ?[txyz]?|m|1 h|(n ?|num ?|number of )?((time ?)?steps|samples|intervals|paths)",
    "other": r"(.* )?((cpu|wall|run) ?(time)?|time|seconds|memory|iter\w*|its|level|cycle|refinements?|index|id|"
    r"run|seed|replicate|trial|draw|degree|unnamed)( .*)?|i",
}
REPLICATE = re.compile(r"run|seed|rep|trial|draw|sample|reali[sz]ation", re.I)


@dataclass(frozen=True)
class Choice:
    x: int
    error: int
    variable: str


def choose_columns(table: Table, x: str | None, error: str | None, variable: str | None, dim: float | None) -> Choice:
    kinds = {column: _kind(table, column) for column in range(len(table.names))}
    x_column, error_column = _find(table, x, "--x"), _find(table, error, "--error")
    if error_column is not None and kinds[error_column] == "rate":
        raise InputError(f"{table.names[error_column]!r} is a column of rates, not of errors.")

    def free(*wanted: str) -> list[int]:
        return [column for column, kind in kinds.items() if kind in wanted and column not in (x_column, error_column)]

    if x_column is None:
        steps, counts = free("h"), free("count") + free("n")
        preferred = (free("count") or counts) if dim else (free("n") or counts) if variable == "n" else steps
        unknown = free("unknown")
        if not any(table.named) and len(unknown) == 2 and not _more_regular(table, *unknown[::-1]):
            unknown = unknown[:1]  # x comes first
        x_column = _only(table, preferred or steps or free("n") or counts or unknown, "--x")
    if error_column is None:
        error_column = _only(table, free("error", "unknown"), "--error", and_dim=kinds[x_column] == "count" and not dim)
    if x_column == error_column:
        raise InputError("--x and --error name the same column.")
    _refuse_stacked_tables(table, x_column, error_column)
    return Choice(x_column, error_column, _variable(table.names[x_column], kinds[x_column], variable, dim))


def _kind(table: Table, column: int) -> str:
    cells = table.cells(column)
    if not any(map(is_number, cells)):
        return "text"
    if not table.named[column]:
        return "other" if is_index(cells) and len(table.names) > 2 else "unknown"
    name = re.sub(r"(?<=\w)\s*[\[(](?!rate|eoc)[\w%/-]{1,4}[\])]$", "", table.names[column])  # without a unit
    words = " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", name).lower()))
    if re.search(r"\b(log|ln)\d*\b", words):
        return "other"
    kind = next((kind for kind, pattern in KINDS.items() if re.fullmatch(pattern, words)), "unknown")
    return "other" if kind in ("h", "n", "count") and len(set(cells)) == 1 < len(cells) else kind


def _find(table: Table, name: str | None, flag: str) -> int | None:
    if name is None:
        return None
    for same in (str.strip, lambda text: text.strip().lower()):
        found = [column for column, other in enumerate(table.names) if same(other) == same(name)]
        if len(found) > 1:
            raise InputError(f"Columns {found[0] + 1} and {found[1] + 1} are both {name!r}; give {flag} a number.")
        if found:
            return found[0]
    if name.isdecimal() and 1 <= int(name) <= len(table.names):
        return int(name) - 1
    raise InputError(f"{flag}: no column {name!r}.{suggestion(name, table.names)} {_listing(table)}")


def _only(table: Table, columns: list[int], flag: str, and_dim: bool = False) -> int:
    if len(columns) == 1:
        return columns[0]
    found = f"could be {' or '.join(repr(table.names[column]) for column in columns)}" if columns else "is not clear"
    also = " Give the dimension with --dim too, as x is a count." if and_dim else ""
    raise InputError(f"The {flag[2:]} column {found}; choose with {flag}.{also} {_listing(table)}")


def _variable(name: str, kind: str, variable: str | None, dim: float | None) -> str:
    if kind == "count" and not dim:
        raise InputError(f"{name!r} counts cells or unknowns: give the dimension with --dim (1 for the order in it).")
    if kind == "h" and dim and not variable:
        raise InputError(f"--dim is for a column of counts, but {name!r} is a step size.")
    if chosen := variable or ("n" if dim else {"h": "h", "n": "n"}.get(kind)):
        return chosen
    raise InputError(f"Should the error fall as {name!r} falls (--variable h) or as it grows (--variable n)?")


def _refuse_stacked_tables(table: Table, x: int, error: int) -> None:
    """The ladders of several methods or degrees in one table would otherwise be averaged as replicates."""
    levels = table.cells(x)
    for column in range(len(table.names)) if len(set(levels)) < len(levels) else []:
        if column in (x, error) or not table.named[column] or REPLICATE.search(table.names[column]):
            continue
        ladders = Counter(label for label, _ in set(zip(table.cells(column), levels, strict=True)))
        if len(ladders) > 1 and min(ladders.values()) >= 3:
            raise InputError(
                f"{table.names[column]!r} splits the rows into {len(ladders)} tables. Give one at a time or, "
                "if they are replicates, call that column 'run'."
            )


def _more_regular(table: Table, column: int, other: int) -> bool:
    """Whether it is closer than the other to having one ratio from row to row, as a ladder of levels has."""
    with np.errstate(all="ignore"):
        spreads = [np.abs(np.diff(np.log(np.unique(table.numbers(c))), 2)).max(initial=0) for c in (column, other)]
    return bool(10 * spreads[0] + 1e-4 < spreads[1] < np.inf)


def _listing(table: Table) -> str:
    return "The columns: " + ", ".join(f"{number} {name!r}" for number, name in enumerate(table.names, 1)) + "."
