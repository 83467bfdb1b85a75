"""A reference, loaded once more with one of its modules changed. The rest of the process keeps the original."""

import builtins
import inspect
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from ratecheck.schemes import Implementation

SHARED = (
    "refschemes",
    "refschemes.arrays",
    "refschemes.errors",
    "refschemes.fields",
)  # the checker knows their classes


@dataclass(frozen=True)
class Patch:
    module: str | None = None  # by default, the module of the reference
    edits: Mapping[str, str] = field(default_factory=dict)  # old text -> new text
    names: Mapping[str, Any] = field(default_factory=dict)  # set in the module once it has run

    def edit(self, source: str, file: Path) -> str:
        for old, new in self.edits.items():
            if (count := source.count(old)) != 1:
                raise LookupError(f"the text {old!r} must stand once in {file.name}, but stands there {count} times")
            source = source.replace(old, new)
        return source


def patched(reference: Implementation, patch: Patch) -> Implementation:
    copy = PrivateCopy(reference, patch)
    function = getattr(copy.module(reference.__module__), reference.__name__)
    if copy.target not in copy.modules:
        raise LookupError(f"{reference.__name__} does not import {copy.target}")
    return function


class PrivateCopy:
    """Modules that import each other, and are not in `sys.modules`."""

    def __init__(self, reference: Implementation, patch: Patch) -> None:
        self.patch = patch
        self.page, self.page_file = reference.__module__, Path(inspect.getfile(reference))
        self.target = patch.module or self.page
        self.modules: dict[str, ModuleType] = {}

    def module(self, name: str) -> ModuleType:
        package = name.rpartition(".")[0]
        if package and self._own_source(package):
            self.module(package)  # first, as Python does, since it may import this module itself
        if name in self.modules:
            return self.modules[name]
        if file := self._own_source(name):
            self._run(name, file)
        elif f"{self.target}.".startswith(f"{name}."):
            self._mirror(name)
        else:
            return import_module(name)
        if name == self.target:
            vars(self.modules[name]).update(self.patch.names)
        return self.modules[name]

    def _own_source(self, name: str) -> Path | None:
        """The reference consists of its page, the page's neighbours and `refschemes`."""
        if name == self.page:
            return self.page_file
        file = Path(getattr(import_module(name), "__file__", None) or "")
        is_own = name.startswith("refschemes.") or file.parent == self.page_file.parent
        return file if is_own and file.suffix == ".py" and name not in SHARED else None

    def _run(self, name: str, file: Path) -> None:
        source = file.read_text(encoding="utf-8")
        if name == self.target:
            source = self.patch.edit(source, file)
        module = self.modules[name] = ModuleType(name)
        vars(module).update(__file__=str(file), __builtins__=vars(builtins) | {"__import__": self._import})
        sys.modules.setdefault(name, module)  # dataclasses look their module up there
        exec(compile(source, file, "exec"), vars(module))

    def _mirror(self, name: str) -> None:
        """A library is not run again: the copy holds the same objects, and leads on to the target."""
        module = self.modules[name] = ModuleType(name)
        vars(module).update(vars(import_module(name)))
        if name != self.target:
            child = self.target.removeprefix(f"{name}.").partition(".")[0]
            setattr(module, child, self.module(f"{name}.{child}"))

    def _import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Sequence[str] = (), level: int = 0
    ) -> ModuleType:
        original = builtins.__import__(name, globals, locals, fromlist, level)
        module = self.module(original.__name__)
        if module is not original:
            for child in fromlist or ():
                if inspect.ismodule(found := vars(original).get(child)) and found.__name__ == f"{name}.{child}":
                    setattr(module, child, self.module(found.__name__))
        return module
