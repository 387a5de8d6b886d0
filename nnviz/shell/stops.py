"""The signals that ask a program to stop: Ctrl+C, `kill`, and the closing of its terminal."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext

STOPS = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP")]  # Windows has no SIGHUP


@contextmanager
def handling_stops(handler: Callable[[int, object], None]) -> Iterator[None]:
    """A signal that is ignored, as under `nohup`, stays so. So does one whose handler Python could not put back."""
    with ExitStack() as cleanup:
        for number in STOPS:
            if signal.getsignal(number) not in (signal.SIG_IGN, None):
                cleanup.callback(signal.signal, number, signal.signal(number, handler))
        yield


def gets_signals() -> bool:
    return threading.current_thread() is threading.main_thread()


@contextmanager
def putting_off_stops() -> Iterator[list[int]]:
    """Lists the signals that come. The first takes effect only at the end, when the caller's own handlers are back."""
    noted: list[int] = []
    with handling_stops(lambda number, _: noted.append(number)) if gets_signals() else nullcontext():
        yield noted
    if noted and noted[0] == signal.SIGINT:
        raise KeyboardInterrupt
    if noted:
        signal.raise_signal(noted[0])


@contextmanager
def heeding_ctrl_c() -> Iterator[None]:
    """A script's `&` starts a program deaf to Ctrl+C. That suits work which ends by itself, but not a window."""
    with ExitStack() as cleanup:
        if gets_signals() and signal.getsignal(signal.SIGINT) is signal.SIG_IGN:
            cleanup.callback(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, signal.default_int_handler))
        yield
