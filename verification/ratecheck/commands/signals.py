"""Being told to end is treated as Ctrl-C is: child processes are ended, and the finished claims are kept."""

import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager

STANDARD_OUTPUTS = (1, 2)


@contextmanager
def ending_gracefully() -> Iterator[None]:
    """A signal that is ignored, as under `nohup`, stays so."""
    named = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP", "SIGQUIT") if hasattr(signal, name)]
    endings = [number for number in named if signal.getsignal(number) == signal.SIG_DFL]
    terminals = [stream for stream in STANDARD_OUTPUTS if os.isatty(stream)]

    def interrupt(*_: object) -> None:
        for number in endings:  # a closing terminal sends two, and the second must not cut the saving short
            signal.signal(number, signal.SIG_IGN)
        for stream in terminals:
            if not os.isatty(stream):  # it has closed, and writing to it would fail
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
        raise KeyboardInterrupt

    for number in endings:
        signal.signal(number, interrupt)
    try:
        yield
    finally:
        for number in endings:
            signal.signal(number, signal.SIG_DFL)
