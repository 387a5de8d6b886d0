"""Keeps the reason why typed text was refused on show, through the click that entered the text."""

from PyQt6.QtCore import QObject, Qt, QTimer
from PyQt6.QtGui import QGuiApplication

from nnviz.app.state import Notice, Tone
from nnviz.widgets.controller import Controller

CHECK_MS = 50


class Refusals(QObject):
    """A guard that keeps the reason for refusing typed text on show, which the click that entered it would clear."""

    def __init__(self, window: QObject, controller: Controller) -> None:
        super().__init__(window)
        self._controller = controller
        self._expecting, self._refusal = False, ""
        self._gesture = QTimer(self)  # runs until the click or the key is over
        self._gesture.timeout.connect(self._check)
        controller.noticed.connect(self._keep)

    def expect(self) -> None:
        """Text is about to be entered."""
        self._expecting, self._refusal = True, ""
        self._gesture.start(0)

    def _check(self) -> None:
        if QGuiApplication.mouseButtons() == Qt.MouseButton.NoButton:
            self._gesture.stop()
            self._controller.when_settled(self._stop_expecting)
        else:
            self._gesture.start(CHECK_MS)

    def _stop_expecting(self) -> None:
        self._expecting = self._gesture.isActive()  # more may have been entered meanwhile

    def _keep(self) -> None:
        notice, refusal = self._controller.notice, self._refusal
        self._refusal = ""
        if notice and notice.tone is Tone.REFUSAL:
            self._refusal = notice.text if self._expecting else ""
        elif refusal and notice and notice.tone is Tone.PASSING:  # such as "Saved", which would pass for all being well
            self._controller.notify(Notice(f"{refusal} {notice.text}", Tone.REFUSAL))
        elif refusal and not notice and self._gesture.isActive():
            self._controller.notify(Notice(refusal, Tone.REFUSAL))
