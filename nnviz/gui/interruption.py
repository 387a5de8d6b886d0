"""Ctrl+C and its relatives while Qt is in charge."""

import signal
import socket
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext

from PyQt6.QtCore import QObject, QSocketNotifier, pyqtSignal

from nnviz.gui.stops import handling_stops


class Interruption(QObject):
    """A wish to stop. An error raised at once would land in some slot, halfway through its work, and end nothing."""

    arrived = pyqtSignal()  # from the event loop
    number = 0  # of the signal, until it is acted on

    def note(self, number: int, _: object) -> None:
        self.number = self.number or number

    @contextmanager
    def waking(self) -> Iterator[None]:
        """Python runs no handler while Qt sleeps. But it writes to a socket, and that wakes Qt without any polling."""
        with ExitStack() as cleanup:
            if _gets_signals():
                alarm, bell = map(cleanup.enter_context, socket.socketpair())
                bell.setblocking(False)
                cleanup.callback(signal.set_wakeup_fd, signal.set_wakeup_fd(bell.fileno()))
                notifier = QSocketNotifier(alarm.fileno(), QSocketNotifier.Type.Read)  # type: ignore[call-overload]
                notifier.activated.connect(lambda: self._wake(alarm))
                cleanup.callback(notifier.setEnabled, False)
                bell.send(b"\0")  # for a signal that has come already
            yield

    def _wake(self, alarm: socket.socket) -> None:
        alarm.recv(1024)
        if self.number:
            self.arrived.emit()


def _gets_signals() -> bool:
    return threading.current_thread() is threading.main_thread()


@contextmanager
def putting_off_stops() -> Iterator[Interruption]:
    """A signal takes effect only at the end, when the caller's own handlers are back."""
    interruption = Interruption()
    with handling_stops(interruption.note) if _gets_signals() else nullcontext():
        yield interruption
    if interruption.number == signal.SIGINT:
        raise KeyboardInterrupt
    if interruption.number:
        signal.raise_signal(interruption.number)
