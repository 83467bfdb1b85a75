"""A folder of results. It remembers what ratecheck wrote, and nothing else in it is replaced or removed."""

import hashlib
import json
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from ratecheck.errors import InputError
from ratecheck.files import read_json, write_file
from ratecheck.report.cells import ORDERS_FILE
from ratecheck.results import Results, json_text, read_results

RESULTS, RECORD, LOCK = "results.json", ".ratecheck-files", ".ratecheck-lock"
REPORTS = ("junit.xml", "report.md", "report.html", "summary.csv", "levels.csv", "measurements.csv", "tables.tex")
SUBFOLDERS = ("plots", "problems", "comparisons")
LAST_GOOD = "last-good/results.json"
EARLIER, KEPT_RUNS = "earlier", 20
EARLIER_RUN = re.compile(r"(\d+)_\d+-\d+-\d+")  # a serial number and a date


@contextmanager
def opened(path: Path) -> Iterator[Folder]:
    """Waits for any other run that is writing to the folder."""
    with FileLock(path / LOCK):
        yield Folder(path)


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.results: Results | None = None
        self.written: dict[str, str] = {}  # a file's name -> the digest of what ratecheck wrote there
        with suppress(InputError):
            self.written = read_json(path / RECORD)
        with suppress(InputError):
            self.results = read_results(path / RESULTS)
        if self.results:
            # A copy of the folder may lack the hidden record. The results still say which files are theirs.
            names = [RESULTS] if self.written else _implied_by(self.results)
            self.written |= {name: _digest((path / name).read_bytes()) for name in names if (path / name).is_file()}

    def require_room(self) -> None:
        """Refuses a folder in which a run would have to replace somebody else's file."""
        self.refuse_foreign(RESULTS, *REPORTS)
        self.refuse_foreign(*(name for name in (EARLIER, *SUBFOLDERS) if not (self.path / name).is_dir()))

    def refuse_foreign(self, *names: str) -> None:
        for name in names:
            if self._is_foreign(name):
                raise InputError(
                    f"{self.path / name} was not written by ratecheck, and is left as it is. "
                    "Move it, or choose another folder."
                )

    def begin(self, results: Results) -> Path | None:
        """Stores the results of a new run, and returns the folder to which the run before it has moved.

        No report of the old run ever stands beside the new results, whatever fails later.
        """
        self.refuse_foreign(RESULTS)
        content, staged = json_text(results).encode(), self.path / f".new-{RESULTS}"
        write_file(staged, content)  # if the disk is full, the old run is still whole
        if self.results and self.results.is_clean and not results.is_clean:
            with suppress(OSError, InputError):  # it is among the earlier runs in any case
                self.write({LAST_GOOD: (self.path / RESULTS).read_bytes()})
        earlier = self._put_away() if (self.path / RESULTS).exists() else None
        staged.replace(self.path / RESULTS)
        self.results, self.written[RESULTS] = results, _digest(content)
        self._remember()
        self._forget_the_oldest_runs()
        return earlier

    def write(self, files: Mapping[str, bytes]) -> None:
        """Skips what would replace a stranger's file, and then says so."""
        foreign = [name for name in files if self._is_foreign(name)]
        ours = {name: content for name, content in files.items() if name not in foreign}
        for name in ours:
            self._set_aside_if_edited(name)
        self.written |= {name: _digest(content) for name, content in ours.items()}
        self._remember()  # first, so that a run that is killed here leaves no file unrecorded
        for name, content in ours.items():
            (self.path / name).parent.mkdir(exist_ok=True)
            write_file(self.path / name, content)
        self.refuse_foreign(*foreign)

    def _put_away(self) -> Path:
        serial = max((serial for serial, _ in self._earlier_runs()), default=0) + 1
        date = re.match(r"\d+-\d+-\d+", self.results.environment.date if self.results else "")
        target = self.path / EARLIER / f"{serial:04}_{date[0] if date else '0-0-0'}"
        target.mkdir(parents=True)
        for name in REPORTS:
            self._set_aside_if_edited(name)
        names = [*self._unchanged_reports(), RESULTS]
        write_file(target / RECORD, _record_text({name: self.written[name] for name in names}))
        for name in names:
            (target / name).parent.mkdir(exist_ok=True)
            (self.path / name).replace(target / name)
        self.written = {name: digest for name, digest in self.written.items() if (self.path / name).exists()}
        return target

    def _forget_the_oldest_runs(self) -> None:
        recorded = [path for _, path in self._earlier_runs() if (path / RECORD).exists()]
        for path in recorded[:-KEPT_RUNS]:
            for name in [*Folder(path)._unchanged_reports(), RESULTS, RECORD, LOCK]:
                (path / name).unlink(missing_ok=True)
            for folder in (*(path / name for name in SUBFOLDERS), path):
                with suppress(OSError):  # it holds a file of the user's
                    folder.rmdir()

    def _earlier_runs(self) -> list[tuple[int, Path]]:
        paths = self.path.glob(f"{EARLIER}/*")
        return sorted((int(named[1]), path) for path in paths if (named := EARLIER_RUN.fullmatch(path.name)))

    def _unchanged_reports(self) -> list[str]:
        """Of the files that are there, whatever paths the record names."""
        files = [file for part in SUBFOLDERS for file in (self.path / part).glob("*")]
        names = [*REPORTS, *(file.relative_to(self.path).as_posix() for file in files)]
        return [name for name in names if self._is_unchanged(name)]

    def _set_aside_if_edited(self, name: str) -> None:
        file = self.path / name
        if name in self.written and file.is_file() and not self._is_unchanged(name):
            file.replace(file.with_stem(f"{file.stem}.edited-{_digest(file.read_bytes())}"))

    def _is_foreign(self, name: str) -> bool:
        return (self.path / name).exists() and name not in self.written

    def _is_unchanged(self, name: str) -> bool:
        file = self.path / name
        return file.is_file() and self.written.get(name) == _digest(file.read_bytes())

    def _remember(self) -> None:
        write_file(self.path / RECORD, _record_text(self.written))


def _implied_by(results: Results) -> Iterator[str]:
    yield from (RESULTS, *REPORTS, ORDERS_FILE)
    for entry in results.claims:
        yield from (f"plots/{entry.id}{ending}" for ending in (".svg", ".png", ".answers.png"))
        yield from (f"problems/{entry.id}{ending}" for ending in (".json", ".solution.json"))
        if place := entry.comparison:
            yield from (f"comparisons/{place.name}{ending}" for ending in (".md", ".csv", ".tex", ".svg"))
            yield f"comparisons/{place.name}.{place.scheme}.vtu"


def _record_text(written: Mapping[str, str]) -> bytes:
    return json.dumps(written, indent=0, sort_keys=True).encode()


def _digest(content: bytes) -> str:
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:12]  # git may change line ends
