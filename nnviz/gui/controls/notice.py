"""A message in the page, which interrupts nothing and can be dismissed."""

from PyQt6.QtWidgets import QFrame

from nnviz.gui.controller import Controller
from nnviz.gui.controls.basics import button, icon_button, label, row
from nnviz.gui.theme import Theme
from nnviz.workspace.notices import Notice


class NoticeBar(QFrame):
    def __init__(self, theme: Theme, controller: Controller) -> None:
        super().__init__()
        self.setObjectName("notice")
        self._controller = controller
        self.text = label("")
        self.text.setWordWrap(True)
        self.offer = button("", "Tries the suggested mend.", self._accept)
        close = icon_button("close", theme.ink, theme.px(32), "Dismiss", "Dismisses this notice. (Esc)", self._dismiss)
        layout = row(
            self.text,
            self.offer,
            close,
            gap=theme.px(12),
            margins=(theme.px(16), theme.px(7), theme.px(10), theme.px(7)),
        )
        layout.setStretch(0, 1)
        self.setLayout(layout)
        controller.noticed.connect(self.display)

    def display(self, notice: Notice | None) -> None:
        self.setVisible(notice is not None)
        if notice:
            self.text.setText(notice.text)
            self.offer.setText(notice.offer)
            self.offer.setVisible(bool(notice.offer))

    def _dismiss(self) -> None:
        self._controller.notify(None)

    def _accept(self) -> None:
        if (notice := self._controller.notice) and notice.command:
            self._controller.submit(notice.command)
            self._controller.set_playing(True)
