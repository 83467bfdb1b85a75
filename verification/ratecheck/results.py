"""What results.json holds. These types validate stored files, and give the JSON Schema."""

import json
import re
from pathlib import Path
from typing import Any, Literal, SupportsFloat

import msgspec
from msgspec import Struct

from ratecheck.errors import InputError, exit_status
from ratecheck.files import read_json

FORMAT = 1
ID = re.compile(r"\w[\w.-]*", re.ASCII)  # also names files
Verdict = Literal["pass", "fail", "inconclusive", "error", "skipped"]


class MutantResult(Struct):
    """The verdict of a claim on one of its seeded faults."""

    name: str
    verdict: Verdict
    reason: str


class Picture(Struct, omit_defaults=True):
    """Two fields at some points: `truth`, and `truth` plus `error`. `points` has one list per coordinate."""

    name: str
    points: list[list[float]]
    truth: list[float]
    error: list[float]
    triangles: list[tuple[int, int, int]] | None = None  # by default, those of the points' convex hull

    def __post_init__(self) -> None:
        if len(self.points) not in (1, 2) or len({*map(len, [*self.points, self.truth, self.error])}) != 1:
            raise ValueError("a picture needs one or two coordinates, a truth and an error at each point")


class Figures(Struct):
    """What one implementation achieved on a claim."""

    verdict: Verdict
    solve_seconds: list[float] = []
    order: float | None = None
    interval: tuple[float, float] | None = None
    x: list[float] = []
    error: list[float] = []
    worst: float | None = None

    def __post_init__(self) -> None:
        _require_a_table(self.x, self.error)


class Measurements(Struct):
    """All that a study measured. Each list has one entry per trial; null stands for no finite number."""

    study: str
    level: list[str]
    quantities: dict[str, list[float | None]]

    def __post_init__(self) -> None:
        if any(len(values) != len(self.level) for values in self.quantities.values()):
            raise ValueError("each quantity needs one value for each entry of `level`")


class Comparison(Struct):
    """A claim's place in a study of one instance by several schemes."""

    name: str
    scheme: str  # as the tables call it
    summary: str  # of the instance, in sentences

    def __post_init__(self) -> None:
        if not ID.fullmatch(self.name):
            raise ValueError(f"the name {self.name!r} is not a dotted name")


class _Entry(Struct, kw_only=True, omit_defaults=True, tag_field="kind"):
    id: str
    covers: list[str]
    scheme: str | None
    role: str
    statement: str
    instance: str
    verdict: Verdict
    reason: str
    seconds: float
    premises: list[str] | None = None
    ladder_end: str | None = None  # where `--scale` stops, and why
    cause: str | None = None  # the first sentence of `diagnosis`, if that names a cause
    diagnosis: list[str] = []
    implied: dict[str, float] = {}
    unchecked: list[str] = []
    solve_seconds: list[float] | None = None
    measurements: Measurements | None = None
    comparison: Comparison | None = None
    mutants: list[MutantResult] | None = None
    baseline: Figures | None = None
    problem: str | None = None  # this and the next are files in the folder of results
    solution: str | None = None
    picture: Picture | None = None  # the truth and the reconstruction
    answers: Picture | None = None  # the reference's answer to `problem`, and the implementation's
    reproduce: str = ""

    def __post_init__(self) -> None:
        if not ID.fullmatch(self.id):
            raise ValueError(f"the id {self.id!r} is not a dotted name")

    @property
    def kind(self) -> str:
        return str(self.__struct_config__.tag)

    @property
    def survivors(self) -> list[MutantResult]:
        """Only `fail` is a catch: a mutant that crashes, or leaves the claim undecided, survives."""
        return [mutant for mutant in self.mutants or [] if mutant.verdict not in ("fail", "skipped")]

    @property
    def rejected(self) -> list[MutantResult]:
        return [mutant for mutant in self.mutants or [] if mutant.verdict == "fail"]

    @property
    def is_clean(self) -> bool:
        return self.verdict == "pass" and not self.survivors


