"""One line in the page, for a notice or else a diagnosis. It interrupts nothing and can be dismissed."""

from PyQt6.QtCore import QTimer
from PyQt6.QtWidgets import QFrame

from nnviz.app.action import Action
from nnviz.app.notices import diagnosis_notice
from nnviz.app.playback import Play
from nnviz.app.state import Notice, Tone
from nnviz.widgets.controller import Controller
from nnviz.widgets.controls.basics import button, icon_button, label, row
from nnviz.widgets.theme import Theme

PROGRESS_MS = 150
ANNOUNCE_TICKS = {True: 1, False: 7}  # A file's progress is shown soon, and any other work only if it takes a second.


class NoticeBar(QFrame):
    """The bar that shows the notice, the diagnosis, or the progress of work that the user is waiting for."""

    def __init__(self, theme: Theme, controller: Controller, diagnosing: bool) -> None:
        super().__init__()
        self.setObjectName("notice")
        px, self._calm = theme.px, f"#notice {{ background: {theme.card}; }}"  # where nothing is wrong
        self._controller, self._diagnosing = controller, diagnosing
        self._notice: Notice | None = None
        self.text = label("", wrap=True)
        self.offer = button("", "Does what it says.", self._accept)
        close = icon_button("close", theme.ink, px(32), "Dismiss", "Dismisses this notice. (Esc)", controller.dismiss)
        margins = (px(16), px(4), px(10), px(4))
        self.setLayout(row(self.text, self.offer, close, gap=px(12), margins=margins, stretch=(1,)))
        self.hide()
        self._timer, self._ticks = QTimer(self), 0
        self._timer.timeout.connect(self._tick)
        controller.waited.connect(self._watch)
        controller.noticed.connect(self.refresh)
        controller.shown.connect(self.refresh)

    def _watch(self) -> None:
        if not self._controller.model.task:
            self._timer.stop()
            self._ticks = 0
            self.refresh()
        elif not self._timer.isActive():
            self._timer.start(PROGRESS_MS)

    def _tick(self) -> None:
        self._ticks += 1
        self.refresh()

    def _wanted(self) -> Notice | None:
        controller, task = self._controller, self._controller.model.task
        if task and self._ticks >= ANNOUNCE_TICKS[bool(task.title)] and not controller.model.queue[0].continuous:
            text = f"{task.title}… {controller.progress:.0%}" if task.title else "Working on it…"
            return Notice(text, Tone.PASSING, "Cancel", controller.cancel)
        notice, frame = controller.notice, controller.frame
        if notice and notice.tone in (Tone.WARNING, Tone.REFUSAL):
            return notice
        if not self._diagnosing or controller.state.open_lesson:  # a lesson tells it in its own time
            return None
        if frame and frame.diagnosis:
            return diagnosis_notice(frame.diagnosis)
        return notice if notice and notice.tone is Tone.ROUTINE else None

    def refresh(self) -> None:
        if (notice := self._wanted()) == self._notice:
            return
        self._notice = notice
        self.setVisible(notice is not None)
        if notice:
            self.text.setText(notice.text)
            self.setStyleSheet(self._calm if notice.tone is Tone.PASSING else "")
            self.offer.setText(notice.offer)
            self.offer.setAccessibleName(notice.offer)
            self.offer.setVisible(bool(notice.offer))

    def _accept(self) -> None:
        accept = self._notice.accept if self._notice else None
        if isinstance(accept, Action):
            self._controller.dispatch(accept, Play())
        elif callable(accept):
            accept()
