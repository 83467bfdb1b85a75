"""`check --python`: the user's function, in a process of its own so that it cannot touch the checker."""

import sys
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from ratecheck.errors import ImplementationError, InputError, suggestion
from ratecheck.running.processes import Worker, new_log
from ratecheck.schemes import Implementation, even_if_diverged, find_scheme
from ratecheck.user_files import load_schemes
from refschemes.errors import NotConvergedError
from refschemes.fields import Array, Record

IMPORT_SECONDS = 120


class PythonFunction:
    def __init__(self, scheme: str, location: str, timeout: float, files: tuple[Path, ...] = ()) -> None:
        self.scheme, self.location, self.timeout, self.files = scheme, location, timeout, files
        self.log = new_log()
        self.worker = Worker(self.log)

    def load(self) -> None:
        timeout = max(self.timeout, IMPORT_SECONDS)
        try:
            self.worker.call(_prepare, self.scheme, self.location, self.files, timeout=timeout)
        except ImplementationError as cause:
            raise InputError(f"Cannot import {self.location}. {cause}") from None

    def close(self) -> None:
        self.worker.close()
        self.log.close()

    def __call__(self, problem: Record, problem_id: str) -> Any:
        if self.worker.process is None:
            self.load()
        arrays, stall = self.worker.call(_solve, self.scheme, self.location, problem, timeout=self.timeout)
        if stall is not None:
            raise NotConvergedError(stall, arrays)
        return arrays


@cache
def _function(location: str) -> Implementation:
    module_name, _, name = location.rpartition(":")
    if not module_name or not name:
        raise InputError(f"--python takes MODULE:FUNCTION or FILE.py:FUNCTION, not {location!r}.")
    folder = Path.cwd()
    if module_name.endswith(".py"):
        file = Path(module_name).resolve()
        if not file.is_file():
            raise InputError(f"There is no file {module_name}.")
        folder, module_name = file.parent, file.stem
        if module_name in sys.modules and getattr(sys.modules[module_name], "__file__", None) != str(file):
            raise InputError(f"{file.name} has the name of a module that is already in use; rename it.")
    sys.path.insert(0, str(folder))
    module = import_module(module_name)
    function: Any = module
    for part in name.split("."):
        function = getattr(function, part, None)
    if not callable(function):
        raise InputError(f"{module_name} has no function {name!r}.{suggestion(name, dir(module))}")
    return function


def _prepare(scheme: str, location: str, files: tuple[Path, ...]) -> None:
    """Imports all that a solve needs, so that the time limit does not count it."""
    load_schemes(files)
    _function(location)
    _ = find_scheme(scheme).problem


def _solve(scheme: str, location: str, problem: Record) -> tuple[dict[str, Array], str | None]:
    """The answer and, if the function says that it stalled there, its message.

    Only plain arrays go back, so that no class of the user's is ever loaded in the checker.
    """
    arrays = find_scheme(scheme).solution_arrays
    try:
        return arrays(even_if_diverged(_function(location), problem)), None
    except NotConvergedError as stall:
        if stall.last is None:
            raise
        return arrays(stall.last), str(stall)