class RateEntry(_Entry, kw_only=True, tag="rate"):
    """A claim that `error` falls with the order `theory` in `x`."""

    theory: float
    sharp: bool
    margin: float
    x_name: str
    error_name: str
    variable: str | None
    dim: float | None
    order: float | None
    interval: tuple[float, float] | None
    x: list[float]
    error: list[float]
    levels: list[float] | None = None  # the x that the order was read from
    error_bar: list[float] | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        _require_a_table(self.x, self.error)
        if self.theory <= 0:
            raise ValueError("`theory` must be positive")
        if self.error_bar and len(self.error_bar) != len(self.x):
            raise ValueError("`error_bar` must be as long as `x`")

    @property
    def direction(self) -> int:
        """1 if the error should fall with x, and -1 if it should fall as x grows."""
        return -1 if self.variable == "n" or self.dim else 1

    @property
    def quantity(self) -> str:
        return self.error_name

    @property
    def figures(self) -> Figures:
        return Figures(self.verdict, self.solve_seconds or [], self.order, self.interval, self.x, self.error)


class PropertyEntry(_Entry, kw_only=True, tag="property"):
    """A claim that `quantity` stays within `limit`."""

    quantity: str
    limit: float
    worst: float | None
    counterexample: str | None = None

    @property
    def figures(self) -> Figures:
        return Figures(self.verdict, self.solve_seconds or [], worst=self.worst)


Entry = RateEntry | PropertyEntry


class Environment(Struct, kw_only=True):
    """What was run, where, and with what."""

    implementation: str = "unknown"
    scheme: str | None = None  # that `check` was given
    seed: int = 0
    ladder: str | int = "full"
    scale: int = 1
    selected: int = 0  # how many claims were to run
    partial: bool = False  # whether the run ended before them
    stopped_at: str | None = None  # the claim at which --exitfirst ended it
    unchecked: list[str] = []  # what the command's options left out, in sentences
    date: str = "unknown"
    machine: str = "unknown"
    versions: dict[str, str] = {}
    commit: str | None = None
    claims_digest: str | None = None

    @property
    def is_of_a_check(self) -> bool:
        return self.ladder != "full"


class Results(Struct, kw_only=True):
    """One run of ratecheck."""

    format: Literal[1] = 1
    environment: Environment = msgspec.field(default_factory=Environment)
    claims: list[Entry]

    @property
    def exit_status(self) -> int:
        return exit_status("fail" if entry.survivors else entry.verdict for entry in self.claims)

    @property
    def is_clean(self) -> bool:
        return self.exit_status == 0 and not self.environment.partial


def _require_a_table(x: list[float], error: list[float]) -> None:
    if len(x) != len(error) or min(x, default=1) <= 0 or min(error, default=0) < 0:
        raise ValueError("`x` must be positive, and `error` as long and not negative")


def updated[AnyStruct: Struct](record: AnyStruct, **changes: Any) -> AnyStruct:
    return msgspec.structs.replace(record, **changes)


def entry_from(keys: dict[str, Any]) -> Entry:
    """From numbers of any type, such as NumPy's. Raises ValueError unless the entry can be stored."""
    plain = msgspec.to_builtins(keys, enc_hook=_plain)
    for key, value in plain.items():
        try:
            json.dumps(value, allow_nan=False)
        except ValueError:
            raise ValueError(f"`{key}` must be finite, but is {value}") from None
    return msgspec.convert(plain, Entry)


def _plain(value: Any) -> Any:
    if hasattr(value, "tolist"):
        return value.tolist()
    return float(value) if isinstance(value, SupportsFloat) else str(value)


def json_text(results: Results) -> str:
    """Strict JSON, with a line for each key of each claim."""

    def lines(record: Struct) -> str:
        pairs = (f'  "{key}": {json.dumps(v, allow_nan=False)}' for key, v in msgspec.to_builtins(record).items())
        return "{\n" + ",\n".join(pairs) + "\n }"

    claims = ", ".join(map(lines, results.claims))
    return f'{{"format": {FORMAT},\n "environment": {lines(results.environment)},\n "claims": [{claims}]}}\n'


def read_results(place: Path) -> Results:
    """From a folder of results, or from its results.json."""
    file = place / "results.json" if place.is_dir() else place
    content = read_json(file)
    require_our_format(file, content)
    if "claims" not in content:
        raise InputError(f"{file} holds no ratecheck results.")
    try:
        return msgspec.convert(content, Results)
    except msgspec.ValidationError as cause:
        raise InputError(f"The results in {file} are damaged: {cause}.") from None


def require_our_format(file: Path, content: dict[str, Any]) -> None:
    if content.get("format", FORMAT) != FORMAT:
        raise InputError(f"{file} has format {content['format']!r}; this ratecheck reads format {FORMAT}.")
