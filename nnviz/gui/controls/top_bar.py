"""The bar along the top, and the list of keys that it opens."""

from collections.abc import Callable, Iterable
from pathlib import Path

from PyQt6.QtCore import QPoint, Qt, pyqtSignal
from PyQt6.QtGui import QKeySequence
from PyQt6.QtWidgets import QFileDialog, QFrame, QGridLayout, QMenu

from nnviz.gui.controls.basics import STRETCH, button, icon_button, label, row
from nnviz.gui.painting import Align
from nnviz.gui.theme import Theme

THEME_TITLES = {"system": "Follow the system", "light": "Light", "dark": "Dark", "contrast": "High contrast"}
DIAGRAM_KEYS = (
    ("Tab", "Go to the next control, or into the diagram"),
    ("Arrows", "In the diagram, go to another neuron"),
    ("Shift+Down", "In the diagram, go through a neuron's bias and weights"),
    ("Enter", "In the diagram, edit that bias or weight"),
)


class TopBar(QFrame):
    file_chosen = pyqtSignal(object)
    theme_chosen = pyqtSignal(str)

    def __init__(self, theme: Theme, chosen: str, fold: Callable[[], None], keys: Iterable[tuple[str, str]]) -> None:
        super().__init__()
        px = theme.px
        self._theme, self._keys = theme, [*keys, *DIAGRAM_KEYS]
        self.setObjectName("top")
        self.setFixedHeight(px(60))
        folder = icon_button("sidebar", theme.muted, px(38), "Settings", "Shows or hides the settings. (S)", fold)
        logo = label("nnviz", "logo")
        logo.setFixedWidth(px(240))
        opener = button("Open", "Opens an experiment file. (Ctrl+O)", self.choose_file)
        themes = button("Theme", "Chooses light, dark or high-contrast colours.")
        self.menu = QMenu(themes)
        for name, title in THEME_TITLES.items():
            action = self.menu.addAction(title)
            assert action
            action.setCheckable(True)
            action.setChecked(name == chosen)
            action.triggered.connect(lambda _, name=name: self.theme_chosen.emit(name))
        themes.setMenu(self.menu)
        helper = button("Keys", "Lists the keys. (?)", self.show_keys)
        tab = label("Train", "tab")
        items = (folder, logo, tab, STRETCH, opener, themes, helper)
        self.setLayout(row(*items, gap=px(10), margins=(px(14), 0)))

    def choose_file(self) -> None:
        name, _ = QFileDialog.getOpenFileName(self, "Open an experiment", "", "Experiments (*.toml)")
        if name:
            self.file_chosen.emit(Path(name))

    def show_keys(self) -> None:
        px, sheet = self._theme.px, QFrame(self, Qt.WindowType.Popup)
        sheet.setObjectName("keys")
        sheet.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        grid = QGridLayout(sheet)
        grid.setContentsMargins(*[px(18)] * 4)
        grid.setHorizontalSpacing(px(14))
        for line, (key, title) in enumerate(self._keys):
            native = QKeySequence(key).toString(QKeySequence.SequenceFormat.NativeText)
            grid.addWidget(label(native or key, "key"), line, 0, Align.AlignRight)
            grid.addWidget(label(title), line, 1)
        sheet.move(self.mapToGlobal(QPoint(self.width() - sheet.sizeHint().width() - px(14), self.height())))
        sheet.show()
