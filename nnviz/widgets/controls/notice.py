"""One line in the page, for a notice or else a diagnosis. It interrupts nothing and can be dismissed."""

from PyQt6.QtCore import QTimer
from PyQt6.QtWidgets import QFrame

from nnviz.app.notices import Notice, diagnosis_notice
from nnviz.widgets.controller import Controller
from nnviz.widgets.controls.basics import button, icon_button, label, row
from nnviz.widgets.theme import Theme

PROGRESS_MS = 150


class NoticeBar(QFrame):
    def __init__(self, theme: Theme, controller: Controller, diagnosing: bool) -> None:
        super().__init__()
        self.setObjectName("notice")
        px, self._calm = theme.px, f"#notice {{ background: {theme.card}; }}"  # where nothing is wrong
        self._controller, self._diagnosing = controller, diagnosing
        self._notice: Notice | None = None
        self.text = label("")
        self.text.setWordWrap(True)
        self.offer = button("", "Does what it says.", self._accept)
        close = icon_button("close", theme.ink, px(32), "Dismiss", "Dismisses this notice. (Esc)", controller.dismiss)
        layout = row(self.text, self.offer, close, gap=px(12), margins=(px(16), px(4), px(10), px(4)))
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.hide()
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._tick)
        controller.noticed.connect(self.refresh)
        controller.shown.connect(self.refresh)

    def refresh(self) -> None:
        notice, snapshot = self._controller.notice, self._controller.snapshot
        if notice and notice.passing:  # a Remark shows it
            notice = None
        if not notice or notice.routine:
            if not self._diagnosing or self._controller.workspace.open_lesson:  # a lesson tells it in its own time
                notice = None
            elif snapshot and snapshot.diagnosis:
                notice = diagnosis_notice(snapshot.diagnosis)
        if notice == self._notice:
            return
        self._notice = notice
        self._timer.stop()
        # Work that is over in a moment is not announced at all.
        self.setVisible(notice is not None and not notice.meter)
        if notice and notice.meter:
            self._timer.start(PROGRESS_MS)
        if notice:
            self.text.setText(notice.text)
            self.setStyleSheet(self._calm * bool(notice.meter))
            self.offer.setText(notice.offer)
            self.offer.setAccessibleName(notice.offer)
            self.offer.setVisible(bool(notice.offer))

    def _tick(self) -> None:
        if self._notice and (meter := self._notice.meter):
            self.text.setText(f"{meter.title}… {meter.share:.0%}")
            self.show()

    def _accept(self) -> None:
        if self._notice and self._notice.meter:
            self._controller.cancel()
        elif self._notice and self._notice.action:
            self._notice.action()
        elif self._notice and self._notice.command:
            self._controller.submit(self._notice.command)
            self._controller.set_playing(True)
