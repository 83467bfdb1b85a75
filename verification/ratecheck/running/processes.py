"""Child processes that can be ended together with everything that they started."""

import ctypes
import os
import pickle
import platform
import signal
import subprocess
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from tempfile import TemporaryFile
from threading import Event, Lock, Timer
from typing import IO, Any

import psutil

from ratecheck.errors import ImplementationError, InputError

SHOWN_OUTPUT = 2000  # bytes
EXIT_SECONDS = 1  # for a process that has closed its pipes to end by itself
# Output that goes to a file is buffered, and would be lost in a crash.
UNBUFFERED = {"PYTHONUNBUFFERED": "1", "GFORTRAN_UNBUFFERED_PRECONNECTED": "y"}
# A plain interpreter. One started by `multiprocessing` would impose its start method on the user's own pools.
SERVER = "import sys; sys.path[:] = sys.argv[1:]; del sys.argv[1:]; from {} import serve; serve()"


class TimedOutError(ImplementationError):
    def __init__(self, timeout: float | None, output: str = "") -> None:
        super().__init__(f"The solve timed out after {timeout:g} s; --timeout sets the limit.{output}")


class DiedError(ImplementationError):
    """The process ended in the middle of a call."""


def start(words: list[str], **streams: Any) -> subprocess.Popen[bytes]:
    return subprocess.Popen(words, env=os.environ | UNBUFFERED, start_new_session=True, **streams)


def kill_tree(pid: int) -> None:
    """Descendants that left the process group are found by their parents, and orphans by their group."""
    family = []
    with suppress(psutil.Error):
        parent = psutil.Process(pid)
        family = [parent, *parent.children(recursive=True)]
    for process in family:
        with suppress(psutil.Error):
            process.kill()
    if sys.platform != "win32":
        for leader in {pid, *(process.pid for process in family)}:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(leader, signal.SIGKILL)


def release_free_memory() -> None:
    """glibc keeps what a large solve has freed, which can be 600 MB, until it is asked to give it back."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


def ending(status: int) -> str:
    if status < 0:
        return f"was killed by signal {-status} ({signal.strsignal(-status)})"
    return f"exited with status {status}"


def new_log() -> IO[bytes]:
    """A file, since a child left behind could hold a pipe open for ever. It has no name, so it is never left."""
    return TemporaryFile("a+b", buffering=0)


def last_output(log: IO[bytes] | None) -> str:
    """The end of a log, as lines to append to a reason."""
    if log is None:
        return ""
    log.seek(max(0, log.seek(0, os.SEEK_END) - SHOWN_OUTPUT))
    text = log.read(SHOWN_OUTPUT).decode(errors="replace").strip()
    return f"\n{text}" if text else ""


class Worker:
    """Calls functions in a Python process of its own, which starts afresh after a crash or a time-out."""

    def __init__(self, log: IO[bytes] | None = None) -> None:
        self.log = log  # takes what the process prints; by default that goes to standard error
        self.process: Any = None
        self.lock, self.closed = Lock(), False

    def call(self, function: Callable[..., Any], *arguments: object, timeout: float | None = None) -> Any:
        process, expired = self._running_process(), Event()

        def expire() -> None:
            expired.set()
            kill_tree(process.pid)

        timer = Timer(timeout or 0, expire)
        if self.log:
            self.log.truncate(self.log.seek(0))
        try:
            if timeout:
                timer.start()
            _send((function, arguments), process.stdin)
            result, failure = pickle.load(process.stdout)
        except EOFError, OSError, pickle.UnpicklingError:
            self._bury(process)
            if expired.is_set():
                raise TimedOutError(timeout, last_output(self.log)) from None
            raise DiedError(f"The process {ending(process.returncode)}.{last_output(self.log)}") from None
        finally:
            timer.cancel()
        if isinstance(failure, ImplementationError):
            raise ImplementationError(f"{failure}{last_output(self.log)}")
        if failure:
            raise failure
        return result

    def close(self) -> None:
        """Ends the process for good. May be called from another thread than `call`."""
        with self.lock:
            self.closed = True
            if self.process is not None:
                kill_tree(self.process.pid)
                self.process.wait()
                self.process = None

    def _running_process(self) -> Any:
        with self.lock:
            if self.closed:
                raise ImplementationError("The run was interrupted.")
            if self.process is None:
                words = [sys.executable, "-c", SERVER.format(__name__), *map(os.path.abspath, sys.path)]
                self.process = start(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=self.log)
            return self.process

    def _bury(self, process: subprocess.Popen[bytes]) -> None:
        with suppress(subprocess.TimeoutExpired):
            process.wait(EXIT_SECONDS)
        with self.lock, suppress(OSError), process:  # which closes the pipes, and waits
            kill_tree(process.pid)
            self.process = None
        process.wait()


def serve() -> None:
    """The other end of a `Worker`."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    if sys.platform != "win32":  # a forked child that kept the pipes open would hide the death of this process
        os.register_at_fork(after_in_child=requests.close)
        os.register_at_fork(after_in_child=replies.close)
    with suppress(EOFError, BrokenPipeError):
        while True:
            _send(_attempt(*pickle.load(requests)), replies)


def _send(message: object, pipe: IO[bytes]) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


def _attempt(function: Callable[..., Any], arguments: tuple[object, ...]) -> tuple[Any, Exception | None]:
    try:
        return function(*arguments), None
    except (ImplementationError, InputError) as cause:
        return None, cause
    except BaseException as cause:
        frames = traceback.format_tb(cause.__traceback__, limit=-3)
        summary = f"It raised {type(cause).__name__}: {cause}"[:SHOWN_OUTPUT]
        return None, ImplementationError("".join([summary, "\n", *frames]).rstrip())
