"""The signals that ask a program to stop: Ctrl+C, `kill`, and the closing of its terminal."""

import signal
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

STOPS = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP")]  # Windows has no SIGHUP


@contextmanager
def handling_stops(handler: Callable[[int, object], None]) -> Iterator[None]:
    """A signal that is ignored, as under `nohup`, stays so. So does one whose handler Python could not put back."""
    with ExitStack() as cleanup:
        for number in STOPS:
            if signal.getsignal(number) not in (signal.SIG_IGN, None):
                cleanup.callback(signal.signal, number, signal.signal(number, handler))
        yield
