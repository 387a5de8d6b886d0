"""One line in the page, for a notice or else a diagnosis. It interrupts nothing and can be dismissed."""

from PyQt6.QtWidgets import QFrame

from nnviz.gui.controller import Controller
from nnviz.gui.controls.basics import button, icon_button, label, row
from nnviz.gui.theme import Theme
from nnviz.workspace.notices import Notice, diagnosis_notice


class NoticeBar(QFrame):
    def __init__(self, theme: Theme, controller: Controller, diagnosing: bool) -> None:
        super().__init__()
        self.setObjectName("notice")
        px = theme.px
        self._controller, self._diagnosing = controller, diagnosing
        self._notice: Notice | None = None
        self.text = label("")
        self.text.setWordWrap(True)
        self.offer = button("", "Tries the suggested mend.", self._accept)
        close = icon_button("close", theme.ink, px(32), "Dismiss", "Dismisses this notice. (Esc)", controller.dismiss)
        layout = row(self.text, self.offer, close, gap=px(12), margins=(px(16), px(4), px(10), px(4)))
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.hide()
        controller.noticed.connect(self.refresh)
        controller.shown.connect(self.refresh)

    def refresh(self) -> None:
        notice, snapshot = self._controller.notice, self._controller.snapshot
        if not notice or notice.routine:
            if not self._diagnosing:
                notice = None
            elif snapshot and snapshot.diagnosis:
                notice = diagnosis_notice(snapshot.diagnosis)
        self._notice = notice
        self.setVisible(notice is not None)
        if notice:
            self.text.setText(notice.text)
            self.offer.setText(notice.offer)
            self.offer.setVisible(bool(notice.offer))

    def _accept(self) -> None:
        if self._notice and self._notice.command:
            self._controller.submit(self._notice.command)
            self._controller.set_playing(True)
