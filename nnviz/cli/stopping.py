"""How a command ends when it is told to stop: at once, without a word, and leaving no partial file."""

import atexit
import math
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic

from nnviz.gui.stops import handling_stops

TIDYING_SECONDS = 2.0  # in which a second Ctrl+C does not cut short the tidying up after the first


class _Stopped(BaseException):
    """Unwinds a command, past every `except Exception`."""


@contextmanager
def stopping_at_signals() -> Iterator[None]:
    """The status is the shell's: 128 and the signal's number, so 130 for Ctrl+C."""
    status, stopped_at, report = 0, -math.inf, sys.unraisablehook

    def stop(number: int, _: object) -> None:
        nonlocal status, stopped_at
        if monotonic() > stopped_at + TIDYING_SECONDS:
            status, stopped_at = 128 + number, monotonic()
            raise _Stopped

    def not_raised(failure: "sys.UnraisableHookArgs") -> None:
        if failure.exc_type is _Stopped:  # it fell into a finalizer, from which Python lets no error out
            os._exit(status)
        report(failure)

    sys.unraisablehook = not_raised
    with handling_stops(stop):
        try:
            try:
                yield
            except KeyboardInterrupt:
                stop(signal.SIGINT, None)
            finally:
                stopped_at = math.inf
        finally:
            # Whatever the error has become on its way, as a library that is being loaded makes an ImportError of it.
            if status:
                os._exit(status)
            atexit.register(signal.signal, signal.SIGINT, signal.SIG_IGN)  # the work is done, and the rest is brief
