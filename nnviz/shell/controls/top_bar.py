"""The bar along the top, and the list of keys that it opens."""

from collections.abc import Callable
from functools import partial

from PyQt6.QtCore import Qt, pyqtSignal
from PyQt6.QtGui import QKeySequence
from PyQt6.QtWidgets import QFrame, QGridLayout, QMenuBar, QSizePolicy

from nnviz.shell.controls.runs import RunsBar
from nnviz.widgets.controller import Controller
from nnviz.widgets.controls.basics import STRETCH, button, frame, icon_button, label, row
from nnviz.widgets.painting import Align
from nnviz.widgets.theme import Theme

TABS = {
    "train": ("Train", "Watch the network learn. (1)"),
    "backprop": ("Backprop", "Follow one step of learning, number by number. (2)"),
    "compare": ("Compare", "Race several runs side by side. (3)"),
    "landscape": ("Landscape", "Watch optimizers descend a loss. (4)"),
    "lessons": ("Lessons", "A guided course, and your own lessons. (5)"),
}
DIAGRAM_KEYS = (
    ("Tab", "Go to the next control"),
    ("Arrows", "In the diagram, go to another neuron"),
    ("Shift+Down", "In the diagram, go through a neuron's bias and weights"),
    ("Enter", "In the diagram, the same as a click"),
)


class TopBar(QFrame):
    """The bar along the top of the window, with the menus, the pages' tabs and the open runs."""

    page_chosen = pyqtSignal(str)

    def __init__(self, theme: Theme, controller: Controller, menus: QMenuBar, fold: Callable[[], None]) -> None:
        super().__init__()
        px = theme.px
        self._theme, self.menus = theme, menus
        self.setObjectName("top")
        self.setFixedHeight(px(60))
        folder = icon_button("sidebar", theme.muted, px(38), "Settings", "Shows or hides the settings. (S)", fold)
        menus.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        left = frame("", row(folder, label("nnviz", "logo"), px(6), menus, gap=px(4)))
        self.tabs = {
            name: button(title, tip, partial(self.page_chosen.emit, name), "tab") for name, (title, tip) in TABS.items()
        }
        for tab in self.tabs.values():
            tab.setCheckable(True)
            tab.setFixedHeight(px(60))
        divider = frame("divider", row())
        divider.setFixedSize(1, px(26))
        self.runs = RunsBar(theme, controller)
        self.setLayout(
            row(left, px(8), divider, *self.tabs.values(), STRETCH, self.runs, gap=px(4), margins=(px(14), 0))
        )

    def show_keys(self, keys: list[tuple[str, str]]) -> None:
        px, sheet = self._theme.px, QFrame(self, Qt.WindowType.Popup)
        sheet.setObjectName("keys")
        sheet.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        grid = QGridLayout(sheet)
        grid.setContentsMargins(*[px(18)] * 4)
        grid.setHorizontalSpacing(px(14))
        keys = [*keys, *DIAGRAM_KEYS]
        for number, (key, title) in enumerate(keys):
            side, line = divmod(number, -(-len(keys) // 2))
            native = QKeySequence(key).toString(QKeySequence.SequenceFormat.NativeText)
            grid.addWidget(label(key if " " in key else native or key, "key"), line, 2 * side, Align.AlignRight)
            grid.addWidget(label(title), line, 2 * side + 1)
        window = self.window()
        assert window
        sheet.adjustSize()
        sheet.move(window.mapToGlobal(window.rect().center()) - sheet.rect().center())
        sheet.show()
