"""How a command ends when it is told to stop: at once, without a word, and leaving no partial file."""

import atexit
import inspect
import math
import os
import signal
import sys
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic

from nnviz.shell.stops import handling_stops

TIDYING_SECONDS = 2.0  # in which a second Ctrl+C does not cut short the tidying up after the first
AGAIN_SECONDS = 0.01


class _Stopped(BaseException):
    """Unwinds a command, past every `except Exception`."""


def _import_depth() -> int:
    stack = traceback.walk_stack(inspect.currentframe())
    return sum(frame.f_code.co_filename == "<frozen importlib._bootstrap>" for frame, _ in stack)


@contextmanager
def stopping_at_signals() -> Iterator[None]:
    """The status is the shell's: 128 and the signal's number, so 130 for Ctrl+C."""
    status, stopped_at, report, depth = 0, -math.inf, sys.unraisablehook, _import_depth()

    def stop(number: int, _: object) -> None:
        nonlocal status, stopped_at
        if monotonic() < stopped_at + TIDYING_SECONDS:
            return
        status = 128 + number
        if _import_depth() > depth:  # an error in the middle of an import can crash a compiled library
            threading.Timer(AGAIN_SECONDS, signal.raise_signal, [number]).start()
            return
        stopped_at = monotonic()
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
            if status:  # whatever the error has become on its way
                os._exit(status)
            atexit.register(signal.signal, signal.SIGINT, signal.SIG_IGN)  # the work is done, and the rest is brief
