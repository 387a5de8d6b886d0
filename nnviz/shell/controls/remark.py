"""A passing remark, such as that a run has restarted. It floats over the page, so that nothing moves to make room."""

from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QLabel, QWidget

from nnviz.app.state import Notice, Tone
from nnviz.widgets.controller import Controller
from nnviz.widgets.theme import Theme
from nnviz.widgets.view import single_shot

SHORTEST_MS, MS_PER_CHARACTER = 2500, 55  # it stays until it can have been read
WIDEST = 900


class Remark(QLabel):
    """A label that floats over the page with a passing notice, and then goes by itself."""

    def __init__(self, theme: Theme, controller: Controller, page: QWidget) -> None:
        super().__init__(page)
        self._theme, self._controller, self._page = theme, controller, page
        self._shown: Notice | None = None
        self.setObjectName("remark")
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._timer = single_shot(self, self._pass)
        controller.noticed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        notice = self._controller.notice
        self._shown = notice if notice and notice.tone is Tone.PASSING else None
        self.setVisible(bool(self._shown))
        if self._shown:
            self.setText(self._shown.text)
            self._timer.start(max(SHORTEST_MS, MS_PER_CHARACTER * len(self._shown.text)))
            self.place()

    def _pass(self) -> None:
        if self._shown:
            self._controller.notify(None)

    def place(self) -> None:
        if not self._shown:
            return
        page, px = self._page, self._theme.px
        self.setWordWrap(False)
        width = min(self.sizeHint().width() + 2, px(WIDEST), page.width() - px(40))
        self.setWordWrap(True)
        height = self.heightForWidth(width)
        self.setGeometry((page.width() - width) // 2, page.height() - height - px(22), width, height)
        self.raise_()
