"""A folder of results. It remembers what ratecheck wrote, and nothing else in it is replaced or removed."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from ratecheck.errors import InputError
from ratecheck.results import Results, exit_status, json_text, read_json, read_results, write_file

RECORD, LAST_GOOD = ".ratecheck-files", "last-good/results.json"
REPORTS = ("report.md", "report.html", "junit.xml", "summary.csv", "levels.csv", "tables.tex")


class Folder:
    def __init__(self, path: Path) -> None:
        """Refuses a folder in which a report would replace somebody else's file."""
        self.path, self.written = path, {}
        self.earlier: Results | None = None
        with suppress(InputError):
            self.written = read_json(path / RECORD)
        with suppress(InputError):
            self.earlier = read_results(path / "results.json")
        self.inherited = set() if self.written or not self.earlier else set(_implied_by(self.earlier))
        self.refuse_foreign(*REPORTS, *([] if self.earlier else ["results.json"]))

    def refuse_foreign(self, *names: str) -> None:
        for name in names:
            if (self.path / name).exists() and name not in self.inherited and name not in self.written:
                raise InputError(
                    f"{self.path / name} was not written by ratecheck, and is left as it is. "
                    "Move it, or choose another folder."
                )

    def store(self, results: Results) -> None:
        """Results that are partial or not all passed keep the last ones that were, in `LAST_GOOD`."""
        if self.earlier and _good(self.earlier) and not _good(results):
            self.write({LAST_GOOD: (self.path / "results.json").read_bytes()})
        write_file(self.path / "results.json", json_text(results).encode())

    def write(self, files: Mapping[str, bytes]) -> None:
        """Skips what would replace a stranger's file, and then says so."""
        refusals = []
        try:
            for name, content in files.items():
                try:
                    self.refuse_foreign(name)
                except InputError as cause:
                    refusals.append(cause)
                    continue
                (self.path / name).parent.mkdir(exist_ok=True)
                self._keep_edits(name)
                write_file(self.path / name, content)
                self.written[name] = _digest(content)
        finally:
            self._remember()
        if refusals:
            raise refusals[0]

    def remove_stale(self, current: set[str]) -> None:
        """Of the files that are there, whatever paths the record names."""
        for file in [file for part in ("plots", "problems") for file in (self.path / part).glob("*")]:
            name = file.relative_to(self.path).as_posix()
            if name not in current and self._unchanged(name):
                file.unlink()
                del self.written[name]
        self._remember()

    def _keep_edits(self, name: str) -> None:
        file = self.path / name
        if name in self.written and file.is_file() and not self._unchanged(name):
            file.replace(file.with_stem(f"{file.stem}.edited-{_digest(file.read_bytes())}"))

    def _remember(self) -> None:
        write_file(self.path / RECORD, json.dumps(self.written, indent=0, sort_keys=True).encode())

    def _unchanged(self, name: str) -> bool:
        file = self.path / name
        return file.is_file() and self.written.get(name) == _digest(file.read_bytes())


def _implied_by(results: Results) -> Iterator[str]:
    """Without a record, as after a copy that left out hidden files, the results say which reports are theirs."""
    yield from REPORTS
    for entry in results["claims"]:
        yield from (f"plots/{entry['id']}.svg", f"plots/{entry['id']}.png", f"problems/{entry['id']}.json")


def _good(results: Results) -> bool:
    return exit_status(results["claims"]) == 0 and not results.get("environment", {}).get("partial")


def _digest(content: bytes) -> str:
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:12]  # git may change line ends
