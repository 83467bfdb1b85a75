"""Child processes that can be ended together with everything that they started."""

import multiprocessing
import os
import signal
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from pathlib import Path
from threading import Lock
from typing import Any

import psutil

from ratecheck.errors import ImplementationError, InputError

SHOWN_OUTPUT = 2000  # bytes


class TimedOutError(ImplementationError):
    def __init__(self, timeout: float | None, output: str = "") -> None:
        super().__init__(f"Timed out after {timeout:g} s; --timeout sets the limit.{output}")


def kill_tree(pid: int) -> None:
    """Descendants that left the process group are found by their parents, and orphans by their group."""
    with suppress(psutil.Error):
        parent = psutil.Process(pid)
        for process in [*parent.children(recursive=True), parent]:
            with suppress(psutil.Error):
                process.kill()
    if sys.platform != "win32":
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(pid, signal.SIGKILL)


def ending(status: int | None) -> str:
    return f"was killed by signal {-status}" if status and status < 0 else f"exited with status {status}"


def last_output(log: Path | None) -> str:
    """The end of a log, as lines to append to a reason."""
    if log is None or not log.exists():
        return ""
    with log.open("rb") as file:
        file.seek(max(0, log.stat().st_size - SHOWN_OUTPUT))
        text = file.read(SHOWN_OUTPUT).decode(errors="replace").strip()
    return f"\n{text}" if text else ""


class Worker:
    """Calls functions in a Python process of its own, which starts afresh after a crash or a time-out."""

    def __init__(self, log: Path | None = None) -> None:
        self.log = log  # takes what the process prints
        self.process: Any = None
        self.lock, self.closed = Lock(), False

    def call(self, function: Callable[..., Any], *arguments: object, timeout: float | None = None) -> Any:
        with self.lock:
            if self.process is None:
                self._start()
            process = self.process
        try:
            self.connection.send((function, arguments))
            if not wait([self.connection, process.sentinel], timeout):
                self.close()
                raise TimedOutError(timeout, last_output(self.log))
            if not self.connection.poll():
                raise EOFError
            result, failure = self.connection.recv()
        except (EOFError, OSError):
            process.join(1)
            self.close()
            raise ImplementationError(f"The process {ending(process.exitcode)}.{last_output(self.log)}") from None
        if failure:
            raise failure
        return result

    def close(self, for_good: bool = False) -> None:
        """May be called from another thread than `call`."""
        with self.lock:
            process, self.process, self.closed = self.process, None, self.closed or for_good
            if process is not None:
                kill_tree(process.pid)
                process.join()

    def _start(self) -> None:
        if self.closed:
            raise ImplementationError("The run was interrupted.")
        context = multiprocessing.get_context("spawn")
        self.connection, far_end = context.Pipe()
        process = context.Process(target=_serve, args=(far_end, self.log))
        process.start()
        far_end.close()
        self.process = process


def _serve(connection: Connection, log: Path | None) -> None:
    if sys.platform != "win32":
        os.setsid()
    if log:
        with log.open("ab") as file:
            os.dup2(file.fileno(), 1)
            os.dup2(file.fileno(), 2)
    with suppress(EOFError, BrokenPipeError):
        while True:
            function, arguments = connection.recv()
            if log:
                os.truncate(log, 0)
            connection.send(_attempt(function, arguments))


def _attempt(function: Callable[..., Any], arguments: tuple[object, ...]) -> tuple[Any, Exception | None]:
    try:
        return function(*arguments), None
    except (ImplementationError, InputError) as cause:
        return None, cause
    except BaseException as cause:
        frames = traceback.format_tb(cause.__traceback__, limit=-3)
        summary = f"It raised {type(cause).__name__}: {cause}"[:SHOWN_OUTPUT]
        return None, ImplementationError("".join([summary, "\n", *frames]).rstrip())
