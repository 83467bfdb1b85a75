"""A user's files, given by `--claims`. Each is run once, as a module, and may define `CLAIMS` and `SCHEMES`."""

import os
import sys
from collections.abc import Iterable
from functools import cache
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import spec_from_loader
from pathlib import Path
from types import ModuleType

from ratecheck.errors import InputError
from ratecheck.schemes import Scheme, add_scheme

__path__: list[str] = []  # makes this a package, whose modules are the files


class FileFinder:
    """Imports a file by the name that `module_of` gives it, as the processes of a pool in that file must."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        package, _, encoded_path = name.rpartition(".")
        if package != __name__:
            return None
        return spec_from_loader(name, SourceFileLoader(name, os.fsdecode(bytes.fromhex(encoded_path))))


sys.meta_path.append(FileFinder())


@cache
def module_of(file: Path) -> ModuleType:
    """Its name is the same in every process, so that a problem of a class that it defines can be sent there."""
    path = file.resolve()
    module = ModuleType(f"{__name__}.{bytes(path).hex()}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    sys.path.insert(0, str(path.parent))  # as for a script, its neighbours can be imported
    try:
        exec(compile(path.read_bytes(), path, "exec"), vars(module))
    except (Exception, SystemExit) as cause:
        raise InputError(f"{file} raised {type(cause).__name__}: {cause}") from cause
    return module


def load_schemes(files: Iterable[Path]) -> None:
    """Makes the files' schemes known by their names."""
    for file in files:
        references = getattr(module_of(file), "SCHEMES", [])
        if not (isinstance(references, list | tuple) and all(map(callable, references))):
            raise InputError(f"In {file}, SCHEMES must be a list of functions: the reference of each scheme.")
        for reference in references:
            add_scheme(Scheme.of(reference))
