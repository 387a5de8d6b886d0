"""Ctrl+C and its relatives while Qt is in charge."""

import signal
import socket
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from PyQt6.QtCore import QObject, QSocketNotifier, pyqtSignal

from nnviz.shell.stops import gets_signals


class Interruption(QObject):
    """A request to stop, as a Qt signal. An error raised at once would only break off some slot, and end nothing."""

    arrived = pyqtSignal()  # from the event loop

    def __init__(self, noted: list[int]) -> None:
        super().__init__()
        self.noted = noted  # the signals that have been put off

    @contextmanager
    def waking(self) -> Iterator[None]:
        """Python runs no handler while Qt sleeps. But it writes to a socket, and that wakes Qt without any polling."""
        with ExitStack() as cleanup:
            if gets_signals():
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
        if self.noted:
            self.arrived.emit()
